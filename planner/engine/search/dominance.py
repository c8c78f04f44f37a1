"""All that an option can do to the roles chosen after it.

One that burdens the rest of the build as much as a cheaper one did cannot do better.
"""

from dataclasses import fields
from operator import attrgetter, ge
from typing import NamedTuple

from planner.engine.parts import Case, Cooler, Memory, Part
from planner.engine.search.constraints import interfaces
from planner.engine.search.options import Role, RoleOption

# Once the board and the cards fit, the first three matter no more.
_SIZES = ("max_board_width_mm", "max_gpu_length_mm", "max_gpu_height_mm", "max_cooler_height_mm")
_APART = {*_SIZES, *(field.name for field in fields(Part))}
_layout = attrgetter(*(field.name for field in fields(Case) if field.name not in _APART))


class Demand(NamedTuple):
    amounts: tuple[float, ...]
    kind: str = ""  # only burdens of one kind compare

    def covers(self, other: "Demand") -> bool:
        return self.kind == other.kind and all(map(ge, self.amounts, other.amounts))


def demand_of(role: Role, option: RoleOption) -> Demand | None:
    of = _DEMANDS.get(role)
    demand = option.facet(of) if of else None
    if demand and option.doubtful:
        # It may fail on a narrow pass where a part with like facts would not.
        return demand._replace(kind=f"{demand.kind} {option.doubtful}")
    return demand


def _of_memory(option: RoleOption) -> Demand | None:
    # What a kit of unknown modules draws depends on the board, so it compares with nothing.
    if any(kit.modules is None for kit in option.build.units(Memory)):
        return None
    return Demand((option.watts,))


def _of_storage(option: RoleOption) -> Demand:
    used = interfaces(option)
    return Demand((option.watts, *(used.count(kind) for kind in ("m2_nvme", "sata", "sas"))))


def _of_cooler(option: RoleOption) -> Demand:
    liquid = [c.radiator_mm or 0 for c in option.build.units(Cooler) if c.cooling == "aio"]
    return Demand((option.watts, sum(liquid)))


def _of_case(option: RoleOption) -> Demand | None:
    case = option.build.case
    if case is None or option.kept:
        return None
    height = case.max_cooler_height_mm
    return Demand((-(height or 0),), repr((_layout(case), height is None)))


_DEMANDS = {
    Role.CASE: _of_case,
    Role.COOLER: _of_cooler,
    Role.STORAGE: _of_storage,
    Role.MEMORY: _of_memory,
}
