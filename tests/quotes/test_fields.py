"""Quotes read numbers and dates, and find text, as the rest of the site does."""

import io
from datetime import date
from importlib import import_module

import openpyxl
import pytest
from django.apps import apps
from django.urls import reverse

from planner.quotes.models import Customer, Quote
from planner.quotes.schema.details import DETAIL_FIELDS
from tests.quotes import outputs
from tests.quotes.support import (
    a_draft,
    a_file,
    an_issued,
    editor,
    field,
    line,
    link_of,
    option,
    words_of,
)

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("language", "typed", "price"),
    [("en", "1,899", "1899"), ("de", "1.899", "1899"), ("en", "1.899,50", "1899.50")],
)
def test_a_typed_price_is_read_in_the_browsers_language(desk, language, typed, price):
    draft = a_draft(option(line("100")))
    page, name = editor(desk, draft, accept_language=language), field(draft, "price", line=0)
    assert page.press(typed={name: typed}).values[name] == price


def test_a_day_first_date_is_read_in_a_file_and_in_the_editor(desk):
    assert a_file(option(line("1")), valid_until="31/01/2027").valid_until == date(2027, 1, 31)
    page = editor(desk, a_draft(option(line("1")))).press(typed={"valid_until": "31/01/2027"})
    assert page.values["valid_until"] == "2027-01-31"


@pytest.mark.parametrize("page", ["quotes:customers", "quotes:index"])
def test_a_customer_is_found_without_typing_the_accent(desk, page):
    a_draft(option(line("1")), customer="Müller AG")
    a_draft(option(line("1")), customer="Miller Ltd")
    found = words_of(desk.get(reverse(page), {"q": "muller"}))
    assert ("Müller AG" in found, "Miller Ltd" in found) == (True, False)


def test_an_upgrade_makes_stored_rows_findable_without_accents(desk):
    a_draft(option(line("1")), customer="Müller AG", title="Büro")
    Customer.objects.update(search="müller ag")
    Quote.objects.update(search="büro")
    import_module("planner.quotes.migrations.0006_search_without_accents").drop_accents(apps, None)
    assert "Müller AG" in words_of(desk.get(reverse("quotes:index"), {"q": "muller buro"}))


def test_every_detail_goes_from_the_file_to_the_editor_and_the_customer(client, desk):
    texts = {name: f"Text {number}." for number, name in enumerate(DETAIL_FIELDS)}
    shown = editor(desk, a_draft(option(line("1")), **texts)).values
    assert {name: shown.get(name) for name in texts} == texts

    issued = an_issued(option(line("1")), tax="0", **texts)
    workbook = openpyxl.load_workbook(io.BytesIO(outputs.download(issued, "xlsx")))
    for output in (
        words_of(client.get(link_of(issued))),
        outputs.pdf_text(outputs.download(issued, "pdf")),
        str(list(workbook.worksheets[0].values)),
    ):
        assert [name for name, text in texts.items() if text not in output] == []
