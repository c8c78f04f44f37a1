"""A product's choices, and what each one brings along, in a buyer's words."""

from collections import Counter
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.sheets.wording import amount
from planner.engine.build import Build, Item, Site
from planner.engine.configuring.configurator import Configuration
from planner.engine.configuring.menu import Menu, Selection, support_of
from planner.engine.findings import Finding
from planner.engine.parts import Cpu, Gpu, Memory, Part, Storage
from planner.engine.rules.wording import listed
from planner.engine.text import times

_SUPPLY_RULES = ("psu-capacity", "psu-headroom", "psu-connectors")
_MISSED = ("nvlink_bridge", "loop_kit", "radiator")  # A buyer is told when these go.


def name_of(menu: Menu, selection: Selection, group: str, key: str) -> tuple[str, str]:
    """A label and its small print."""
    if group == "cards":
        lines = (Item(menu.parts["gpu"][selection.gpu].part, int(key)), *menu.fixed)
        sizes = [(n.part.vram_gb or 0) * n.count for n in lines if isinstance(n.part, Gpu)]
        in_all = _("%s of GPU memory") % amount(sum(sizes), "GB") if all(sizes) else ""
        return _cards(key), in_all
    return line_name(menu.parts[group][key])


def beside(menu: Menu, group: str) -> str:
    """The parts of this kind that every machine has as well, such as a boot drive."""
    kind = "gpu" if group == "cards" else group
    return _named(_units(line for line in menu.fixed if line.part.kind == kind))


def line_name(line: Item) -> tuple[str, str]:
    part, named = line.part, times(line.count, line.part.full_name)
    if isinstance(part, Gpu):
        is_named = f"{part.vram_gb or 0:g}GB" in part.name.replace(" ", "")
        return part.full_name, amount(part.vram_gb, "GB") if part.vram_gb and not is_named else ""
    if isinstance(part, Cpu) and part.cores:
        return named, _("%d cores") % (part.cores * line.count)
    if isinstance(part, Memory) and part.size_gb:
        return amount(part.size_gb * line.count, "GB"), named
    if isinstance(part, Storage) and part.capacity_gb:
        return amount(part.capacity_gb * line.count / 1000, "TB", 2), named
    return named, ""


def cards_text(build: Build) -> str:
    counts = Counter(card.gpu.name for card in build.cards)
    return listed(f"{count} × {name}" for name, count in counts.items())


def caps_text(build: Build) -> str:
    caps = dict.fromkeys((card.power_limit_w, card.gpu.name) for card in build.cards)
    if len(limits := {watts for watts, _name in caps}) == 1 and (common := limits.pop()):
        return _("%d W for each card") % common
    each = _("%(watts)d W for %(card)s")
    return listed(each % {"watts": watts, "card": name} for watts, name in caps if watts)


def outlet_text(site: Site) -> str:
    text = ngettext("one %(rating)s outlet", "%(count)d outlets of %(rating)s", site.circuits)
    return text % {"count": site.circuits, "rating": f"{site.volts} V {site.amps} A"}


def obstacle_text(fault: Finding, build: Build) -> str:
    """Some findings name a supply that the buyer never chose, or tell how to use the builder."""
    if fault.rule in _SUPPLY_RULES and fault.blocks and build.server is None:
        return _("We found no power supply that can feed it in this machine.")
    if fault.rule == "passive-cooling" and fault.blocks:
        return _("It has no fan of its own, and needs a server’s airflow.")
    return fault.message


def further_changes(
    menu: Menu, now: Configuration, then: Configuration, chosen_group: str
) -> Iterator[str]:
    """A sentence for each kind of change."""
    before, after = now.selection, then.selection
    if chosen_group != "cards" and after.cards != before.cards:
        yield _("Limited to %s.") % _cards(after.cards)
    gained = []
    if chosen_group != "memory" and after.memory != before.memory:
        gained.append(_("%s of memory") % line_name(menu.parts["memory"][after.memory])[0])
    old, new = support_of(now.build), support_of(then.build)
    lost: list[str] = []
    if old.lines != new.lines:
        had, has = _units(old.lines), _units(new.lines)
        gained += [*_replacements(had, has), *_accessories(has - had)]
        lost += _accessories(Counter({p: n for p, n in (had - has).items() if p.role in _MISSED}))
    if (caps := caps_text(then.build)) and _caps(then.build) - _caps(now.build):
        gained.append(_("a power cap of %s") % caps)
    if gained:
        yield _("Comes with %s.") % listed(gained)
    if lost:
        yield _("Leaves out %s.") % listed(lost)
    if new.site and old.site and new.site != old.site:
        is_smaller = _watts(new.site) < _watts(old.site)
        yield (_("Needs only %s.") if is_smaller else _("Needs %s.")) % outlet_text(new.site)


def _cards(count: str) -> str:
    return ngettext("%s card", "%s cards", int(count)) % count


def _replacements(had: Counter[Part], has: Counter[Part]) -> Iterator[str]:
    """A product's name may not say what it is."""
    for kind in ("psu", "cooler"):
        old, new = (Counter({p: n for p, n in c.items() if p.kind == kind}) for c in (had, has))
        if new and new != old:
            supplies = ngettext("%s as the supply", "%s as the supplies", new.total())
            yield (supplies if kind == "psu" else _("%s as the cooler")) % _named(new)


def _accessories(difference: Counter[Part]) -> Iterator[str]:
    """By what they are, since their names say little to a buyer."""
    roles = Counter(part.role for part in difference.elements() if part.kind == "accessory")
    for role, n in roles.items():
        names = {
            "case_fan": ngettext("an extra fan", "{n} extra fans", n),
            "ducted_fan": ngettext("a ducted fan", "{n} ducted fans", n),
            "loop_kit": ngettext("a water loop", "{n} water loops", n),
            "radiator": ngettext("a radiator", "{n} radiators", n),
            "nvlink_bridge": ngettext("an NVLink bridge", "{n} NVLink bridges", n),
            "power_adapter": ngettext("a plug adapter", "{n} plug adapters", n),
            "psu_sync_adapter": _("an adapter that starts them together"),
        }
        others = Counter({part: count for part, count in difference.items() if part.role == role})
        yield names[role].format(n=n) if role in names else _named(others)


def _units(lines: Iterable[Item]) -> Counter[Part]:
    return Counter(line.part for line in lines for _unit in range(line.count))


def _named(units: Counter[Part]) -> str:
    return listed(times(count, part.full_name) for part, count in units.items())


def _caps(build: Build) -> set[int | None]:
    return {card.power_limit_w for card in build.cards} - {None}


def _watts(site: Site) -> float:
    return site.volts * site.amps * site.circuits
