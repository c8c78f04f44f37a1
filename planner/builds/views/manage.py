"""Copying, sharing, comparing and deleting builds, and the choice of length unit."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from planner import workers
from planner.accounts.limits import limited
from planner.builds import services
from planner.builds.access import editable_build_or_404, readable_build_or_404
from planner.builds.checking import check_document, is_large
from planner.builds.drawing import drawing_svg
from planner.builds.models import SavedBuild
from planner.builds.page.comparison import comparison
from planner.builds.views.responses import render_dialog
from planner.common.htmx import HtmxRequest
from planner.shop.switches import switched_by

show_or_do = require_http_methods(["GET", "HEAD", "POST"])


@require_POST
@switched_by("builder")
@limited("create")
def copy(request: HtmxRequest, key: str) -> HttpResponse:
    original = readable_build_or_404(request, key)
    name = services.free_name(request, _("Copy of %s") % original)
    try:
        return redirect(services.create_for(request, {**original.readers_document, "name": name}))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(original)


@show_or_do
@limited("edit")
def delete(request: HtmxRequest, key: str) -> HttpResponse:
    saved = editable_build_or_404(request, key)
    if request.method != "POST":
        return render_dialog(request, saved, "builds/dialogs/delete.html", {})
    try:
        services.delete_build(saved)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(saved)
    messages.success(request, _("“%s” was deleted.") % saved)
    return redirect("builds:mine")


@show_or_do
@limited("edit")
def share(request: HtmxRequest, key: str) -> HttpResponse:
    saved = editable_build_or_404(request, key)
    if request.method == "POST":
        services.prolong_visit(request)
        (services.revoke_share if "revoke" in request.POST else services.share)(saved)
        if not request.htmx:
            return redirect("builds:share", key)
    link = ""
    if saved.is_shared:
        path = reverse("builds:build", args=[saved.share_key])
        link = settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
    context = {"link": link, "days": services.VISITOR_BUILDS_LAST.days}
    return render_dialog(request, saved, "builds/dialogs/share.html", context)


@require_safe
@limited("compute")
def compare(request: HtmxRequest) -> HttpResponse:
    keys = request.GET.getlist("build")
    if len(keys) != 2:
        messages.error(request, _("Tick exactly two builds to compare."))
        return redirect("builds:mine")
    workers.admit_early()
    builds = [readable_build_or_404(request, key) for key in keys]
    large = any(is_large(saved.document) for saved in builds)
    return workers.respond(request, large, _side_by_side, builds)


def _side_by_side(request: HtmxRequest, builds: list[SavedBuild]) -> HttpResponse:
    reports = []
    for saved in builds:
        try:
            reports.append(check_document(saved.document, stored=True, bases=False))
        except ValidationError:
            return redirect(saved)
    first, second = (report.price for report in reports)
    context = {
        "sides": [(b, r, drawing_svg(r)) for b, r in zip(builds, reports, strict=True)],
        "lines": comparison(reports),
        "difference": None if first.unpriced or second.unpriced else second.amount - first.amount,
        "currency": first.currency,
    }
    return render(request, "builds/compare.html", context)


@require_POST
@login_not_required
def units(request: HtmxRequest, key: str) -> HttpResponse:
    """Remember in this browser whether lengths read in millimetres or inches."""
    response = redirect(readable_build_or_404(request, key))
    if "inches" in request.POST:
        response.set_cookie(
            "inches",
            "1",
            max_age=timedelta(days=365),
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    else:
        response.delete_cookie("inches", samesite="Lax")
    return response
