"""A job's page: its progress, its question, or its rows, old against new."""

from decimal import Decimal
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from catalog.imports import results
from catalog.imports.models import ImportJob, PreviewRow
from catalog.imports.opendb.attribution import opendb_credit
from catalog.imports.prices.links import pending_links
from catalog.imports.prices.matching import UnmatchedRow
from catalog.imports.prices.profile import profile_of
from catalog.imports.prices.row_actions import find_unmatched
from catalog.imports.prices.stock import AVAILABLE
from catalog.imports.profile_form import FORMAT_FIELDS, part_of_profile
from catalog.imports.views.forms import ColumnsForm, EncodingForm
from catalog.imports.views.index import download
from catalog.kinds import KINDS
from catalog.models import Part
from catalog.pages.differences import differences
from catalog.records.loading import compact
from catalog.records.prices import PRICE_COLUMNS
from catalog.services import state
from planner.common.encodings import encoding_label
from planner.common.paging import page_of

ROWS_PER_PAGE = 50
PARTS_OFFERED = 1000
NEW_VALUES = 6
_IN_THE_TITLE = ("slug", "maker", "name")
_ASIDES = (*PRICE_COLUMNS[1:], "sources", "unconfirmed", "notes")
# The parts of a supplier's profile that the page has a form for.
SECTIONS = {
    "rule": ("rule", "percent", "hold_percent"),
    "rate": ("currency", "rate"),
    "layout": FORMAT_FIELDS,
}
BELOW_COST = "below-cost"


@require_safe
def job_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render_job(request, get_object_or_404(ImportJob, pk=pk))


@require_safe
def rejected(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(ImportJob, pk=pk)
    if not job.has_rows:
        raise Http404
    return download(results.rejected_csv(job), f"{job.batch}-rejected.csv")


def render_job(request: HttpRequest, job: ImportJob, **bound_forms: Any) -> HttpResponse:
    context: dict[str, Any] = {"title": job.name, "job": job, "credit": opendb_credit()}
    if job.has_rows:
        context |= _listing(request, job)
    stopped = job.state in (ImportJob.State.QUESTION, ImportJob.State.READY, ImportJob.State.FAILED)
    if job.kind == ImportJob.Kind.PRICES and stopped:
        context |= _settings(job, bound_forms)
    elif stopped and (job.found.get("encoding") or job.options.get("encoding")):
        context["encoding_form"] = EncodingForm(None, job)
    context["encoding"] = encoding_label(job.found.get("encoding", ""))
    return render(request, "imports/job.html", context)


def _settings(job: ImportJob, bound_forms: dict[str, Any]) -> dict[str, Any]:
    supplier = profile_of(job)
    forms: dict[str, Any] = {
        name: part_of_profile(fields, supplier, detected_encoding=job.found.get("encoding", ""))
        for name, fields in SECTIONS.items()
    }
    forms["columns"] = ColumnsForm(None, job, supplier)
    asks = job.found.get("question", "") if job.state == ImportJob.State.QUESTION else ""
    if asks == "rate":
        forms["rate"].initial |= {"currency": job.found["currency"], "rate": None}
    elif asks:
        asks = "layout"
    elif job.state == ImportJob.State.READY and not supplier.rule:
        asks, forms["rule"].initial["rule"] = "rule", "markup"
    return {
        "profile": supplier,
        "links": pending_links(job),
        "forms": forms | bound_forms,
        "asks": asks,
        "opened": next(iter(bound_forms), asks),
    }


def _listing(request: HttpRequest, job: ImportJob) -> dict[str, Any]:
    counts = results.counts_of(job)
    tabs = [(status, results.status_label(status), count) for status, count in counts.items()]
    if below_cost := job.rows.filter(below_cost=True).count():
        tabs.append((BELOW_COST, _("below cost"), below_cost))
    show = request.GET.get("show", "")
    show = show if show in (BELOW_COST, results.UNMATCHED, *PreviewRow.Status.values) else ""
    context: dict[str, Any] = {
        "counts": counts,
        "headline": results.headline(counts),
        "undo_report": results.undo_report(job),
        "tabs": tabs,
        "show": show,
        "below_cost": below_cost,
        "currency": job.found.get("catalog_currency"),
        "rate": Decimal(job.found.get("rate", 1)),
    }
    can_link = job.state == ImportJob.State.READY and job.kind == ImportJob.Kind.PRICES
    if show == results.UNMATCHED:
        context["query"] = request.GET.get("q", "")[:100]
        context["unmatched"] = find_unmatched(job, context["query"])
        if can_link:
            ours = Part.objects.filter(state="active").exclude(origin="opendb")
            context["parts"] = ours.order_by("slug")[:PARTS_OFFERED]
        return context
    page = page_of(request, _rows(job, show), ROWS_PER_PAGE)
    is_prices = job.kind == ImportJob.Kind.PRICES
    currency = context["currency"] or state.current().currency
    rows = [_price_row(row) if is_prices else _part_row(row, currency) for row in page]
    context |= {"page": page, "rows": rows}
    if can_link and not show:
        context["likely"] = _likely(job)
    return context


def _rows(job: ImportJob, show: str) -> QuerySet[PreviewRow]:
    if show == BELOW_COST:
        return job.rows.filter(below_cost=True)
    if show:
        return job.rows.filter(status=show)
    quiet = Q(status=PreviewRow.Status.UNCHANGED, reason="") | Q(status=PreviewRow.Status.SKIPPED)
    # Rows with something to say come first. Holding one by hand does not move it.
    return job.rows.exclude(quiet).alias(plain=Q(reason="")).order_by("plain", "line")


def _price_row(row: PreviewRow) -> dict[str, Any]:
    old_cost, cost, old_price, price = (
        None if row.data.get(name) is None else Decimal(row.data[name])
        for name in ("old_cost", "cost", "old_price", "price")
    )
    before, after = row.data.get("before") or {}, row.data.get("after") or {}
    return {
        "row": row,
        "old_cost": old_cost,
        "cost": cost,
        "change": (cost - old_cost) / old_cost * 100 if cost and old_cost else None,
        "old_price": old_price,
        "price": price or old_price,
        "old_stock": before.get("stock"),
        "stock": row.data.get("stock_only", (after or before).get("stock")),
        "promo_ends": after.get("promo_ends"),
        "regular_cost": Decimal(after["cost"]) if after.get("promo_cost") else None,
        "is_available": row.data.get("stock") == AVAILABLE,
    }


def _part_row(row: PreviewRow, currency: str) -> dict[str, Any]:
    """Every change is in view. A new part's values fold away after the first few."""
    kind = KINDS.get(row.data.get("kind", ""))
    if not kind or "record" not in row.data:
        return {"row": row}
    before, after = row.data.get("before"), row.data["record"]
    if before is not None:
        return {"row": row, "shown": differences(kind, before, after, (currency, currency))}
    own = {key: value for key, value in compact(after).items() if key not in _IN_THE_TITLE}
    values = differences(kind, None, own, (currency, currency))
    asides = {kind.label_of(column) for column in _ASIDES}
    values.sort(key=lambda value: value.label in asides)
    return {"row": row, "kind": kind, "shown": values[:NEW_VALUES], "more": values[NEW_VALUES:]}


def _likely(job: ImportJob) -> list[tuple[Part, list[UnmatchedRow]]]:
    likely = job.found["likely"]
    parts = Part.objects.in_bulk([slug for slug, _rows in likely], field_name="slug")
    return [
        (parts[slug], list(map(UnmatchedRow._make, rows))) for slug, rows in likely if slug in parts
    ]
