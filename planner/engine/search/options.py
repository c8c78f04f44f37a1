"""The choices that a search makes, and what each one costs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

from planner.engine.build import Build, Item
from planner.engine.parts import Part, Psu
from planner.engine.power.load import load_of
from planner.engine.search.lines import Lines

T = TypeVar("T")


class Role(IntEnum):
    """The groups of lines that are chosen as a whole, in the order in which they are chosen."""

    HOST = 0  # the board or barebone
    CPU = 1
    CARDS = 2  # with their risers, adapters and bridges, and every part that has no role of its own
    CASE = 3  # with its added fans
    COOLER = 4
    LOOP = 5
    STORAGE = 6
    MEMORY = 7
    SUPPLY = 8  # with sync adapters, and the cards' power cap


_ROLES = {
    "motherboard": Role.HOST,
    "server": Role.HOST,
    "cpu": Role.CPU,
    "case": Role.CASE,
    "case_fan": Role.CASE,
    "cooler": Role.COOLER,
    "radiator": Role.LOOP,
    "loop_kit": Role.LOOP,
    "storage": Role.STORAGE,
    "memory": Role.MEMORY,
    "psu": Role.SUPPLY,
    "psu_sync_adapter": Role.SUPPLY,
}


def role_of(line: Item) -> Role:
    return _ROLES.get(line.part.role, Role.CARDS)


def _any_part(_part: Part) -> bool:
    return True


@dataclass(frozen=True, kw_only=True)
class Scope:
    """What a search may do."""

    # The moves allowed in each role, such as "keep swap". A role that is left out is kept, and
    # with `None` every move is allowed and missing parts are chosen.
    moves: Mapping[Role, str] | None = None
    caps: str = "keep cap"
    lowest_cap_percent: int = 0
    # A replacement has at least the cores, RAM, storage and efficiency of what it replaces, and
    # no network card or bridge is dropped.
    no_downgrade: bool = False
    unpriced: bool = False
    least_ram_gb: int = 0
    # Where anything may be swapped, counting fans would replace a board to save one.
    free_fans: bool = False
    allowed: Callable[[Part], bool] = _any_part

    def may(self, role: Role, move: str) -> bool:
        return self.moves is None or move in self.moves.get(role, "keep").split()

    def takes(self, part: Part) -> bool:
        return (self.unpriced or part.price is not None) and self.allowed(part)


# A cost is one integer that orders by extra money, then by the number of changes, then by the
# net price. A change that saves money counts as free, so nothing is swapped merely to save.
_UNIT = 10_000
_EXTRA = 1 << 80
CHANGE = 1 << 64
_UNPRICED = Decimal(10**9)


def cost_of(net: Decimal) -> int:
    units = int(net * _UNIT)
    return max(units, 0) * _EXTRA + CHANGE + units


def extra_money(cost: int) -> Decimal:
    return Decimal((cost + CHANGE) // _EXTRA) / _UNIT


def unit_price(part: Part) -> Decimal:
    """An unpriced part ranks after any priced one."""
    return _UNPRICED if part.price is None else part.price


def net_price(old: Lines, new: Lines) -> Decimal:
    """What the new lines cost beyond the old. An owned or unpriced part brings nothing back."""
    net = Decimal(0)
    unpriced: dict[str, int] = {}
    for sign, lines in ((-1, old), (1, new)):
        for line in lines:
            for part in (None if line.owned else line.part, line.riser):
                if part is not None and part.price is None:
                    unpriced[part.key] = unpriced.get(part.key, 0) + sign * line.count
                elif part is not None:
                    net += sign * unit_price(part) * line.count
    return net + _UNPRICED * sum(count for count in unpriced.values() if count > 0)


@dataclass(frozen=True, eq=False)
class RoleOption:
    lines: Lines
    cost: int = 0
    kept: bool = False
    cap_w: int | None = None  # with a supply: the cap for the cards, or None to leave them alone
    facets: dict[object, Any] = field(default_factory=dict)

    def facet(self, of: Callable[["RoleOption"], T]) -> T:
        """`of(self)`, worked out once."""
        if of not in self.facets:
            self.facets[of] = of(self)
        found: T = self.facets[of]
        return found

    @cached_property
    def key(self) -> object:
        """Equal for options with the same lines. Identity tells an overridden part from its id."""
        return self.cap_w, *(
            (id(n.part), n.count, n.slot, n.mode, id(n.riser), n.power_limit_w) for n in self.lines
        )

    @cached_property
    def build(self) -> Build:
        return Build(items=self.lines)

    @cached_property
    def doubtful(self) -> tuple[frozenset[str], ...]:
        """The facts of its parts that were imported in bulk."""
        return tuple(line.part.bulk for line in self.lines if line.part.bulk)

    @cached_property
    def psus(self) -> tuple[Psu, ...]:
        return self.build.units(Psu)

    @cached_property
    def watts(self) -> float:
        """What it adds to the load, apart from the cards and the board."""
        return 0 if self.build.platform else load_of(self.build).rest_w


class OptionList:
    """A list, cheapest first, that is worked out only as far as it is read."""

    def __init__(self, options: Iterable[RoleOption]) -> None:
        self._rest = iter(options)
        self._read: list[RoleOption] = []

    def at(self, index: int) -> RoleOption | None:
        while index >= len(self._read):
            option = next(self._rest, None)
            if option is None:
                return None
            self._read.append(option)
        return self._read[index]

    @cached_property
    def least_watts(self) -> float:
        return min((option.watts for option in self), default=0)

    def __iter__(self) -> Iterator[RoleOption]:
        index = len(self._read)
        yield from self._read[:index]
        while (option := self.at(index)) is not None:
            yield option
            index += 1
