"""Checks an order against the racks, PDUs and UPSes on it.

A finding's level is `pass`, `warning`, `error`, or `unknown` where a missing figure could hide an
error.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from planner.builds.sheets.wording import amount
from planner.common.text import first_few
from planner.quotes.schema.document import DocumentFinding
from planner.quotes.site.loads import SiteItem
from planner.quotes.site.packing import can_pack

Items = Sequence[SiteItem]
_HIGH_VOLTS = 200
# 220 and 240 V count as 230 V mains, and 208 V does not.
_SAME_MAINS = 0.06


def site_checks(items: Items) -> list[DocumentFinding]:
    """The order as offered, and then whatever changes with all its optional lines."""
    found = list(_checks([item for item in items if not item.optional]))
    if not any(item.optional for item in items):
        return found
    with_all, title = list(_checks(items)), _("%s, with the optional lines")
    more = [replace(f, title=title % f.title) for f in with_all if f not in found]
    more += _without_optional_capacity(
        items, {f.title for f in found + with_all if f.level == "error"}
    )
    return found + [replace(finding, of_optional_lines=True) for finding in more]


def _without_optional_capacity(items: Items, failed: set[str]) -> Iterator[DocumentFinding]:
    """The customer may tick a load, and leave the rack, PDU or UPS that was to carry it."""
    for category in ("rack", "pdu", "ups"):
        extras = [item for item in items if item.optional and item.category == category]
        names = first_few([item.name[:80] for item in extras], 4)
        for found in _checks([item for item in items if item not in extras]) if extras else ():
            if found.level == "error" and found.title not in failed:
                title = _("%(check)s, with the optional lines except %(names)s")
                yield _finding(
                    "warning", title % {"check": found.title, "names": names}, found.message
                )


def _checks(items: Items) -> Iterator[DocumentFinding]:
    def those(category: str) -> list[SiteItem]:
        return [item for item in items if item.category == category]

    mounted = [item for item in items if item.in_rack]
    if (racks := those("rack")) and mounted:
        yield _rack_space(racks, mounted)
        yield _rack_weight(racks, [*mounted, *(pdu for pdu in those("pdu") if not pdu.in_rack)])
    loads = [item for item in items if item.watts != 0]
    if (pdus := those("pdu")) and loads:
        fed = _in_rack(loads) or loads
        yield _leaving_out(_pdus(pdus, fed), [item for item in loads if item not in fed])
    # The engine has checked a UPS that is on a machine's own list.
    upses = [ups for ups in those("ups") if not ups.in_build]
    if upses and (loads := [item for item in loads if not item.has_own_ups]):
        yield _upses(upses, loads)


def _in_rack(loads: Items) -> list[SiteItem]:
    """Empty unless a machine is among them: a switch alone does not claim the PDU or UPS."""
    mounted = [item for item in loads if item.in_rack]
    return mounted if any(item.category == "machine" for item in mounted) else []


def _finding(level: str, title: str, message: str) -> DocumentFinding:
    return DocumentFinding(level=level, title=title, message=message)


def _unknown(title: str, figure: str, lacking: Items) -> DocumentFinding:
    values = {"figure": figure, "names": first_few([item.name[:80] for item in lacking], 4)}
    return _finding("unknown", title, _("Not checked, for want of %(figure)s: %(names)s.") % values)


def _sizes(items: Items, fact: str) -> tuple[Counter[float], list[SiteItem]]:
    """How many pieces of equipment there are of each size, and those whose size is not known."""
    sizes: Counter[float] = Counter()
    lacking = []
    for item in items:
        if (size := getattr(item.equipment, fact)) is None:
            lacking.append(item)
        else:
            sizes[size] += item.count
    return sizes, lacking


def _sum(sizes: Counter[float]) -> float:
    return sum(size * count for size, count in sizes.items())


def _judged(title: str, loads: Counter[float], room: Counter[float], unit: str) -> DocumentFinding:
    figures = {"needed": amount(_sum(loads), unit), "available": amount(_sum(room), unit)}
    if can_pack(loads, room):
        return _finding("pass", title, _("%(needed)s of %(available)s.") % figures)
    if _sum(loads) > _sum(room):
        message = _("%(needed)s is needed, and the quote has %(available)s.")
    else:
        message = _("%(needed)s is needed. It cannot be spread over units of %(available)s in all.")
    return _finding("error", title, message % figures)


def _rack_space(racks: Items, mounted: Items) -> DocumentFinding:
    title, (room, lacking) = _("Rack space"), _sizes(racks, "rack_units")
    if lacking:
        return _unknown(title, _("its height"), lacking)
    found = _judged(title, _loads(mounted, lambda item: [item.rack_units or 0]), room, "U")
    lacking = [item for item in mounted if not item.rack_units]
    return _unknown(title, _("a height"), lacking) if lacking and found.level == "pass" else found


def _rack_weight(racks: Items, mounted: Items) -> DocumentFinding:
    title, (room, lacking) = _("Rack load"), _sizes(racks, "max_load_kg")
    if lacking:
        return _unknown(title, _("the weight that it bears"), lacking)
    found = _judged(title, _loads(mounted, lambda item: [item.weight_kg or 0]), room, "kg")
    lacking = [item for item in mounted if item.weight_kg is None or item.weight_is_partial]
    return _unknown(title, _("a weight"), lacking) if lacking and found.level == "pass" else found


def _loads(items: Items, sizes_of: Callable[[SiteItem], Iterable[float]]) -> Counter[float]:
    """How many loads there are of each size."""
    loads: Counter[float] = Counter()
    for item in items:
        for size in sizes_of(item):
            loads[size] += item.count
    return loads


def _cords(loads: Items) -> Counter[float]:
    return _loads(loads, lambda item: item.cords)


def _carried(title: str, feeds: Items, loads: Items) -> DocumentFinding:
    """Whether these PDUs or UPSes suit the loads' mains, and deliver their watts."""
    offered, no_volts = _sizes(feeds, "mains_volts")
    for item in loads if not no_volts else ():
        if item.volts and not any(_suits(item.volts, volts) for volts in offered):
            message = _("%(name)s is checked for %(needed)d V, and this delivers %(volts)d V.")
            values = {"name": item.name, "needed": item.volts, "volts": max(offered)}
            return _finding("error", title, message % values)
    room, no_output = _sizes(feeds, "output_w")
    if no_output:
        return _unknown(title, _("its output in watts"), no_output)
    found = _judged(title, _cords(loads), room, "W")
    if found.level == "error":
        return found
    if lacking := [item for item in loads if item.watts is None]:
        return _unknown(title, _("the power drawn"), lacking)
    if no_volts:
        return _unknown(title, _("its voltage"), no_volts)
    if len({volts >= _HIGH_VOLTS for volts in offered}) > 1:
        return _unknown(title, _("a plan of which load takes which voltage"), feeds)
    return found


