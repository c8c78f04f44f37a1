"""Finding quotes and customers by the words in them."""

from datetime import date

from django.db.models import Exists, Q, QuerySet

from planner.common.text import search_words
from planner.quotes.models import Customer, Quote, QuoteStatus


def find_quotes(*, today: date, status: str = "", search: str = "") -> QuerySet[Quote]:
    """Newest first. Every word must be in the number, subject, an option's name or the customer."""
    quotes = Quote.objects.prefetch_related("customer").order_by("-pk")
    if status == QuoteStatus.EXPIRED:
        quotes = quotes.filter(state=QuoteStatus.ISSUED, valid_until__lt=today)
    elif status == QuoteStatus.ISSUED:
        quotes = quotes.filter(state=QuoteStatus.ISSUED, valid_until__gte=today)
    elif status:
        quotes = quotes.filter(state=status)
    for word in search_words(search):
        customers = Customer.objects.filter(search__contains=word)
        # The database works out EXISTS once, and skips the rest if no customer matches.
        theirs = Q(Exists(customers)) & Q(customer__in=customers)
        quotes = quotes.filter(Q(search__contains=word) | theirs)
    return quotes


def find_customers(search: str) -> QuerySet[Customer]:
    """By name, the archived last. Every word must be in the name, the contact or the email."""
    customers = Customer.objects.order_by("archived", "search", "pk")
    for word in search_words(search):
        customers = customers.filter(search__contains=word)
    return customers
