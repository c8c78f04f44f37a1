"""Quotes read numbers and dates, and find text, as the rest of the site does."""

import io
import re
from datetime import date
from importlib import import_module

import openpyxl
import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from planner.quotes.models import Customer, Quote
from planner.quotes.schema.details import DETAIL_FIELDS
from tests.quotes import outputs
from tests.quotes.support import (
    a_draft,
    a_file,
    accept,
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


PASTED = "One\x0btwo\x0cthree\x1b\x85four"
AS_SPACES = "One two three  four"


def test_the_editor_takes_pasted_control_characters_as_spaces(desk):
    draft = a_draft(option(line("1")))
    names = [*DETAIL_FIELDS, field(draft, "name"), field(draft, "description", line=0)]
    page = editor(desk, draft).press(typed=dict.fromkeys([*names, "customer-name"], PASTED))
    assert {page.values[name] for name in names} == {AS_SPACES}
    assert Quote.objects.get().customer.name == AS_SPACES


def test_a_customers_answer_takes_pasted_control_characters_as_spaces():
    accept(an_issued(option(line("1"))), name=PASTED, note=PASTED)
    assert Quote.objects.values_list("answered_by", "answer_note").get() == (AS_SPACES, AS_SPACES)


@pytest.mark.parametrize(
    ("title", "cause"), [(PASTED, "holds a control character"), (["One"], "expected text")]
)
def test_a_file_is_refused_for_what_is_not_plain_text(title, cause):
    with pytest.raises(ValidationError, match=f"title: {cause}"):
        a_file(option(line("1")), title=title)


def test_a_file_finds_a_customer_whose_name_has_two_spaces():
    known = Customer.objects.create(name="Example  Lab")
    assert a_draft(option(line("1")), customer="Example  Lab").customer == known


@pytest.mark.parametrize(
    ("asked", "rows", "links"),
    [
        ("x", 30, ["next"]),
        ("2", 30, ["prev"]),
        pytest.param("3", 0, [], id="past-the-end"),
        pytest.param("9" * 30, 30, ["next"], id="absurd"),
    ],
)
def test_a_long_list_is_paged_without_being_counted(desk, asked, rows, links):
    Customer.objects.bulk_create(Customer(name=f"Lab {number}") for number in range(60))
    with CaptureQueriesContext(connection) as queries:
        page = desk.get(reverse("quotes:customers"), {"page": asked})
    assert page.text.count(">Lab ") == rows
    assert re.findall('rel="(prev|next)"', page.text) == links
    assert f"Page {asked} of" not in words_of(page)
    assert not any("COUNT(" in q["sql"] and "quotes_customer" in q["sql"] for q in queries)
