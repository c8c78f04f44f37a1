"""A document as text, laid out once for both the page and the PDF. Nothing is computed here."""

from django.utils import translation
from django.utils.translation import gettext as _

from planner.common.locales import format_money, format_number
from planner.quotes.exports import labels
from planner.quotes.exports.option_text import DisplayText, negative, option_text, total_text
from planner.quotes.schema.document import DocumentOption, Party, QuoteDocument

NONE = "–"


def document_text(document: QuoteDocument) -> DisplayText:
    with translation.override(document.language):
        return {
            "heading": labels.heading(document),
            "reference": labels.reference(document),
            "title": document.title,
            "seller": party_lines(document.seller),
            "customer": party_lines(document.customer),
            "ship_to": list(filter(None, map(str.strip, document.ship_to.splitlines()))),
            "facts": facts(document),
            "note": document.note,
            "notices": notices(document),
            "changes": document.changes,
            "comparison": _comparison(document) if len(document.options) > 1 else [],
            "options": [option_text(option, document) for option in document.options],
            "terms": document.terms,
            "is_order": document.acceptance is not None,
            "labels": _labels(document),
        }


def party_lines(party: Party) -> list[str]:
    """The name first, even if it is empty."""
    tax_id = party.tax_id and _("Tax ID %s") % party.tax_id
    rest = (party.contact, *party.address.splitlines(), party.email, party.phone, tax_id)
    return [party.name, *filter(None, map(str.strip, rest))]


def facts(document: QuoteDocument) -> list[tuple[str, str]]:
    rate = document.exchange_rate and (
        f"1 {document.catalog_currency} = {format_number(document.exchange_rate, 8)} "
        f"{document.currency}"
    )
    if accepted := document.acceptance:
        dates = [
            (_("Accepted on"), labels.date_label(accepted.dated)),
            (_("Accepted by"), accepted.name),
            (_("Your order number"), accepted.order_number),
        ]
    else:
        dates = [
            (_("Date"), labels.date_label(document.dated)),
            (_("Valid until"), labels.date_label(document.valid_until)),
        ]
    pairs = (
        *dates,
        (_("Your reference"), document.reference),
        (_("Lead time"), document.lead_time),
        (_("Payment"), document.payment_terms),
        (_("Currency"), document.currency),
        (_("Exchange rate"), rate),
    )
    return [(label, value) for label, value in pairs if value]


def notices(document: QuoteDocument) -> list[str]:
    """What the customer must not miss."""
    found = []
    for option in document.options:
        found += [
            f"{option.label_of(system)}: {system.sheet.standing}"
            for system in option.systems
            if system.sheet and not system.sheet.valid
        ]
        checks = option.site.checks if option.site else ()
        found += [f"{option.name}: {c.title}. {c.message}" for c in checks if c.level == "error"]
    if document.override_reason:
        found.append(_("Quoted without validation. Reason: %s") % document.override_reason)
    if document.zero_rate_reason:
        found.append(_("Zero rate of tax: %s") % document.zero_rate_reason)
    return found


def _labels(document: QuoteDocument) -> dict[str, str]:
    accept = [_("We accept this quote on its terms.")]
    if len(document.options) > 1:
        accept = [_("We accept the option marked below on the terms of this quote.")]
    if any(option.optional_rows for option in document.options):
        accept.append(_("We also order the optional lines that we have ticked."))
    return {
        "quote": _("Order confirmation") if document.acceptance else _("Quote"),
        "ship_to": _("Ship to"),
        "customer": _("Prepared for"),
        "comparison": _("Your options"),
        "alternatives": _("These are alternatives: choose one."),
        "changes": _("Changes since the last revision"),
        "number": _("No."),
        "description": _("Description"),
        "per_machine": _("Per machine"),
        "quantity": _("Qty"),
        "unit_price": _("Unit price"),
        "discount": _("Discount"),
        "tax": _("Tax"),
        "amount": _("Amount"),
        "optional": _("Optional lines"),
        "compliance": _("Compliance with your requirements"),
        "site": _("Site sheet"),
        "data_sheet": _("Data sheet"),
        "figures": _("Each machine"),
        "drawing": _("Slot layout"),
        "facilities": _("Power and heat"),
        "speed": _("Estimated speed"),
        "conditions": _("Conditions"),
        "terms": _("Terms"),
        "acceptance": _("Acceptance"),
        "accept": " ".join(accept),
        "name": _("Name"),
        "order_number": _("Order number"),
        "date": _("Date"),
        "signature": _("Signature"),
        "page": _("Page"),
    }


def _comparison(document: QuoteDocument) -> list[DisplayText]:
    """Rows with one cell for each option."""
    currency = document.currency
    rows: dict[tuple[str, str], list[str]] = {}

    def put(kind: str, label: str, index: int, text: str) -> None:
        rows.setdefault((kind, label), [NONE] * len(document.options))[index] = text

    one_system_each = all(len(option.systems) < 2 for option in document.options)
    for index, option in enumerate(document.options):
        for label, text in _highlights(option) if one_system_each else _systems(option):
            put("fact" if one_system_each else "system", label, index, text)
    # The rows from here on are for all the units.
    for index, option in enumerate(document.options):
        put("units", _("Units"), index, format_number(option.units))
        if option.circuits:
            put("fact", _("Circuits needed"), index, option.circuits)
    for index, option in enumerate(document.options):
        totals = option.totals
        if any(other.totals.discount for other in document.options):
            put("money", _("Subtotal"), index, format_money(totals.subtotal, currency))
            off = negative(totals.discount, currency) if totals.discount else NONE
            put("money", _("Discount"), index, off)
        put("money", _("Net"), index, format_money(totals.net, currency))
        for tax in totals.taxes:
            put("money", labels.tax_label(tax.tax), index, format_money(tax.amount, currency))
    for index, option in enumerate(document.options):
        put("total", _("Total"), index, total_text(option, currency))
    return [{"kind": kind, "label": label, "cells": cells} for (kind, label), cells in rows.items()]


def _highlights(option: DocumentOption) -> list[tuple[str, str]]:
    return [pair for system in option.systems if system.sheet for pair in system.sheet.highlights]


def _systems(option: DocumentOption) -> list[tuple[str, str]]:
    """With the figures that most often tell two options' like-named systems apart."""
    pairs = []
    for number, system in enumerate(option.systems, 1):
        lines = [labels.counted(system.units, system.name)]
        figures = dict(system.sheet.highlights if system.sheet else ())
        if gpus := figures.get(_("GPUs")):
            lines.append(_("each with %s") % gpus)
        if memory := figures.get(_("System memory")):
            lines.append(_("%s of memory") % memory)
        pairs.append((_("System %d") % number, "\n".join(lines)))
    return pairs
