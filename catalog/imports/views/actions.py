"""What a person does to a job. Each calls one service and goes back to the job's page."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.imports import jobs
from catalog.imports.models import ImportJob
from catalog.imports.prices import row_actions
from catalog.imports.prices.profile import profile_of
from catalog.imports.profile_form import part_of_profile
from catalog.imports.views.forms import ColumnsForm
from catalog.imports.views.preview import SECTIONS, render_job
from planner.common.encodings import EncodingField

Action = Callable[[HttpRequest, ImportJob], HttpResponse | None]


def _action(act: Action) -> Callable[..., HttpResponse]:
    @require_POST
    @wraps(act)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        job = get_object_or_404(ImportJob, pk=pk)
        try:
            if response := act(request, job):
                return response
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        # The query keeps the tab and the page that the person was on.
        return redirect(f"{job.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))

    return view


def _line(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ValidationError(_("Choose a row."))
    return int(text)


@_action
def change_settings(request: HttpRequest, job: ImportJob) -> HttpResponse | None:
    section = request.POST.get("section", "")
    if job.kind != ImportJob.Kind.PRICES or section not in SECTIONS:
        raise Http404
    supplier = profile_of(job)
    forms: dict[str, Any] = {section: part_of_profile(SECTIONS[section], supplier, request.POST)}
    if section == "layout":
        forms["columns"] = ColumnsForm(request.POST, job, supplier)
    if any(form.errors for form in forms.values()):
        return render_job(request, job, **forms)
    profile = forms[section].cleaned_data
    if section == "layout":
        profile["columns"] = forms["columns"].columns()
    jobs.read_again(job=job, profile=profile)
    return None


@_action
def change_encoding(request: HttpRequest, job: ImportJob) -> None:
    encoding = EncodingField().clean(request.POST.get("encoding"))
    jobs.read_again(job=job, options={"encoding": encoding})


@_action
def decide(request: HttpRequest, job: ImportJob) -> None:
    hold = "hold" in request.POST
    line = _line(request.POST.get("hold" if hold else "release", ""))
    row_actions.decide(job=job, line=line, hold=hold)


@_action
def link(request: HttpRequest, job: ImportJob) -> None:
    """Takes suggestions as `pair=LINE ID`, and typed ids as `part-LINE=ID`."""
    pairs = [pair.partition(" ")[::2] for pair in request.POST.getlist("pair")]
    pairs += [
        (name.removeprefix("part-"), slug)
        for name in request.POST
        if name.startswith("part-") and (slug := request.POST.get(name, "").strip())
    ]
    row_actions.link_rows(job=job, pairs=[(_line(line), slug) for line, slug in pairs])


@_action
def unlink(request: HttpRequest, job: ImportJob) -> None:
    row_actions.unlink(job=job, key=request.POST.get("key", ""))


@_action
def again(request: HttpRequest, job: ImportJob) -> HttpResponse | None:
    if job.state in jobs.UNAPPLIED_STATES:
        jobs.read_again(job=job)
        return None
    return redirect(jobs.review_again(job=job, user=request.user))


@_action
def apply(request: HttpRequest, job: ImportJob) -> None:
    jobs.request_apply(job=job, reading=request.POST.get("reading", ""), user=request.user)


@_action
def undo(request: HttpRequest, job: ImportJob) -> None:
    jobs.undo(job=job, user=request.user)


@_action
def discard(request: HttpRequest, job: ImportJob) -> HttpResponse:
    jobs.discard(job=job)
    messages.info(request, _("%s was discarded. Nothing has changed.") % job.name)
    return redirect("imports:index")