def _suits(checked_for: int, volts: float) -> bool:
    """A supply may give less at a lower voltage than the one that it was checked for."""
    same_band = (volts >= _HIGH_VOLTS) == (checked_for >= _HIGH_VOLTS)
    return same_band and volts >= checked_for * (1 - _SAME_MAINS)


def _pdus(pdus: Items, loads: Items) -> DocumentFinding:
    found, cords = _carried("PDU", pdus, loads), _cords(loads)
    outlets, lacking = _sizes(pdus, "outlets")
    if found.level != "error" and not lacking and cords.total() > _sum(outlets):
        message = _("%(cords)d cords need an outlet, and the quote has %(outlets)d.")
        return _finding(
            "error", "PDU", message % {"cords": cords.total(), "outlets": _sum(outlets)}
        )
    if found.level == "pass" and any(item.mission_critical for item in loads):
        room = _sizes(pdus, "output_w")[0]
        if not can_pack(cords, room - Counter([max(room)])):
            message = _("A mission-critical machine would not survive the loss of one PDU.")
            return _finding("warning", "PDU", f"{found.message} {message}")
    return found


def _upses(upses: Items, loads: Items) -> DocumentFinding:
    found = _carried("UPS", upses, loads)
    mounted = _in_rack(loads)
    standing = [item for item in loads if item not in mounted]
    if found.level != "error" or not (mounted and standing):
        return found
    # A UPS is often bought for the rack alone, or for the desks alone.
    is_for_rack = any(ups.rack_units for ups in upses)
    fed, others = (mounted, standing) if is_for_rack else (standing, mounted)
    part = _leaving_out(_carried("UPS", upses, fed), others)
    return replace(part, level="warning") if part.level == "pass" else part


def _leaving_out(found: DocumentFinding, others: Items) -> DocumentFinding:
    """Says why its watts are fewer than the site sheet's."""
    if not others or found.level == "unknown":
        return found
    names = first_few([item.name[:80] for item in others], 4)
    return replace(found, message=f"{found.message} {_('It does not carry: %s.') % names}")
