"""Edits that take one click."""

from dataclasses import replace
from typing import ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planner.builds import buildfile, services
from planner.builds.adapter import parts_by_slug, to_build
from planner.builds.buildfile import Document
from planner.builds.checking import layout_of
from planner.builds.editing import lines
from planner.builds.editing.base import Edit, LineEdit, VersionedForm, current_name
from planner.builds.models import NAME_LENGTH


class More(LineEdit):
    change: ClassVar[int] = 1

    def edited(self) -> tuple[Document, str]:
        count = self.item.count + self.change
        if not 1 <= count <= buildfile.MAX_LINE_COUNT:
            raise ValidationError(_("Count: must be from 1 to %d.") % buildfile.MAX_LINE_COUNT)
        items = lines.spliced(self.build.items, self.index, replace(self.item, count=count))
        label = _("Use %(count)d × %(part)s") % {"count": count, "part": self.item.part.name}
        return self.having_lines(items), label


class Fewer(More):
    change = -1


class Remove(LineEdit):
    def edited(self) -> tuple[Document, str]:
        self.removed = self.index
        items = lines.without(self.build, [self.index])
        return self.having_lines(items), _("Remove %s") % self.item.part.name


class Pick(Edit):
    """Adds a part, or puts it in the place of a line."""

    part = forms.SlugField(label=gettext_lazy("Part"), max_length=200)

    def edited(self) -> tuple[Document, str]:
        slug = self.cleaned_data["part"]
        part = parts_by_slug([slug]).get(slug)
        if part is None:
            raise ValidationError(_("Part: the catalog has no “%s”.") % slug)
        index = self.removed = self.named_line() if self.subject.get("line") else None
        if index is not None and self.build.items[index].part.kind != part.kind:
            raise ValidationError(_("Part: %s is another kind of part.") % part.full_name)
        items = lines.with_line(self.build, lines.new_line(self.build, part, index), index)
        label = _("Add %s") if index is None else _("Change to %s")
        return self.having_lines(items), label % part.name


class MoveCard(Edit):
    """Pins a card to a slot or, with none given, returns it to automatic placement."""

    def prepare(self) -> None:
        connectors = layout_of(self.build).connectors
        self.fields["slot"] = forms.ChoiceField(
            label=_("Slot"), required=False, choices=[(name, name) for name in connectors]
        )

    def edited(self) -> tuple[Document, str]:
        cards = {str(card.number): card for card in self.build.cards}
        shown = self.subject.get("card", "")
        card = cards.get(current_name(self.saved, shown, version=self.subject["version"]) or "")
        if card is None:
            raise ValidationError(_("That card is no longer in the build."))
        slot = self.cleaned_data["slot"] or None
        label = _("Move GPU %(card)d to %(slot)s") if slot else _("Unpin GPU %(card)d")
        items = lines.with_card_in(self.build, card, slot)
        return self.having_lines(items), label % {"card": card.number, "slot": slot}


class Apply(Edit):
    """Takes the whole document of a fix, exactly as the engine checked it."""

    document = forms.CharField(label=gettext_lazy("Fix"))
    label = forms.CharField(label=gettext_lazy("Label"))

    def edited(self) -> tuple[Document, str]:
        document = buildfile.read(self.cleaned_data["document"], _("Fix"))
        if document != self.saved.document and self.cleaned_data["version"] != self.saved.version:
            raise ValidationError(
                _("The build has changed since that fix was worked out, so it was not applied.")
            )
        added = services.slugs_in(document) - services.slugs_in(self.saved.document)
        if missing := sorted(added - parts_by_slug(added).keys()):
            raise ValidationError(_("Fix: the catalog has no “%s”.") % missing[0])
        return document, self.cleaned_data["label"][:NAME_LENGTH]


class Prune(Edit):
    """Drops whatever has left the catalog, so that the rest of the build opens again."""

    def edited(self) -> tuple[Document, str]:
        document = self.saved.document
        parts = [line for line in document["parts"] if _readable({"parts": [line]})]
        workload = document.get("workload", {})
        if not _readable({"parts": [], "workload": workload}):
            workload = {key: value for key, value in workload.items() if key != "model"}
        return self.having(parts=parts, workload=workload), _("Remove what has left the catalog")


def _readable(document: Document) -> bool:
    try:
        to_build(document, stored=True)
    except ValidationError:
        return False
    return True


class Undo(VersionedForm):
    steps: ClassVar[int] = -1

    def save(self) -> str:
        self.require_current()
        services.undo_or_redo(build=self.saved, steps=self.steps, tab=self.cleaned_data["tab"])
        return _("Undo") if self.steps < 0 else _("Redo")


class Redo(Undo):
    steps = 1
