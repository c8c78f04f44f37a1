"""A product's choices, and what each one brings along, in a buyer's words."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.sheets.wording import amount
from planner.engine.build import Build, Item, Site
from planner.engine.configuring.configurator import Configuration, Configurator
from planner.engine.configuring.menu import Menu, Selection, Support
from planner.engine.parts import Cpu, Gpu, Memory, Part, Storage
from planner.engine.text import times


def name_of(menu: Menu, selection: Selection, group: str, key: str) -> tuple[str, str]:
    """A label and its small print."""
    if group == "cards":
        card = menu.parts["gpu"][selection.gpu].part
        vram_gb = card.vram_gb if isinstance(card, Gpu) else None
        in_all = _("%s of GPU memory") % amount(vram_gb * int(key), "GB") if vram_gb else ""
        return _cards(key), in_all
    return line_name(menu.parts[group][key])


def line_name(line: Item) -> tuple[str, str]:
    part, named = line.part, times(line.count, line.part.full_name)
    if isinstance(part, Gpu):
        return part.full_name, amount(part.vram_gb, "GB") if part.vram_gb else ""
    if isinstance(part, Cpu) and part.cores:
        return named, _("%d cores") % (part.cores * line.count)
    if isinstance(part, Memory) and part.size_gb:
        return amount(part.size_gb * line.count, "GB"), named
    if isinstance(part, Storage) and part.capacity_gb:
        return amount(part.capacity_gb * line.count / 1000, "TB", 2), named
    return named, ""


def outlet_text(site: Site) -> str:
    rating = f"{site.volts} V {site.amps} A"
    return rating if site.circuits == 1 else f"{site.circuits} × {rating}"


def further_changes(
    configurator: Configurator, now: Configuration, then: Configuration, chosen_group: str
) -> Iterator[str]:
    before, after = now.selection, then.selection
    if chosen_group != "cards" and after.cards != before.cards:
        yield _("%s only") % _cards(after.cards)
    if chosen_group != "memory" and after.memory != before.memory:
        yield _("%s of memory") % line_name(configurator.menu.parts["memory"][after.memory])[0]
    old, new = configurator.support_of(now), configurator.support_of(then)
    if old.lines != new.lines:
        had, has = _pieces(old), _pieces(new)
        yield from (_piece(part, count) for part, count in has.items() if had[part] != count)
    if (cap := _cap(then.build)) and cap != _cap(now.build):
        yield _("a power cap of %d W") % cap
    if new.site and new.site != old.site:
        yield _("an outlet of %s") % outlet_text(new.site)


def _cards(count: str) -> str:
    return ngettext("%s card", "%s cards", int(count)) % count


def _piece(part: Part, count: int) -> str:
    """A product's name may not say what it is."""
    if part.role == "case_fan":
        return ngettext("%d added fan", "%d added fans", count) % count
    kinds = {"psu": _("%s as the supply"), "cooler": _("%s as the cooler")}
    return kinds.get(part.kind, "%s") % times(count, part.full_name)


def _pieces(support: Support) -> Counter[Part]:
    return Counter(line.part for line in support.lines for _unit in range(line.count))


def _cap(build: Build) -> int | None:
    return build.cards[0].power_limit_w if build.cards else None
