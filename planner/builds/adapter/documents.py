"""Between a document, which names parts, and the engine's build, which holds them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.utils.translation import gettext as _

from catalog.reference.records import model_record
from catalog.services import state
from planner.builds.adapter.described import blank_part
from planner.builds.adapter.overrides import frozen, overridden, thawed
from planner.builds.adapter.part_cache import parts_by_slug, unknown_part
from planner.builds.buildfile import Document
from planner.builds.buildfile.places import Place, Problems
from planner.builds.policy import current_policy
from planner.engine.build import Build, Item, Policy, Site, Waiver
from planner.engine.parts import (
    CARD_ROLES,
    SPLITTER_ROLES,
    Accessory,
    Case,
    Gpu,
    Motherboard,
    Part,
    Platform,
    Server,
)
from planner.engine.placement.bays import bay_names, other_slot_names
from planner.engine.workloads.workload import LanguageModel, Workload

MAX_CARDS = 32
MAX_UNITS = 400


def to_build(
    document: Document,
    source: str = "",
    *,
    stored: bool = False,
    replacing: Mapping[str, Part] | None = None,
    policy: Policy | None = None,
) -> Build:
    """Look up a document's parts, and refuse what cannot describe one machine.

    A `stored` build was accepted once and must still open after the catalog changes: its parts may
    be drafts, and a pin to a slot that has gone is left for `slot-fit` to report. `replacing`
    stands in for catalog parts, to show what an edit would do.
    """
    place, catalog = Place(source), state.current()
    lines = document["parts"]
    slugs = {line[key] for line in lines for key in ("part", "riser") if key in line}
    parts = {**parts_by_slug(slugs, drafts=stored, token=catalog.token), **(replacing or {})}
    items, workload, problems = [], None, Problems()
    for index, line in enumerate(lines):
        with problems.gathered():
            items.append(_item(place.line(index), line, parts, catalog.currency, stored=stored))
    if document.get("workload"):
        with problems.gathered():
            workload = _workload(place / "workload", document["workload"], stored=stored)
    problems.raise_any()
    _refuse_more_than_one_machine(place, items)
    build = Build(
        name=document.get("name", ""),
        items=tuple(items),
        site=Site(**document["site"]) if document.get("site") else None,
        workload=workload,
        mission_critical=document.get("mission_critical", False),
        waivers=tuple(Waiver(rule, **w) for rule, w in document.get("waivers", {}).items()),
        policy=policy or current_policy(),
        currency=catalog.currency,
    )
    return build if stored else _with_known_slots(place, build)


def to_document(build: Build) -> Document:
    workload = build.workload
    optional = {
        "site": build.site and asdict(build.site),
        "workload": workload and _given({**vars(workload), "model": _model(workload.model)}),
        "mission_critical": build.mission_critical,
    }
    document = {"name": build.name, **_given(optional), "parts": list(map(_line, build.items))}
    if build.waivers:
        document["waivers"] = {
            waiver.rule: _given({"reason": waiver.reason, "shortfall": waiver.shortfall})
            for waiver in build.waivers
        }
    return document


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in values.items() if v is not None and v is not False and v != {}}


def _model(model: LanguageModel | None) -> str | dict[str, Any] | None:
    """A catalog model's id, or the whole shape of any other."""
    return None if model is None else model.id or _given({**vars(model), "id": None})


def _line(item: Item) -> dict[str, Any]:
    return _given(
        {
            "part": item.part.id,
            "count": item.count,
            "slot": item.slot,
            "riser": item.riser and item.riser.id,
            "riser_override": item.riser and _stated_facts(item.riser),
            "power_limit": item.power_limit_w,
            "mode": item.mode,
            "locked": item.locked,
            "owned": item.owned,
            "override": thawed(item.override),
        }
    )


def _stated_facts(riser: Accessory) -> dict[str, Any]:
    facts = {name: getattr(riser, name) for name in sorted(riser.overridden)}
    return json.loads(json.dumps(facts, default=str))


