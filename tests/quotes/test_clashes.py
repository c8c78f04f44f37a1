"""Nothing that someone else has stored is overwritten unless the user chooses it."""

from decimal import Decimal

import pytest

from planner.quotes.models import Quote, Service
from tests.quotes.support import a_draft, editor, field, line, option, options_of, system_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def draft():
    return a_draft(option(line("100"), units=1))


@pytest.fixture
def clash(draft, desk, colleague):
    """My page, after I typed 4 units over a colleague's 3."""
    units, mine = field(draft, "units"), editor(desk, draft)
    editor(colleague, draft).press(typed={units: "3"})
    assert "Someone else has changed this to “3”" in mine.press(typed={units: "4"}).text
    assert (system_of(draft).units, mine.values[units]) == (3, "4")
    return mine


def button(page, route):
    (name,) = (name for name in page.actions if name.startswith(route))
    return name


def test_editing_another_field_leaves_a_clash_open(draft, clash):
    assert "Someone else has changed this" in clash.press(typed={"title": "Mine"}).text
    assert (system_of(draft).units, Quote.objects.get().title) == (3, "Mine")


@pytest.mark.parametrize(("route", "units"), [("use-mine", 4), ("keep-theirs", 3)])
def test_the_user_settles_a_clash(draft, clash, route, units):
    assert "Someone else" not in clash.press(button(clash, route)).text
    assert system_of(draft).units == units
    assert clash.values[field(draft, "units")] == str(units)


def test_use_mine_overrules_only_the_value_that_was_shown(draft, clash, colleague):
    editor(colleague, draft).press(typed={field(draft, "units"): "5"})
    assert "changed this to “5”" in clash.press(button(clash, "use-mine")).text
    assert system_of(draft).units == 5


def test_correcting_a_typo_does_not_overwrite_a_value_that_was_never_shown(draft, desk, colleague):
    units, mine = field(draft, "units"), editor(desk, draft)
    editor(colleague, draft).press(typed={units: "3"})
    mine.press(typed={units: "4x"})
    assert "changed this to “3”" in mine.press(typed={units: "4"}).text
    assert system_of(draft).units == 3


@pytest.mark.parametrize(("price", "told"), [("400", True), ("450", False)])
def test_keeping_a_line_never_changes_a_kept_service(draft, desk, price, told):
    Service.objects.create(description="Assembly", price=Decimal(450), cost=Decimal(200))
    typed = {"line-description": "Assembly", "line-price": price, "line-remember": "on"}
    page = editor(desk, draft).press("add-line", typed)
    assert list(Service.objects.values_list("price", "cost")) == [(450, 200)]
    assert options_of(draft)[0].all_lines[-1].price == Decimal(price)
    assert ("already kept with other figures" in page.text) == told
