"""The page of a list that an address asks for. `pager.html` shows its links."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: Any, size: int) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))


class UncountedPage(Page):
    uncounted = True


def uncounted_page_of(request: HttpRequest, rows: Any, size: int = 30) -> UncountedPage:
    """For a search of many rows, where counting the matches takes longer than finding a page.

    It reads one row beyond the page, which tells whether there is a next one.
    """
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    start = (number - 1) * size
    found = list(rows[start : start + size + 1])
    rows_so_far = Paginator(range(start + len(found)), size)
    return UncountedPage(found[:size], number, rows_so_far)
