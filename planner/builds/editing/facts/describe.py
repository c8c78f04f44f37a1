"""“Not listed? Describe it”: a name, and the few facts that matter most."""

from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planner.builds.adapter import described_id, described_line, to_build
from planner.builds.buildfile import MAX_BUILD_NAME, Document
from planner.builds.editing import lines
from planner.builds.editing.base import Edit
from planner.builds.editing.facts.base import entered
from planner.builds.editing.facts.inputs import column_input
from planner.builds.editing.facts.stating import Facts, merged_override, refuse_contradictions
from planner.builds.kinds import BUILDER_KINDS, spec_line
from planner.builds.lists.reader import item_from_words
from planner.common.fields import TextField
from planner.engine.build import Item


class Describe(Edit):
    dialog = "builds/dialogs/describe.html"

    name = TextField(label=gettext_lazy("What is it?"), max_length=MAX_BUILD_NAME)

    def prepare(self) -> None:
        self.kind = self.subject.get("kind", "")
        if self.kind not in BUILDER_KINDS:
            raise ValidationError(_("There is no such kind of part."))
        self.removed = self.named_line() if self.subject.get("line") else None
        if self.removed is not None and self.build.items[self.removed].part.kind != self.kind:
            raise ValidationError(_("That line holds another kind of part."))
        self.initial["name"] = self.subject.get("q", "")[:MAX_BUILD_NAME]
        facts = BUILDER_KINDS[self.kind].short_form
        self.inputs = [column_input(self, self.kind, fact, None) for fact in facts]

    def settled(self) -> str:
        """What the words that were searched for say already."""
        try:
            words = self.fields["name"].clean(self.initial["name"])
            return "" if self.is_bound else spec_line(self._item(words, {}).part)
        except ValidationError:
            return ""

    def _item(self, words: str, facts: Facts) -> Item:
        read = item_from_words(self.kind, words)
        line: dict[str, Any] = described_line(self.kind, {"name": words})
        if read and read.item and read.kind == self.kind:
            line = read.item
        override = merged_override(self.kind, line.get("override", {}), facts)
        if line["part"] == described_id("accessory") and not override.get("purpose"):
            raise ValidationError(_("Purpose: choose one, or add it under “Other items”."))
        return to_build({"parts": [{**line, "override": override}]}).items[0]

    def edited(self) -> tuple[Document, str]:
        given = entered(self.inputs, self.cleaned_data)
        facts = {
            fact: value
            for fact, value in given.items()
            if value not in (None, self.fields[fact].initial)
        }
        item = self._item(self.cleaned_data["name"], facts)
        refuse_contradictions(item.part, facts)
        placed = lines.new_line(self.build, item.part, self.removed)
        # Words such as “256 GB” give all of the memory, and “2 ×” gives the count.
        count = item.count if item.count > 1 or self.kind == "memory" else placed.count
        line = replace(placed, part=item.part, override=item.override, count=count)
        label = _("Add %s") if self.removed is None else _("Change to %s")
        items = lines.with_line(self.build, line, self.removed)
        return self.having_lines(items), label % item.part.name
