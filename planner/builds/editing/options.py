"""The dialog for one line: count, power limit, riser, slot, lock and ownership."""

from dataclasses import replace
from math import ceil
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.templatetags.figures import money
from planner.builds.adapter import described_line, parts_by_slug, to_build
from planner.builds.buildfile import MAX_LINE_COUNT, Document
from planner.builds.checking import layout_of
from planner.builds.editing import lines
from planner.builds.editing.base import LineEdit
from planner.builds.picker.index import entries
from planner.builds.slot_choices import slot_choices
from planner.common.fields import QuantityField
from planner.engine.build import Item
from planner.engine.parts import CARD_ROLES, SPLITTER_ROLES, Gpu
from planner.engine.placement.drives import may_be_m2
from planner.engine.power.caps import SpeedRange, lowest_cap, speed_range

SUGGESTED_PERCENTS = (90, 80, 70, 60, 50)
MAX_RISERS_LISTED = 100


class LineOptions(LineEdit):
    dialog = "builds/dialogs/line.html"

    count = forms.IntegerField(label=gettext_lazy("Count"), min_value=1, max_value=MAX_LINE_COUNT)
    power_limit = QuantityField(
        unit="W",
        label=gettext_lazy("Power limit"),
        required=False,
        whole=True,
        low=1,
        high=5000,
        on_page=True,
    )
    riser = forms.ChoiceField(label=gettext_lazy("Riser"), required=False)
    slot = forms.ChoiceField(label=gettext_lazy("Slot"), required=False)
    mode = forms.ChoiceField(label=gettext_lazy("Split the slot as"), required=False)
    locked = forms.BooleanField(
        label=gettext_lazy("Locked"),
        help_text=gettext_lazy("Fixes and “Make it valid” keep this part."),
        required=False,
    )
    owned = forms.BooleanField(
        label=gettext_lazy("Already owned"),
        help_text=gettext_lazy("It is checked, but left out of the price."),
        required=False,
    )

    def prepare(self) -> None:
        super().prepare()
        item, part = self.item, self.item.part
        self.initial |= {
            "count": item.count,
            "power_limit": item.power_limit_w,
            "riser": item.riser and item.riser.id,
            "slot": item.slot,
            "mode": item.mode,
            "locked": item.locked,
            "owned": item.owned,
        }
        automatic = ("", _("Automatic"))
        if lines.is_single(part):
            del self.fields["count"]
        if isinstance(part, Gpu):
            self.fields["power_limit"].help_text = _power_help(part)
        else:
            del self.fields["power_limit"]
        takes_riser = part.role in CARD_ROLES and not self.build.server
        self._offer("riser", self._riser_choices() if takes_riser or item.riser else [])
        self._offer("slot", [automatic, *self._slot_labels().items()])
        modes = getattr(part, "modes", None) or ()
        self._offer("mode", [automatic, *((mode, mode) for mode in modes)])
        if "slot" in self.fields and item.count > 1:
            self.fields["slot"].help_text = _("This pins the first of the %d.") % item.count

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        """A list with nothing to choose from is left out."""
        field: Any = self.fields[name]
        field.choices = choices
        if len(choices) < 2:
            del self.fields[name]

    def _slot_labels(self) -> dict[str, str]:
        item, labels = self.item, {}
        if item.part.role in CARD_ROLES + SPLITTER_ROLES:
            layout = layout_of(self.build)
            first = next((seat for seat in layout.seats if seat.item == self.index), None)
            labels = {slot.name: slot.label for slot in slot_choices(self.build, layout, first)}
        elif may_be_m2(item.part) or item.slot:
            labels = {name: name for name in layout_of(self.build).m2_sockets}
            self.fields["slot"].label = _("M.2 socket")
        if item.slot:
            labels.setdefault(item.slot, item.slot)
        return labels

    def _riser_choices(self) -> list[tuple[str, str]]:
        slugs = [entry.slug for entry in entries("accessory", "") if entry.purpose == "riser"]
        self.risers = parts_by_slug(slugs[:MAX_RISERS_LISTED])
        unlisted = described_line("accessory", {"name": _("Riser"), "purpose": "riser"})
        for riser in (to_build({"parts": [unlisted]}).items[0].part, self.item.riser):
            if riser:
                self.risers[riser.id] = riser
        labels = (
            (slug, f"{riser.full_name}, {money(riser.price, self.build.currency)}")
            for slug, riser in self.risers.items()
            if not riser.described
        )
        own = self.item.riser.name if self.item.riser and self.item.riser.described else ""
        other = (unlisted["part"], own or _("A riser that is not listed"))
        return [("", _("None: straight in the slot")), *sorted(labels), other]

    def speeds(self) -> list[tuple[int, SpeedRange | None]]:
        """Some limits that the card accepts, and the speed that each one keeps."""
        gpu = self.item.part
        if not isinstance(gpu, Gpu) or not gpu.tdp_w:
            return []
        limits = (ceil(gpu.tdp_w * percent / 500) * 5 for percent in SUGGESTED_PERCENTS)
        return [(w, speed_range(gpu, w)) for w in limits if w >= (lowest_cap(gpu) or 1)]

    def as_typed(self) -> Item:
        """The line with the form's options. Its pin is set apart, as that frees another's."""
        given: dict[str, Any] = self.cleaned_data
        riser: Any = self.risers[given["riser"]] if given.get("riser") else None
        return replace(
            self.item,
            count=given.get("count", 1),
            power_limit_w=given.get("power_limit"),
            riser=riser,
            mode=given.get("mode") or None,
            locked=given["locked"],
            owned=given["owned"],
        )

    def edited(self) -> tuple[Document, str]:
        items = lines.spliced(self.build.items, self.index, self.as_typed())
        items = lines.with_pin(items, self.index, self.cleaned_data.get("slot") or None)
        label = _("Change the options of %s") % self.item.part.name
        return self.having_lines(lines.merged(items)), label


class Split(LineOptions):
    """Gives a line's last unit a line of its own, with the form's options. The rest keep theirs."""

    def prepare(self) -> None:
        super().prepare()
        if "count" in self.fields:
            self.fields["count"].required = False

    def edited(self) -> tuple[Document, str]:
        count = self.cleaned_data.get("count") or self.item.count
        if count < 2:
            raise ValidationError(_("Count: a line of one cannot be split."))
        rest = replace(self.item, count=count - 1)
        one = replace(self.as_typed(), count=1, slot=None)
        items = lines.spliced(self.build.items, self.index, rest, one)
        slot = self.cleaned_data.get("slot")
        # A slot that was not changed is the pin of the line's first unit, which stays behind.
        if slot and slot != self.item.slot:
            items = lines.with_pin(items, self.index + 1, slot)
        return self.having_lines(items), _("Split off one %s") % self.item.part.name


def _power_help(gpu: Gpu) -> str:
    if gpu.tdp_w and gpu.min_power_limit_w:
        span = {"low": gpu.min_power_limit_w, "high": gpu.tdp_w}
        return _("For each card, from %(low)d to %(high)d W. Leave empty for no limit.") % span
    return _("For each card, in watts. Leave empty for no limit.")
