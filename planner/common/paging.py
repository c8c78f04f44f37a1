"""The page of a list that an address asks for. `pager.html` shows its links."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: Any, size: int) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))
