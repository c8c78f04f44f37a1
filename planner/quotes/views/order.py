"""An accepted quote, for sales: its purchase list, its confirmation and its hand-over packs."""

from itertools import groupby

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from planner.accounts.roles import sales_required
from planner.quotes import services
from planner.quotes.exports.labels import counted
from planner.quotes.models import FrozenPack, Quote, QuoteStatus
from planner.quotes.orders.accepted import accepted_option
from planner.quotes.orders.purchase_list import purchase_list_of
from planner.quotes.views import downloads


def _order(pk: int) -> Quote:
    return get_object_or_404(Quote, pk=pk, state=QuoteStatus.ACCEPTED)


@sales_required
@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    quote = _order(pk)
    purchases = purchase_list_of(quote, today=services.seller_today())
    by_supplier = groupby(purchases.rows, key=lambda row: row.supplier)
    context = {
        "quote": quote,
        "purchases": purchases,
        "currency": purchases.currency,
        "suppliers": [(name, list(rows)) for name, rows in by_supplier],
        "systems": [
            (n, counted(s.units, s.name))
            for n, s in enumerate(accepted_option(quote).systems, 1)
            if s.sheet
        ],
        "packs_are_frozen": FrozenPack.objects.filter(issue=pk).exists(),
    }
    return render(request, "quotes/order.html", context)


@sales_required
@require_safe
def confirmation(request: HttpRequest, pk: int, format: str) -> HttpResponse:
    return downloads.confirmation_download(_order(pk), format)


@sales_required
@require_safe
def purchase_list(request: HttpRequest, pk: int, format: str) -> HttpResponse:
    return downloads.purchase_list_download(_order(pk), format)


@sales_required
@require_safe
def pack(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    try:
        return downloads.pack_download(_order(pk), number)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("quotes:order", pk)
