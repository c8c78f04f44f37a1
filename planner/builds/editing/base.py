"""What every edit has in common: the version check, the checks on the result, and saving."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planner.builds import services
from planner.builds.adapter import to_build, to_document
from planner.builds.buildfile import Document, normalise
from planner.builds.editing.lines import Items, line_refs
from planner.builds.editing.renumbering import name_now
from planner.builds.models import KEY_LENGTH, SavedBuild
from planner.engine.build import Build, Item


class VersionedForm(forms.Form):
    """A change to a saved build, refused if someone else has changed it meanwhile."""

    version = forms.IntegerField(label=gettext_lazy("Version"), widget=forms.HiddenInput)
    tab = forms.SlugField(max_length=KEY_LENGTH, required=False, widget=forms.HiddenInput)

    initial: dict[str, Any]
    use_required_attribute = False
    # A form with a template is shown in a dialog; the others are single buttons.
    dialog: ClassVar[str] = ""

    def __init__(
        self, saved: SavedBuild, subject: Mapping[str, Any], data: Mapping[str, Any] | None = None
    ) -> None:
        """`subject` names the line or rule that the form is about."""
        super().__init__(data, initial={"version": saved.version}, label_suffix="")
        self.saved, self.subject = saved, subject
        self.prepare()

    def prepare(self) -> None:
        """Fit the fields to the build. Raises ValidationError if the subject has gone."""

    def save(self) -> str:
        """Store the change, and say in a few words what it was."""
        raise NotImplementedError

    def require_current(self) -> None:
        if not self._is_current(self.saved):
            raise services.StaleBuild

    def lost_a_race_with_itself(self) -> bool:
        """Whether the write that came first was this tab's own, as after a double click."""
        latest = SavedBuild.objects.filter(pk=self.saved.pk, version__gt=self.saved.version).first()
        return latest is not None and self._is_current(latest)

    def _is_current(self, saved: SavedBuild) -> bool:
        given = self.cleaned_data
        return services.is_current(saved, version=given["version"], tab=given["tab"])


class Edit(VersionedForm):
    """An undoable change to the document."""

    # The index of the line that `edited` took out or replaced.
    removed: int | None = None

    @cached_property
    def build(self) -> Build:
        return to_build(self.saved.document, stored=True)

    def edited(self) -> tuple[Document, str]:
        """The next document, and the label that undo shows for it."""
        raise NotImplementedError

    def save(self) -> str:
        self.require_current()
        edited, label = self.edited()
        document = normalise(edited)
        to_build(document, stored=True)
        services.update_build(
            build=self.saved,
            document=document,
            version=self.saved.version,
            label=label,
            tab=self.cleaned_data["tab"],
            removed=self.removed,
        )
        return label

    def named_line(self) -> int:
        """The index that the subject's line has now."""
        ref, version = self.subject.get("line", ""), self.subject.get("version", "")
        return line_index(self.saved, self.build, ref, version=version)

    def having(self, **keys: Any) -> Document:
        return {**self.saved.document, **keys}

    def having_lines(self, items: Items) -> Document:
        return self.having(parts=to_document(replace(self.build, items=items))["parts"])


class LineEdit(Edit):
    """An edit of one line."""

    index: int
    item: Item

    def prepare(self) -> None:
        self.index = self.named_line()
        self.item = self.build.items[self.index]


def current_name(saved: SavedBuild, ref: str, *, version: str = "") -> str | None:
    """What a line or a card is called now.

    A link names the version that showed it ("rtx-4090.2@7"), and a button sends its form's.
    """
    name, _at, linked = ref.partition("@")
    try:
        shown = int(linked or version or saved.version)
    except ValueError:
        return None
    return name_now(saved, name, version=shown)


def line_index(saved: SavedBuild, build: Build, ref: str, *, version: str = "") -> int:
    refs, name = line_refs(build), current_name(saved, ref, version=version)
    if name is None or name not in refs:
        raise ValidationError(_("That part is no longer in the build, or its line has changed."))
    return refs.index(name)


def error_messages(form: forms.Form) -> list[str]:
    """Every error, each after the name of its field, for a form that is not shown again."""
    return [
        f"{form[name].label}: {message}" if name in form.fields else str(message)
        for name, messages in form.errors.items()
        for message in messages
    ]
