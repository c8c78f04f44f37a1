from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from planner.common.fields import MoneyField, QuantityField
from planner.common.money import parse_money
from planner.common.numbers import AmbiguousNumber
from planner.common.spreadsheet_text import plain_cell, safe_cell
from planner.common.units import parse_quantity


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("304 mm", "mm", "304"),
        ("12 in", "mm", "304.8"),
        ('10.5"', "mm", "266.7"),
        ("30,4cm", "mm", "304"),
        ("1,5 mm", "mm", "1.5"),
        ("1.6 kW", "W", "1600"),
        ("1 600 watts", "W", "1600"),
        ("1,5 TB", "GB", "1536"),
        ("24GiB", "GB", "24"),
        ("7.68 TB", "disk_GB", "7680"),
        ("4.8 TB/s", "GB_s", "4800"),
        ("61 mm", "slots", "3"),
        ("2-slot", "slots", "2"),
        ("4U", "U", "4"),
        (" 450 ", "W", "450"),
        (2.1, "slots", "2.1"),
    ],
)
def test_a_quantity_is_converted(text, unit, expected):
    assert parse_quantity(text, unit) == Decimal(expected)


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("450 kg", "W", "“kg” is not a unit of this field. Use W, kW"),
        ("80 cfm", "mm", "“cfm” is not a unit"),
        ("3 W", "", "plain number"),
        ("1e9", "W", "not a unit"),
        ("300-350 W", "W", "not a unit"),
        ("1,600 W", "W", "could mean 1600 or 1.6"),
        ("1.2.3", "mm", "not a number"),
        ("12 34", "mm", "not a number"),
        ("9" * 5000, "W", "not a number"),
        (float("nan"), "W", "not a number"),
        (True, "W", "not a number"),
        ([1], "W", "not a number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_quantity_says_why(text, unit, cause):
    with pytest.raises(ValidationError, match=cause):
        parse_quantity(text, unit)


@pytest.mark.parametrize(
    ("text", "watts"), [("1,600", 1600), ("1.600 W", 1600), ("1,600 kW", 1600)]
)
def test_the_range_settles_a_number_that_reads_two_ways(text, watts):
    assert QuantityField(unit="W", whole=True, low=5, high=5000).clean(text) == watts


def test_a_count_is_never_rounded():
    with pytest.raises(ValidationError, match="not a whole number"):
        QuantityField(whole=True).clean("2.5")


@pytest.mark.parametrize(
    ("text", "mark", "expected"),
    [
        ("1.899,90", ",", "1899.90"),
        ("1\u00a0899,90", ",", "1899.90"),
        ("1899,9 €", ",", "1899.90"),
        ("1.899", ",", "1899"),
        ("$1,899.90", None, "1899.90"),
        ("CHF 1'899.–", None, "1899"),
        ("12,34,567.50", None, "1234567.50"),
        ("0,899", None, "0.899"),
        ("-$100.00", None, "-100"),
        ("1299 zł", None, "1299"),
    ],
)
def test_money_is_read(text, mark, expected):
    assert parse_money(text, mark) == Decimal(expected)


@pytest.mark.parametrize(
    ("text", "mark"),
    [("18.99", ","), ("CALL", None), ("12 pcs", None), ("5%", None), ("1.5k", None), ("--5", None)],
)
def test_other_text_is_not_money(text, mark):
    with pytest.raises(ValidationError, match="not a number"):
        parse_money(text, mark)


@pytest.mark.parametrize("text", ["1,899", "1.899"])
def test_money_that_reads_two_ways_is_asked_about(text):
    with pytest.raises(AmbiguousNumber):
        parse_money(text)


@pytest.mark.parametrize(
    ("text", "currency", "accepted"),
    [
        ("$5", "USD", True),
        ("$5", "CAD", True),
        ("5 eur", "EUR", True),
        ("€5", "USD", False),
        ("$5", "EUR", False),
        ("$5", "CHF", False),
        ("5 zł", "USD", False),
        ("5 zł", "PLN", True),
        ("5 CAD", "USD", False),
    ],
)
def test_another_currency_is_refused(text, currency, accepted):
    if accepted:
        assert parse_money(text, currency=currency) == 5
    else:
        with pytest.raises(ValidationError, match=f"not in {currency}"):
            parse_money(text, currency=currency)


@given(
    cents=st.integers(0, 10**12),
    marks=st.sampled_from(
        [(",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", "."), ("", ",")]
    ),
    frame=st.sampled_from(["{}", "${}", "{} €", "EUR {}", " {}USD "]),
)
def test_any_usual_spelling_of_an_amount_reads_back(cents, marks, frame):
    group, point = marks
    text = f"{cents // 100:,}".replace(",", group) + f"{point}{cents % 100:02d}"
    assert parse_money(frame.format(text)) * 100 == cents


@given(tenths=st.integers(1, 9999), point=st.sampled_from(".,"))
def test_inches_convert_exactly(tenths, point):
    assert parse_quantity(f"{tenths // 10}{point}{tenths % 10} in", "mm") * 100 == tenths * 254


PIECES = [*"0199.,,-+− '\n\x00e$€²٣", "000", "9" * 17, "mm", "in", "kW", "TB", "USD", "slots"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=9).map("".join)
    | st.text()
    | st.floats()
    | st.integers()
)
def test_any_input_gives_a_value_in_range_or_a_message(value):
    fields = [QuantityField(unit=unit, low=0.5, high=5) for unit in ("mm", "W", "GB", "slots", "")]
    for field, low, high in [
        *((field, 0.5, 5) for field in fields),
        (MoneyField(in_file=True), 0, 10**12),
    ]:
        messages = []
        try:
            assert low <= (field.clean(value)) <= high
        except ValidationError as error:
            messages = error.messages
        assert all(len(message) < 250 and "\x00" not in message for message in messages)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_a_formula_stays_text(text):
    assert safe_cell(text) == "'" + text


@given(st.text(alphabet="'=-a \t", max_size=5))
def test_guarded_text_reads_back(text):
    assert plain_cell(safe_cell(text)) == text


@pytest.mark.parametrize(
    ("language", "own", "foreign"), [("en", "$40,000", "40.000"), ("de", "40.000 €", "40,000")]
)
def test_a_typed_amount_is_grouped_as_its_reader_groups(language, own, foreign):
    with translation.override(language):
        assert MoneyField().clean(own) == 40000
        assert MoneyField().clean("1.299,50") == Decimal("1299.50")
        with pytest.raises(ValidationError, match="could mean 40000 or 40"):
            MoneyField().clean(foreign)
