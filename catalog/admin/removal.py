"""The pages that retire parts, or delete one that nothing uses."""

import json

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from catalog.admin.form_layout import successors
from catalog.forms.base import PartForm
from catalog.models import Part
from catalog.records.loading import records
from catalog.records.spellings import full_name
from catalog.services import editing

MAX_RETIRED = 50


class RetireForm(forms.Form):
    successor = PartForm.declared_fields["successor"]


def retire(request: HttpRequest) -> HttpResponse:
    parts = records(request.GET.getlist("part")[:MAX_RETIRED])
    if not parts:
        raise Http404
    slugs = [part["slug"] for part in parts]
    kinds = {part["kind"] for part in parts}
    initial = {"successor": parts[0]["successor"] if len(parts) == 1 else None}
    form = RetireForm(request.POST if request.method == "POST" else None, initial=initial)
    form.fields["successor"].widget.attrs["list"] = "successors"
    if form.is_valid():
        try:
            retired = editing.retire(slugs=slugs, user=request.user, **form.cleaned_data).changed
        except ValidationError as error:
            form.add_error("successor", error.messages)
        else:
            done = ngettext("%d part retired.", "%d parts retired.", len(retired))
            messages.success(request, done % len(retired))
            return redirect("admin:catalog_part_changelist")
    names = [full_name(part["maker"], part["name"]) for part in parts]
    context = {
        "title": _("Retire %d parts") % len(names) if names[1:] else _("Retire %s") % names[0],
        "names": names,
        "record": json.dumps([part | {"state": "retired"} for part in parts]),
        "form": form,
        "successors": successors(parts[0]["kind"], slugs) if len(kinds) == 1 else None,
    }
    return render(request, "admin/catalog/retire.html", context)


def delete(request: HttpRequest, part: Part) -> HttpResponse:
    if request.method == "POST":
        try:
            editing.delete_part(slug=part.slug, user=request.user)
        except ValidationError as error:
            messages.error(request, error.messages[0])
        else:
            messages.success(request, _("Deleted %s. The history can bring it back.") % part)
            return redirect(f"admin:catalog_{part.kind}_changelist")
    context = {"title": _("Delete %s") % part, "part": part, "used": editing.in_use([part.slug])}
    return render(request, "admin/catalog/delete.html", context)