def _part(
    place: Place, line: dict[str, Any], key: str, parts: Mapping[str, Part], currency: str | None
) -> Part:
    """The line's `part` or `riser`, with the facts that the line states."""
    part = parts.get(line[key]) or blank_part(line[key])
    if part is None:
        raise unknown_part(place / key, line[key])
    override_key = "override" if key == "part" else "riser_override"
    if override := line.get(override_key):
        part = overridden(place / override_key, part, override, currency)
    if isinstance(part, Accessory) and not part.purpose:
        raise (place / override_key).error(_("a described accessory needs its purpose."))
    return part


def _item(
    place: Place, line: dict[str, Any], parts: Mapping[str, Part], currency: str, *, stored: bool
) -> Item:
    expected_currency = None if stored else currency
    part = _part(place, line, "part", parts, expected_currency)
    riser = _part(place, line, "riser", parts, expected_currency) if "riser" in line else None
    if riser is None and "riser_override" in line:
        raise (place / "riser_override").error(_("needs a riser."))
    if riser is not None and not (isinstance(riser, Accessory) and riser.purpose == "riser"):
        raise (place / "riser").error(_("%s is not a riser.") % riser.full_name)
    applies_to = {
        "slot": CARD_ROLES + SPLITTER_ROLES,
        "riser": CARD_ROLES,
        "power_limit": ("gpu",),
        "mode": SPLITTER_ROLES,
    }
    for key, roles in applies_to.items():
        if key in line and part.role not in roles and not stored:
            raise (place / key).error(_("does not apply to %s.") % part.full_name)
    mode = line.get("mode")
    if mode and isinstance(part, Accessory) and part.modes and not stored:
        mode = (place / "mode").choice(re.sub(r"[\s/,]", "", mode), part.modes, _("mode"))
    return Item(
        part=part,
        count=line.get("count", 1),
        slot=line.get("slot"),
        riser=riser,
        power_limit_w=line.get("power_limit"),
        mode=mode,
        locked=line.get("locked", False),
        owned=line.get("owned", False),
        override=frozen(line.get("override", {})),
    )


def _workload(place: Place, given: dict[str, Any], *, stored: bool) -> Workload:
    model = None
    if "model" in given:
        # The errors of a shape that is written out name their own place within the workload.
        with (place / "model" if isinstance(given["model"], str) else place).naming_errors():
            model = LanguageModel(**model_record(given["model"]))
    workload = Workload(**{**given, "model": model})
    if not stored:
        for field, cause in workload.problems().items():
            raise (place / field).error(cause)
    return workload


def _refuse_more_than_one_machine(place: Place, items: Sequence[Item]) -> None:
    limits: tuple[tuple[type[Part], int, str], ...] = (
        (Platform, 1, _("a build is one machine, with one motherboard or one barebone.")),
        (Case, 1, _("a build is one machine, with one case.")),
        (Gpu, MAX_CARDS, _("a build has at most %d GPUs.") % MAX_CARDS),
        (Part, MAX_UNITS, _("a build has at most %d pieces.") % MAX_UNITS),
    )
    for kind, most, cause in limits:
        total = 0
        for index, item in enumerate(items):
            total += item.count if isinstance(item.part, kind) else 0
            if total > most:
                raise (place.line(index) / ("count" if item.count > 1 else "part")).error(cause)


def _with_known_slots(place: Place, build: Build) -> Build:
    """Every pin in the board's own spelling. Whether the slot can be used is the engine's call."""
    if not any(item.slot for item in build.items) or not (names := _slot_names(build)):
        return build
    items, problems = [], Problems()
    for index, item in enumerate(build.items):
        with problems.gathered():
            slot = item.slot and _slot(place.line(index) / "slot", item.slot, names)
            items.append(replace(item, slot=slot))
    problems.raise_any()
    return replace(build, items=tuple(items))


def _slot_names(build: Build) -> tuple[str, ...]:
    if isinstance(build.platform, Motherboard):
        return tuple(slot.name for slot in build.platform.slots or ())
    if isinstance(build.platform, Server):
        return bay_names(build.platform) + other_slot_names(build.platform)
    return ()


def _slot(place: Place, typed: str, names: tuple[str, ...]) -> str:
    parent, _slash, share = typed.rpartition("/")
    if typed not in names and parent and re.fullmatch("[1-9]", share):
        return f"{place.choice(parent, names, _('slot'))}/{share}"
    return place.choice(typed, names, _("slot"))
