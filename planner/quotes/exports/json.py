"""The quote as the JSON of the command line and the API. Money is a decimal string."""

from dataclasses import asdict
from decimal import Decimal
from typing import Any

from planner.quotes.pricing.money import Discount
from planner.quotes.schema.document import DocumentLine, DocumentOption, QuoteDocument


def quote_json(document: QuoteDocument) -> dict[str, Any]:
    return {
        "number": document.number if document.issued else None,
        "revision": document.revision,
        "date": document.dated.isoformat(),
        "valid_until": document.valid_until.isoformat(),
        "title": document.title,
        "customer": asdict(document.customer),
        "currency": document.currency,
        "exchange_rate": decimal_text(document.exchange_rate),
        "zero_rate_reason": document.zero_rate_reason,
        "override_reason": document.override_reason,
        "changes": list(document.changes),
        "options": [_option(option) for option in document.options],
    }


def _option(option: DocumentOption) -> dict[str, Any]:
    totals = option.totals

    def known(amount: Decimal) -> str | None:
        return decimal_text(amount) if option.fully_priced else None

    return {
        "name": option.name,
        "units": option.units,
        "valid": option.system.valid if option.system else None,
        "circuits": (option.system.requirement or None) if option.system else None,
        "lines": [_line(row) for row in option.rows],
        "subtotal": known(totals.subtotal),
        "discount": known(totals.discount),
        "net": known(totals.net),
        "taxes": [
            {
                "rate": decimal_text(tax.tax.rate),
                "name": tax.tax.name,
                "base": known(tax.base),
                "amount": known(tax.amount),
            }
            for tax in totals.taxes
        ],
        "total": known(totals.total),
        "total_at_least": decimal_text(totals.total),
    }


def _line(row: DocumentLine) -> dict[str, Any]:
    return {
        "description": row.description,
        "part_number": row.mpn,
        "quantity": decimal_text(row.quantity.normalize()),
        "unit_price": decimal_text(row.unit_price),
        "discount": _discount(row.discount),
        "taxes": [decimal_text(tax.rate) for tax in row.taxes],
        "net": decimal_text(row.net),
        "included": row.included,
    }


def _discount(discount: Discount | None) -> str | None:
    return f"{discount.value:f}{'%' if discount.percent else ''}" if discount else None


def decimal_text(value: Decimal | None) -> str | None:
    return None if value is None else f"{value:f}"
