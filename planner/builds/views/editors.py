"""Fragments that the catalog admin loads.

Both take `record`: a part as it would be after an edit, in JSON. Consequences also takes a list.
"""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from catalog.records.validation import clean_record
from planner.accounts.roles import editor_required
from planner.builds.adapter import MAX_BUILD_GPUS
from planner.builds.adapter.part_cache import parts_if_saved
from planner.builds.catalog_hooks import board_preview
from planner.builds.catalog_hooks.edit_impact import consequences_of, examples_lost, offers_lost
from planner.builds.drawing import drawing_svg
from planner.builds.editing.base import error_messages
from planner.common import safe_yaml
from planner.engine.parts import KINDS, Motherboard, Part


class UnsavedPartsForm(forms.Form):
    record = forms.CharField(label=gettext_lazy("Part"))
    # The ids of those that would not be on sale.
    withdrawn: set[str]

    def clean_record(self) -> list[Part]:
        given = safe_yaml.load(self.cleaned_data["record"], source="record")
        records = given if isinstance(given, list) else [given]
        if not all(isinstance(each, dict) and each.get("kind") in list(KINDS) for each in records):
            raise ValidationError(_("Expected a part with its kind."))
        try:
            clean = [clean_record(record["kind"], record) for record in records]
            self.withdrawn = {record["slug"] for record in clean if record["state"] != "active"}
            return parts_if_saved(clean)
        except ValidationError as error:
            raise ValidationError(error.messages) from None


class BoardPreviewForm(UnsavedPartsForm):
    gpu = forms.SlugField(label=gettext_lazy("Card"), max_length=200)
    count = forms.IntegerField(label=gettext_lazy("Count"), min_value=1, max_value=MAX_BUILD_GPUS)
    cpu = forms.SlugField(label=gettext_lazy("Processor"), max_length=200, required=False)
    case = forms.SlugField(label=gettext_lazy("Case"), max_length=200, required=False)

    def clean_record(self) -> list[Part]:
        parts = super().clean_record()
        if len(parts) != 1 or not isinstance(parts[0], Motherboard):
            raise ValidationError(_("Only a motherboard can be tried with cards."))
        return parts


@require_POST
@editor_required
def consequences(request: HttpRequest) -> HttpResponse:
    form = UnsavedPartsForm(request.POST)
    context: dict[str, Any] = {"problems": error_messages(form)}
    if form.is_valid():
        parts = form.cleaned_data["record"]
        context["found"] = [each for each in consequences_of(parts) if each.uses.total]
        context["several"] = len(parts) > 1
        context["examples_lost"] = examples_lost(form.withdrawn)
        context["offers_lost"] = offers_lost(form.withdrawn)
    return render(request, "builds/editors/consequences.html", context)


@require_POST
@editor_required
def try_board(request: HttpRequest) -> HttpResponse:
    form = BoardPreviewForm(request.POST)
    context: dict[str, Any] = {}
    if form.is_valid():
        given = dict(form.cleaned_data)
        try:
            report = board_preview.try_board(board=given.pop("record")[0], **given)
            context = {"report": report, "drawing": drawing_svg(report)}
        except ValidationError as error:
            form.add_error(None, error.messages)
    return render(
        request, "builds/editors/try_board.html", context | {"problems": error_messages(form)}
    )
