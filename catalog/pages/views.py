"""Anyone may search, filter, sort and compare parts. Cost is never shown here."""

from typing import Any

from django.db.models import Count, F
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from catalog.forms.base import Record
from catalog.imports.opendb.attribution import opendb_credit
from catalog.imports.price_chart import price_chart
from catalog.kinds import KINDS, Kind
from catalog.models import Gpu, Part
from catalog.pages import facts
from catalog.pages.board_drawing import board_svg
from catalog.pages.filters import filtered_parts, part_filter, sortable
from catalog.pages.list_columns import PRICE_LABELS, parts_of
from catalog.pages.photos import photo_digest
from catalog.records.inheritance import cards_of, fill_inherited
from catalog.records.loading import record_of
from catalog.search.results import found_parts
from catalog.services import state
from catalog.services.successors import with_successors_on_sale
from planner.common.hidden_prices import prices_are_hidden
from planner.common.htmx import HtmxRequest
from planner.common.paging import page_of

PARTS_PER_PAGE = 50
MAX_COMPARED = 6
MAX_TICKED = 50
MAX_CARDS_LISTED = 200


def _kind_or_404(key: str) -> Kind:
    if key not in KINDS:
        raise Http404
    return KINDS[key]


def _render(request: HtmxRequest, page: str, context: dict[str, Any]) -> HttpResponse:
    fragment = "#results" if request.htmx.target == "results" else ""
    shared = {"kinds": KINDS.values(), "credit": opendb_credit()}
    return render(request, f"catalog/{page}.html{fragment}", shared | context)


def _reading(request: HtmxRequest) -> dict[str, Any]:
    return {"currency": state.current().currency, "inches": "inches" in request.COOKIES}


@require_safe
@vary_on_headers("HX-Target")
def index(request: HtmxRequest) -> HttpResponse:
    active, text = Part.objects.filter(state="active"), request.GET.get("q", "").strip()
    if text:
        found = found_parts(active.order_by(F("price").desc(nulls_last=True), "slug"), text)
        page, reading = page_of(request, found, PARTS_PER_PAGE), _reading(request)
        rows = [(p, KINDS[p.kind].label, facts.cell(p, "price", **reading)) for p in page]
        return _render(request, "index", {"text": text, "page": page, "rows": rows})
    counts = dict(active.values_list("kind").annotate(Count("pk")))
    kinds = [(kind, counts.get(key, 0)) for key, kind in KINDS.items()]
    return _render(request, "index", {"counts": kinds})


@require_safe
@vary_on_headers("HX-Target")
def kind_list(request: HtmxRequest, kind: str) -> HttpResponse:
    chosen, reading = _kind_or_404(kind), _reading(request)
    found = part_filter(chosen, request.GET, inches=reading["inches"])
    page = page_of(request, filtered_parts(found), PARTS_PER_PAGE)
    columns, sort = sortable(chosen), request.GET.get("sort")
    headings = [
        {
            "label": label,
            "numeric": facts.is_numeric(chosen.model, name),
            "sorted": {name: "ascending", f"-{name}": "descending"}.get(sort or ""),
            "sort": f"-{name}" if sort == name else name,
        }
        for name, label in columns.items()
    ]
    fill_inherited(page)
    shown = list(columns.items())[1:]
    rows = [
        (part, [(name, label, facts.cell(part, name, **reading)) for name, label in shown])
        for part in page
    ]
    ticked = _ticked(request, chosen)
    context = {
        "kind": chosen,
        "form": found.form,
        "is_filtered": bool(set(found.form.changed_data) - {"q", "sort"}),
        "page": page,
        "headings": headings,
        "rows": rows,
        "ticked": ticked,
        "ticked_elsewhere": [part for part in ticked if part not in page],
        "cleared": urlencode({"part": [part.slug for part in ticked]}, doseq=True),
    }
    return _render(request, "kind", context)


def _ticked(request: HtmxRequest, kind: Kind) -> list[Any]:
    """The parts to compare, in the order of the address."""
    slugs = request.GET.getlist("part")[:MAX_TICKED]
    found = parts_of(kind).exclude(state="draft").filter(slug__in=slugs)
    return sorted(found, key=lambda part: slugs.index(part.slug))


@require_safe
def compare(request: HtmxRequest, kind: str) -> HttpResponse:
    chosen = _kind_or_404(kind)
    ticked = _ticked(request, chosen)
    parts = ticked[:MAX_COMPARED]
    fill_inherited(parts)
    labels = {name: label for name, label in PRICE_LABELS.items() if name in sortable(chosen)}
    labels |= {name: chosen.label_of(name) for name in facts.shown_columns(chosen)}
    context = {
        "kind": chosen,
        "parts": parts,
        "rows": list(facts.side_by_side(parts, labels, **_reading(request))),
        "boards": [board_svg(record_of(part)) for part in parts if kind == "motherboard"],
        "cut_to": MAX_COMPARED if len(ticked) > MAX_COMPARED else None,
    }
    return _render(request, "compare", context)


@require_safe
def part_page(request: HtmxRequest, slug: str) -> HttpResponse:
    may_edit = request.user.has_perm("catalog.change_part")
    visible = Part.objects.all() if may_edit else Part.objects.exclude(state="draft")
    kind = KINDS[get_object_or_404(visible, slug=slug).kind]
    part = get_object_or_404(kind.model, slug=slug)
    record = record_of(part)
    fill_inherited([part])
    context = {
        **(_model_and_cards(part) if isinstance(part, Gpu) else {}),
        "kind": kind,
        "part": part,
        "successor": _successor_on_sale(record),
        "price": facts.cell(part, "price", **_reading(request)),
        "sections": facts.sections(kind, part),
        "tables": list(facts.row_tables(kind, record)),
        "board": board_svg(record) if kind.key == "motherboard" else None,
        "chart": "" if prices_are_hidden() else price_chart(part),
        "photo": photo_digest(part),
        "edit_view": may_edit and f"admin:catalog_{kind.model._meta.model_name}_change",
    }
    return _render(request, "part", context)


def _successor_on_sale(record: Record) -> Part | None:
    slug = with_successors_on_sale([record])[0]["successor"]
    return Part.objects.filter(slug=slug).first() if slug and record["state"] == "retired" else None


def _model_and_cards(gpu: Gpu) -> dict[str, Any]:
    cards = cards_of([gpu.slug]).filter(state="active")
    in_order = cards.order_by(F("price").asc(nulls_last=True), "maker", "name")
    return {
        "model": Part.objects.exclude(state="draft").filter(slug=gpu.model).first(),
        "cards": in_order[:MAX_CARDS_LISTED],
        "card_count": cards.count(),
    }
