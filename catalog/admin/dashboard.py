"""The page that lists the parts in need of attention."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.admin import dashboard_lists
from catalog.kinds import KINDS
from catalog.models import Part
from catalog.records.prices import STALE_AFTER
from catalog.services import state
from planner.common.paging import page_of

_PER_PAGE = 50


def dashboard(request: HttpRequest) -> HttpResponse:
    parts = Part.objects.exclude(state="retired")
    # Every OpenDB record lacks a price and some facts, and would bury the shop's own parts.
    with_opendb = "opendb" in request.GET
    if not with_opendb:
        parts = parts.exclude(origin="opendb")
    lists = {
        "stale": (
            _("Stale prices"),
            _("Over %d days old. A quote asks for them to be confirmed.") % STALE_AFTER.days,
            dashboard_lists.stale_prices(parts, timezone.localdate()),
        ),
        "estimated": (
            _("Estimated prices"),
            _("Worked out rather than seen in a listing."),
            dashboard_lists.estimated_prices(parts),
        ),
        "unpriced": (
            _("No price"),
            _("They read “price on request”, and a total with one reads “at least”."),
            dashboard_lists.missing_prices(parts),
        ),
        "missing": (
            _("Missing facts"),
            _("Checks lean on these, so a build with such a part may stay unverified."),
            dashboard_lists.missing_facts(parts),
        ),
        "unverified": (
            _("Unverified facts"),
            _("Used as given, but nobody has checked them against a source."),
            dashboard_lists.unverified_facts(parts),
        ),
    }
    shown = request.GET.get("show", "")
    if shown not in lists:
        shown = next((key for key, (*_words, found) in lists.items() if found), "stale")
    heading, explanation, reasons = lists[shown]
    page = page_of(request, list(reasons), _PER_PAGE)
    listed = Part.objects.in_bulk(list(page), field_name="slug")
    context = {
        "title": _("Dashboard"),
        "counts": [(key, label, len(found)) for key, (label, _why, found) in lists.items()],
        "shown": shown,
        "heading": heading,
        "explanation": explanation,
        "page": page,
        "rows": [
            (listed[slug], KINDS[listed[slug].kind], reasons[slug])
            for slug in page
            if slug in listed
        ],
        "currency": state.current().currency,
        "with_opendb": with_opendb,
        "has_opendb": Part.objects.filter(origin="opendb").exists(),
    }
    return render(request, "admin/catalog/dashboard.html", context)
