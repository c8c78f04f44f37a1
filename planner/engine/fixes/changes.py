"""Says how two builds differ, in words and in money."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from planner.engine.build import Build, Item
from planner.engine.parts import CARD_ROLES, KINDS, Gpu, Part
from planner.engine.text import _


@dataclass(frozen=True)
class Change:
    """One edit in words. `price_change` is `None` where a part has no price."""

    text: str
    price_change: Decimal | None = Decimal(0)


def total_of(changes: Iterable[Change]) -> Decimal | None:
    prices = [change.price_change for change in changes]
    return None if None in prices else sum(filter(None, prices), Decimal(0))


def changes_between(before: Build, after: Build) -> tuple[Change, ...]:
    return (
        *_card_settings(before, after),
        *_parts(_units(before.items), _units(after.items)),
        *_site(before, after),
    )


# Each part, and whether it is owned, with the number of units.
_Units = Counter[tuple[Part, bool]]


def _units(items: Iterable[Item]) -> _Units:
    units: _Units = Counter()
    for item in items:
        units[item.part, item.owned] += item.count
        if item.riser:
            units[item.riser, False] += item.count
    return units


def _role(part: Part) -> tuple[int, str]:
    """Parts with one role replace each other."""
    kind = "motherboard" if part.kind == "server" else part.kind
    return list(KINDS).index(kind), "" if part.role == part.kind else part.role


def _named(units: _Units) -> str:
    return ", ".join(
        part.full_name if count == 1 else f"{count} × {part.full_name}"
        for (part, _owned), count in units.items()
    )


def _worth(units: _Units, *, unpriced: Decimal | None) -> Decimal | None:
    total = Decimal(0)
    for (part, owned), count in units.items():
        price = Decimal(0) if owned else unpriced if part.price is None else part.price
        if price is None:
            return None
        total += price * count
    return total


def _parts(before: _Units, after: _Units) -> Iterator[Change]:
    gone, come = before - after, after - before
    for role in sorted({_role(part) for part, _owned in gone + come}):
        old = Counter({key: n for key, n in gone.items() if _role(key[0]) == role})
        new = Counter({key: n for key, n in come.items() if _role(key[0]) == role})
        if old and new:
            text = _("Replace {old} with {new}", old=_named(old), new=_named(new))
        else:
            text = _("Add {new}", new=_named(new)) if new else _("Remove {old}", old=_named(old))
        # An unpriced part adds nothing to a build's total, so taking it out takes nothing off.
        spent, saved = _worth(new, unpriced=None), _worth(old, unpriced=Decimal(0))
        yield Change(text, None if spent is None or saved is None else spent - saved)


def _card_settings(before: Build, after: Build) -> Iterator[Change]:
    def caps(build: Build) -> Counter[tuple[Gpu, int | None]]:
        return Counter((card.gpu, card.power_limit_w) for card in build.cards)

    was = caps(before)
    for (gpu, cap), count in (caps(after) - was).items():
        cards = gpu.name if count == 1 else f"{count} × {gpu.name}"
        if cap is not None:
            yield Change(_("Cap {cards} at {watts} W", cards=cards, watts=cap))
        elif any(old == gpu for old, _cap in was):
            yield Change(_("Lift the power limit of {cards}", cards=cards))
    for card, count in (_mounted(after, risen=True) - _mounted(before, risen=True)).items():
        if _mounted(before, risen=False)[card]:
            yield Change(_("Put {cards} on risers", cards=f"{count} × {card.name}"))
    for card, count in (_mounted(after, risen=False) - _mounted(before, risen=False)).items():
        if _mounted(before, risen=True)[card]:
            yield Change(_("Take {cards} off risers", cards=f"{count} × {card.name}"))
    if _pins(after) < _pins(before) and len(after.cards) == len(before.cards):
        yield Change(_("Unpin the cards, so that they are placed automatically"))


def _mounted(build: Build, *, risen: bool) -> Counter[Part]:
    lines = (n for n in build.items if n.part.role in CARD_ROLES and (n.riser is not None) == risen)
    return Counter(line.part for line in lines for _unit in range(line.count))


def _pins(build: Build) -> int:
    return sum((item.slot is not None) + (item.mode is not None) for item in build.items)


def _site(before: Build, after: Build) -> Iterator[Change]:
    if (site := after.site) and site != before.site:
        rating = _("{volts} V {amps} A", volts=site.volts, amps=site.amps)
        if site.circuits == 1:
            yield Change(_("Use a {rating} circuit", rating=rating))
        else:
            yield Change(_("Use {n} circuits of {rating}", n=site.circuits, rating=rating))
