"""`{% load figures %}`: numbers and money in templates. What is not known never prints as zero."""

from decimal import Decimal

from django import template
from django.utils.translation import gettext as _

from planner.common.hidden_prices import prices_are_hidden
from planner.common.locales import format_money, format_number

register = template.Library()


@register.filter
def number(value: float | Decimal | None, places: int = 2) -> str:
    return _("unknown") if value is None else format_number(value, places)


@register.filter
def money(amount: Decimal | None, currency: str) -> str:
    return _("price on request") if amount is None else format_money(amount, currency)


@register.filter
def money_change(amount: Decimal | None, currency: str) -> str:
    """A difference, with its sign."""
    if amount is None or prices_are_hidden():
        return money(amount, currency)
    if not amount:
        return _("same price")
    return ("+" if amount > 0 else "−") + format_money(abs(amount), currency)
