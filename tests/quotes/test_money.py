import io
import random
import subprocess
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import openpyxl
import pytest
from django.core.exceptions import ValidationError

from planner.common.rounding import rounded
from planner.quotes.exports.xlsx import quote_xlsx
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Counter
from planner.quotes.pricing.options import with_chosen
from planner.quotes.schema.responses import PricedQuoteSchema
from tests.clock import TODAY
from tests.programs import find_program
from tests.quotes import outputs
from tests.quotes.cases import MONEY_CASES, THREE_TIERS, groups_of, in_fractions, random_option
from tests.quotes.support import (
    a_draft,
    a_file,
    an_issued,
    cards,
    editor,
    field,
    line,
    option,
)

pytestmark = pytest.mark.django_db


def totals_of(*options, **more):
    return [offer.totals for offer in a_file(*options, **more).document.options]


def exact(totals):
    return totals.net, [tax.amount for tax in totals.taxes], totals.total


def with_random_ticks(dice, typed, quoted, currency):
    """Some optional lines as they were typed, and the option with those in its total."""
    offered = [item for group in groups_of(typed) for item in group["lines"] if item["optional"]]
    pairs = [
        pair for pair in zip(offered, quoted.optional_rows, strict=True) if dice.random() < 0.6
    ]
    numbers = [row.number for _, row in pairs]
    return [item for item, _ in pairs], with_chosen(quoted, numbers, currency)


@pytest.mark.parametrize("case", MONEY_CASES)
def test_every_output_gives_the_worked_totals(case, card, desk):
    options, more, expected = MONEY_CASES[case]
    draft = a_draft(*options, **more)
    shown = outputs.in_text(editor(desk, draft).text, len(expected))
    assert shown == [outputs.figures(*figures) for figures in expected]
    quote = issue_quote(
        quote=draft, user=None, today=TODAY, confirm_prices=True, override_reason="Spare cards"
    )
    outputs.assert_every_output_shows(quote, *expected)


def test_shares_and_the_largest_discount():
    lines = line("9000.00"), line("1500.00", tax="9")
    (totals,) = totals_of(option(*lines, discount="1000.00"))
    assert [str(group.share) for group in totals.groups] == ["857.14", "142.86"]
    assert totals_of(option(*lines, discount="10500.00"))[0].total == 0
    with pytest.raises(ValidationError, match=r"\$10,500.01 is more than the \$10,500.00"):
        a_file(option(*lines, discount="10500.01"))


def test_prices_that_include_tax_are_refused_and_never_taken_as_net():
    with pytest.raises(ValidationError, match="unknown key “prices_include_tax”"):
        a_file(option(line("40000.00")), tax="23", prices_include_tax=True)


def test_without_a_rate_nothing_is_priced_at_par_or_issued(card, desk):
    with pytest.raises(ValidationError, match="EUR needs an exchange rate"):
        a_file(cards(), currency="EUR")
    draft = a_draft(cards())
    page = editor(desk, draft).press(typed={"currency": "eur"})
    assert "price on request" in page.text
    assert "16,000.00" not in page.text
    with pytest.raises(ValidationError, match="EUR needs an exchange rate"):
        issue_quote(quote=draft, user=None, today=TODAY, override_reason="Spare cards")
    assert not Counter.objects.exclude(last=0)


def test_no_output_holds_the_sum_of_the_options():
    quote = an_issued(*THREE_TIERS)
    book = openpyxl.load_workbook(io.BytesIO(outputs.download(quote, "xlsx")), data_only=True)
    texts = (
        outputs.customer_page(quote),
        outputs.pdf_text(outputs.download(quote, "pdf")),
        outputs.download(quote, "csv").decode(),
        str([list(sheet.values) for sheet in book]),
    )
    for text in (text.replace(",", "") for text in texts):
        assert "133629.38" in text
        assert "293639.78" not in text


@pytest.mark.parametrize(("currency", "places"), [("USD", 2), ("JPY", 0)])
def test_random_options_agree_with_exact_fractions(currency, places):
    dice = random.Random(places)
    for _ in range(25):
        options = [random_option(dice, places) for _ in range(8)]
        document = a_file(*options, currency=currency).document
        for typed, quoted in zip(options, document.options, strict=True):
            assert exact(quoted.totals) == in_fractions(typed, places)
            ticked, chosen = with_random_ticks(dice, typed, quoted, currency)
            assert exact(chosen.totals) == in_fractions(typed, places, ticked)
            for system, priced in zip(typed.get("systems", ()), quoted.systems, strict=False):
                each = [item for item in system["lines"] if not item["once"]]
                assert priced.net == in_fractions(system, places)[0]
                multiplied = in_fractions(system | {"lines": each}, places)[0]
                assert abs(Fraction(priced.unit_net) - multiplied / system["units"]) < 1e-12


