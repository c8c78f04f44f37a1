"""How taxes, discounts and a quote's own name are written, wherever they appear."""

import re
from datetime import date

from babel.dates import format_date
from django.utils.translation import gettext as _

from planner.common.locales import current_locale, format_money, format_number
from planner.quotes.pricing.money import Discount, Tax
from planner.quotes.schema.document import DocumentOption, QuoteDocument


def tax_label(tax: Tax) -> str:
    return f"{tax.name or _('Tax')} {format_number(tax.rate, 4)}%"


def rates_label(taxes: tuple[Tax, ...]) -> str:
    return " + ".join(f"{format_number(tax.rate, 4)}%" for tax in taxes)


def taxes_label(taxes: tuple[Tax, ...]) -> str:
    return " + ".join(map(tax_label, taxes)) or _("no tax")


def discount_label(discount: Discount | None, currency: str) -> str:
    if not discount:
        return ""
    if discount.percent:
        return f"{format_number(discount.value, 3)}%"
    return format_money(discount.value, currency)


def option_discount_label(option: DocumentOption, currency: str) -> str:
    if not option.discount.percent:
        return _("Discount")
    percent, totals = discount_label(option.discount, currency), option.totals
    if totals.discountable == totals.subtotal:
        return _("Discount %s") % percent
    values = {"percent": percent, "base": format_money(totals.discountable, currency)}
    return _("Discount %(percent)s on %(base)s") % values


def counted(units: int, name: str) -> str:
    """Many builds are named like 4 × L40S server, and 3 × 4 × L40S would read as twelve."""
    starts_with_count = re.match(r"\d+\s*[×x]", name)
    return f"{format_number(units)} × {f'({name})' if starts_with_count else name}"


def total_label(fully_priced: bool) -> str:
    return _("Total") if fully_priced else _("Total, at least")


def date_label(day: date) -> str:
    return format_date(day, "long", locale=current_locale())


def reference(document: QuoteDocument) -> str:
    """The number with its revision. A draft says that it is one."""
    name = document.number or ""
    if document.revision > 1:
        name += ", " + _("revision %d") % document.revision
    if document.issued:
        return name
    return _("%s (draft)") % name if name else _("Draft")


def heading(document: QuoteDocument) -> str:
    if document.acceptance:
        return _("Order confirmation %s") % reference(document)
    return _("Quote %s") % reference(document) if document.number else _("Draft quote")
