"""What waits for sales: requests, answers that nobody has opened, and mail that did not go."""

from collections.abc import Callable
from functools import cache, cached_property

from django.http import HttpRequest

from planner.accounts.roles import is_sales
from planner.quotes.mail.outbox import failed_mail
from planner.quotes.models import Quote, QuoteRequest

ANSWERS_LISTED = 50


class News:
    @cached_property
    def requests(self) -> int:
        return QuoteRequest.objects.filter(quote=None, dismissed=False).count()

    @cached_property
    def failed_mails(self) -> int:
        return failed_mail().count()

    @cached_property
    def answers(self) -> list[Quote]:
        return list(Quote.objects.filter(answer_is_new=True).order_by("pk")[:ANSWERS_LISTED])

    @property
    def count(self) -> int:
        return self.requests + self.failed_mails + len(self.answers)


def navigation(request: HttpRequest) -> dict[str, Callable[[], News | None]]:
    """Only sales have news, and nothing is looked up until a page shows it."""
    user = getattr(request, "user", None)
    return {"quote_news": cache(lambda: News() if user and is_sales(user) else None)}