def test_libreoffice_recalculates_every_workbook_to_the_same_totals(card, tmp_path):
    soffice, dice = find_program("soffice", "libreoffice"), random.Random(7)
    cases = {
        name: (a_file(*options, **more).document, expected)
        for name, (options, more, expected) in MONEY_CASES.items()
    }
    for currency, places, count in (("USD", 2, 2), ("JPY", 0, 1)):
        for n in range(count):
            options = [random_option(dice, places) for _ in range(8)]
            document = a_file(*options, currency=currency).document
            cases[f"{currency}{n}"] = document, [in_fractions(each, places) for each in options]
            pairs = zip(options, document.options, strict=True)
            ticks, chosen = zip(
                *(with_random_ticks(dice, *p, currency) for p in pairs), strict=True
            )
            expected = [in_fractions(o, places, t) for o, t in zip(options, ticks, strict=True)]
            cases[f"{currency}{n}-ticked"] = replace(document, options=chosen), expected
    for name, (document, _) in cases.items():
        content = quote_xlsx(document)
        # Saving through openpyxl keeps the formulas and drops their stored results.
        openpyxl.load_workbook(io.BytesIO(content)).save(tmp_path / f"{name}.xlsx")
    assert (
        openpyxl.load_workbook(tmp_path / "USD0.xlsx", data_only=True).worksheets[1]["G6"].value
        is None
    )
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "out"]
    subprocess.run([*command, *tmp_path.glob("*.xlsx")], check=True, timeout=600)
    for name, (_, expected) in cases.items():
        content = (tmp_path / "out" / f"{name}.xlsx").read_bytes()
        wanted = [outputs.figures(*o) for o in expected] if name in MONEY_CASES else expected
        assert outputs.in_workbook(content) == wanted, name
        summary = openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets[0]
        totals = next(row[1:] for row in summary.values if row[0] == "Total")
        assert [Decimal(str(t)) for t in totals if t is not None] == [o[2] for o in wanted]


@pytest.mark.parametrize(
    ("amount", "currency", "expected"),
    [
        ("0.005", "USD", "0.01"),
        ("-0.005", "USD", "-0.01"),
        ("-0.004", "USD", "0.00"),
        ("2.5", "JPY", "3"),
        ("1.2345", "KWD", "1.235"),
    ],
)
def test_halves_round_away_from_zero_to_the_smallest_unit(amount, currency, expected):
    assert str(rounded(Decimal(amount), currency)) == expected


def test_a_bare_rate_on_a_line_is_the_quotes_named_tax():
    (totals,) = totals_of(option(line("10.07"), line("50.14", tax="21.0%")), tax="VAT 21")
    assert [(t.tax.name, str(t.amount)) for t in totals.taxes] == [("VAT", "12.64")]


def test_a_credit_lowers_the_tax_but_cannot_make_the_option_negative():
    (totals,) = totals_of(option(line("1000.00"), line("-100.00"), discount="10%"))
    assert (totals.net, totals.total) == (Decimal("800.00"), Decimal("968.00"))
    with pytest.raises(ValidationError, match="credits come to more"):
        a_file(option(line("10.00"), line("-10.01")))


def test_one_system_price_hides_the_parts_prices_and_keeps_the_totals(card):
    quote = an_issued(cards(units=3, lines=[line("450.00")]), itemised=False)
    outputs.assert_every_output_shows(quote, ("49350.00", ["10363.50"], "59713.50"))
    rows = outputs.csv_rows(outputs.download(quote, "csv"))
    assert [(r["description"], r["quantity"], r["unit_price"]) for r in rows[:3]] == [
        ("System: Cards", "3", "16000.00"),
        ("Acme Card X", "6", ""),
        ("Item", "3", "450.00"),
    ]


def test_a_discount_beside_a_credit_says_what_it_comes_off():
    quote = an_issued(option(line("30000.00"), line("-4000.00"), discount="10%"))
    stated = "Subtotal $26,000.00 Discount 10% on $30,000.00 −$3,000.00"
    assert stated in outputs.customer_page(quote)
    assert stated in outputs.pdf_text(outputs.download(quote, "pdf"))


def test_a_credited_part_stays_outside_the_system_price(card, desk):
    draft = a_draft(cards(1, lines=[line("5000.00")], discount="10%"), itemised=False)
    editor(desk, draft).press(typed={field(draft, "price", line=0): "-1000"})
    quote = issue_quote(quote=draft, user=None, today=TODAY, override_reason="Trade-in")
    outputs.assert_every_output_shows(quote, ("3500.00", ["735.00"], "4235.00"))
    first = outputs.csv_rows(outputs.download(quote, "csv"))[0]
    assert (first["description"], first["amount"]) == ("Acme Card X", "-1000.00")


def test_a_total_that_lacks_a_price_is_null_in_json():
    (priced,) = PricedQuoteSchema.of(a_file(option(line("100"), line(None))).document).model_dump()[
        "options"
    ]
    assert (priced["net"], priced["total"], priced["total_at_least"]) == (None, None, "121.00")


def test_at_least_stays_true_under_a_discount_that_only_missing_prices_can_carry():
    # The second line may turn out to cost 2,550.00, which would leave nothing to pay.
    [totals] = totals_of(option(line("450"), line(None), discount="3000"))
    assert totals.total == 0
