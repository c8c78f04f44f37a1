from datetime import date
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from planner.common.fields import CurrencyField, DateField, MoneyField, NumberField


@pytest.mark.parametrize(
    "text", ["2027-01-31", "31/01/2027", "01/31/2027", "31.1.2027", "2027.01.31", "31 Jan 2027"]
)
def test_a_date_is_read_in_any_spelling_that_has_one_meaning(text):
    assert DateField().clean(text) == date(2027, 1, 31)


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        pytest.param(MoneyField(), "1,899", "1899.00", id="typed-in-english"),
        pytest.param(MoneyField(exact=True), "1,899", "1899", id="typed-and-exact"),
        pytest.param(MoneyField(), "0.125", "0.13", id="half-goes-up"),
        pytest.param(MoneyField(exact=True), "0.125", "0.125", id="not-rounded"),
        pytest.param(MoneyField(exact=True, in_file=True), "1.890", "1.890", id="point-in-a-file"),
        pytest.param(MoneyField(signed=True), "-€5", "-5.00", id="credit"),
        pytest.param(NumberField(places=8), "1.085", "1.085", id="exchange-rate"),
        pytest.param(NumberField(unit="%", high=100), "9,975 %", "9.975", id="settled-by-range"),
        pytest.param(NumberField(), "1200.0", "1200", id="no-exponent"),
    ],
)
def test_a_figure_is_read(field, text, expected):
    assert str(field.clean(text)) == expected


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        (MoneyField(in_file=True), "1,899", "could mean 1899 or 1.899"),
        (MoneyField(in_file=True), "1.899", "could mean 1899 or 1.899"),
        (MoneyField(exact=True, in_file=True), "1,899", "could mean 1899 or 1.899"),
        (MoneyField(exact=True), "0.123456789", "too many digits"),
        (MoneyField(), "-5", "cannot be negative"),
        (MoneyField(signed=True), "-1000000000000", "too large"),
        (NumberField(), "1,085", "could mean 1085 or 1.085"),
        (NumberField(places=2), "0.125", "more than 2 decimal places"),
        (NumberField(low=1, high=5), "5.01", "outside the range of 1 to 5"),
        (DateField(), "01/02/2027", "could be two dates"),
        (CurrencyField(), "euro", "not a currency code"),
    ],
)
def test_a_refusal_names_the_cause(field, text, cause):
    with pytest.raises(ValidationError, match=cause):
        field.clean(text)


def test_an_exact_amount_is_shown_so_that_it_reads_back():
    field = MoneyField(exact=True)
    assert field.clean(field.prepare_value(Decimal("1.899"))) == Decimal("1.899")


def test_a_currency_code_may_be_in_any_case():
    assert CurrencyField().clean(" eur ") == "EUR"
