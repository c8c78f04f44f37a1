"""A change of the catalog's currency moves no price on a quote."""

from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps

from catalog.services.currency import change_currency
from planner.quotes.drafts import storage
from planner.quotes.models import Conversion, Service
from tests.catalog.factories import GpuFactory
from tests.clock import TODAY
from tests.quotes.support import (
    a_draft,
    an_issued,
    cards,
    editor,
    field,
    line,
    listed,
    option,
    revision_of,
    system_of,
)

pytestmark = pytest.mark.django_db


def change(old, new, rate):
    change_currency(old=old, new=new, rate=Decimal(rate))


@pytest.mark.parametrize(
    ("changes", "exchange_rate"),
    [
        pytest.param([("USD", "EUR", "0.5")], "2", id="even-rate"),
        # 1,234.57 becomes 444.45, which would come back as 1,234.58.
        pytest.param([("USD", "KWD", "0.36")], "2.77777778", id="rounding-would-move-it"),
        pytest.param([("USD", "JPY", "150")], "0.00666667", id="no-decimals"),
        pytest.param([("USD", "EUR", "0.5"), ("EUR", "GBP", "0.8")], "2.5", id="twice"),
    ],
)
def test_a_draft_keeps_its_total(desk, changes, exchange_rate):
    GpuFactory(slug="card", price="1234.57")
    draft = a_draft(cards())
    for each in changes:
        change(*each)
    page = editor(desk, draft)
    assert "Net $2,469.14" in page.text
    assert "catalog now" not in page.text
    assert page.values["exchange_rate"] == exchange_rate
    page.press(typed={"title": "Saved since"})
    assert "$2,987.66" in listed(desk)
    assert "Net $2,469.14" in page.press("undo").text


def test_a_draft_in_the_new_currency_keeps_its_own_rate_and_sees_the_catalogs(card, desk):
    draft = a_draft(cards(), currency="EUR", exchange_rate="0.9")
    change("USD", "EUR", "0.5")
    page = editor(desk, draft)
    assert "Net €14,400.00" in page.text
    assert "catalog now: €4,000.00" in page.text


def test_a_revision_has_the_prices_that_were_issued_before_the_change(card, desk):
    first = an_issued(cards())
    Service.objects.create(description="Assembly", price=Decimal(450))
    change("USD", "EUR", "0.5")
    assert "Total $19,360.00" in editor(desk, revision_of(first)).text
    assert Service.objects.get().price == 225


@pytest.mark.parametrize("opened", [False, True])
def test_a_price_in_the_build_is_converted_once_and_its_line_keeps_its_discount(card, desk, opened):
    draft = a_draft(option(build={"parts": [{"part": "card", "override": {"price": "1000"}}]}))
    page = editor(desk, draft).press(typed={field(draft, "discount", line=0): "10%"})
    if opened:
        page.press(f"edit-build:{system_of(draft).id}")
    change("USD", "EUR", "0.5")
    page = editor(desk, draft)
    assert "Net $900.00" in page.text
    assert "Net $900.00" in page.press("reprice").text


def test_a_cost_typed_in_the_old_currency_stays_known(card, desk):
    draft = a_draft(option(line("100", cost="80")))
    typed = {"currency": "GBP", "exchange_rate": "0.75", field(draft, "price", line=0): "90"}
    editor(desk, draft).press(typed=typed)
    change("USD", "EUR", "0.5")
    assert "Cost £60.00 Margin £30.00" in editor(desk, draft).text


def test_a_draft_that_was_read_before_the_change_is_not_saved_after_it(card):
    draft = a_draft(cards())
    content = storage.current_draft(draft)
    change("USD", "EUR", "0.5")
    with pytest.raises(storage.StaleDraft):
        storage.save_draft(quote=draft, draft=content, today=TODAY)


def test_a_price_in_the_build_is_kept_when_the_catalog_has_no_prices(desk):
    GpuFactory(slug="card", price=None)
    draft = a_draft(option(build={"parts": [{"part": "card", "override": {"price": "1000"}}]}))
    change("USD", "EUR", "0.5")
    page = editor(desk, draft)
    assert page.values["exchange_rate"] == "2"
    assert "Net $1,000.00" in page.text
    assert "Net $1,000.00" in page.press("reprice").text


def test_an_upgrade_finds_earlier_rates_in_the_catalogs_history(card, desk):
    change("USD", "EUR", "0.8")
    change("EUR", "USD", "1.25")
    draft = a_draft(cards())
    change("USD", "EUR", "0.5")
    Conversion.objects.all().delete()

    import_module("planner.quotes.migrations.0005_conversions").read_from_history(apps, None)
    page = editor(desk, draft)
    assert page.values["exchange_rate"] == "2"
    assert "Net $16,000.00" in page.text
