"""The form of a motherboard, with its slots and the rules by which they share lanes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog import models
from catalog.forms.base import (
    ChildRows,
    Faults,
    PartForm,
    Record,
    RecordForm,
    columns_of,
    exceeds,
    form_of,
)
from planner.common.text import nearest


@columns_of(models.Slot)
class SlotForm(RecordForm):
    @classmethod
    def faults(cls, record: Record) -> Faults:
        if exceeds(record, "lanes", "physical"):
            yield "lanes", _("An x%(physical)d connector cannot carry %(lanes)d lanes.") % record
        for mode in record["bifurcation"] or ():
            if sum(map(int, mode.split("x")[1:])) > (record["lanes"] or 16):
                yield "bifurcation", _("%s needs more lanes than the slot has.") % mode


@columns_of(models.SharingEffect)
class EffectForm(RecordForm):
    @classmethod
    def faults(cls, record: Record) -> Faults:
        named = record["slot"] or record["m2"]
        narrowed = record["lanes"] is not None or record["gen"] is not None
        if record["slot"] and record["m2"]:
            yield "m2", _("Name a slot or an M.2 socket, not both.")
        elif named and not narrowed:
            yield "lanes", _("Give the lanes or the generation that %s is left with.") % named
        elif not named and (narrowed or not any(record.values())):
            yield "slot", _("Name the slot or M.2 socket that is affected.")


@columns_of(models.SharingRule)
class SharingRuleForm(RecordForm):
    rows = {"effects": ChildRows(EffectForm, gettext_lazy("Then"), gettext_lazy("effect"))}

    @classmethod
    def faults(cls, record: Record) -> Faults:
        if not record["effects"] and not record["setting"]:
            yield "effects", _("A rule needs at least one effect.")
        if record["is_default"] and not record["setting"]:
            yield "setting", _("Name the setting that the board ships with.")


@columns_of(models.Motherboard)
class MotherboardForm(PartForm):
    sections = {
        "socket": gettext_lazy("CPUs, memory and drives"),
        "form_factor": gettext_lazy("Board"),
        "eps_required": gettext_lazy("Power plugs"),
        "position_confidence": gettext_lazy("Slot positions"),
    }
    needed = (
        "socket",
        "cpu_families",
        "memory_type",
        "memory_modules",
        "memory_slots",
        "form_factor",
        "m2_slots",
        "slots",
        "slots.position",
        "slots.lanes",
        "sharing",
    )
    rows = {
        "slots": ChildRows(
            SlotForm,
            gettext_lazy("PCIe slots"),
            gettext_lazy("slot"),
            gettext_lazy(
                "Position is the case slot that the connector faces, counted from 1 at the CPU. "
                "Lanes is the widest link it can get. Bifurcation lists modes, such as x8x8. "
                "Cable ports are MCIO or SlimSAS links, which only a card on a riser can use. "
                "Give a longest card only where the CPU or memory lies behind the slot."
            ),
            optional=True,
        ),
        "sharing": ChildRows(
            SharingRuleForm,
            gettext_lazy("Lane sharing"),
            gettext_lazy("rule"),
            gettext_lazy(
                "A rule applies when all its conditions hold, and the narrowest result wins. "
                "0 lanes turns a slot off."
            ),
            optional=True,
        ),
        "m2_sockets": ChildRows(
            form_of(models.M2Socket),
            gettext_lazy("Named M.2 sockets"),
            gettext_lazy("M.2 socket"),
            gettext_lazy("Those that a sharing rule mentions, or whose feed is known."),
        ),
        "switches": ChildRows(
            form_of(models.PcieSwitch), gettext_lazy("PCIe switches"), gettext_lazy("switch")
        ),
    }

    @classmethod
    def faults(cls, record: Record) -> Faults:
        yield from super().faults(record)
        if exceeds(record, "eps_required", "eps_total"):
            yield "eps_required", _("The board cannot need more plugs than it has sockets.")
        slots = [slot["name"] for slot in record["slots"] or ()]
        sockets = [socket["name"] for socket in record["m2_sockets"]]
        for key, names in (("slots", slots), ("m2_sockets", sockets)):
            for name in _repeated(names):
                yield key, _("Two are named %s.") % name
        for position in _repeated(slot["position"] for slot in record["slots"] or ()):
            yield "slots", _("Two slots are at position %d.") % position
        if record["m2_slots"] is not None and len(sockets) > record["m2_slots"]:
            yield "m2_sockets", _("More are named than the board's %d.") % record["m2_slots"]
        for switch in record["switches"]:
            for cause in _unknown_names(switch["slots"], slots, _("No slot is named %s.")):
                yield "switches", cause
        for number, rule in enumerate(record["sharing"] or (), 1):
            in_slots = rule["slots_filled"] + [effect["slot"] for effect in rule["effects"]]
            in_sockets = rule["m2_filled"] + [effect["m2"] for effect in rule["effects"]]
            for cause in (
                *_unknown_names(in_slots, slots, _("No slot is named %s.")),
                *_unknown_names(in_sockets, sockets, _("No M.2 socket is named %s.")),
            ):
                yield "sharing", _("Rule %d:") % number + " " + cause


def _repeated(values: Iterable[Any]) -> list[Any]:
    return [value for value, count in Counter(values).items() if count > 1 and value is not None]


def _unknown_names(names: list[str], known: list[str], message: str) -> Iterator[str]:
    for name in dict.fromkeys(names):
        if name and name not in known:
            yield message % name + nearest(name, known)
