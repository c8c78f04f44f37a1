import json

import pytest
from django.core.exceptions import ValidationError

from planner.quotes.models import Customer, Quote
from tests.clock import TODAY
from tests.quotes import outputs
from tests.quotes.support import a_file, line, option

pytestmark = pytest.mark.django_db
FILE = """\
customer: {name: Example Lab}
currency: EUR
exchange_rate: "0.9234"
tax: "21"
options:
  - name: Better
    build: trainer.yaml
    units: 3
    discount: 5%
    lines:
      - {description: Assembly, quantity: 1, unit_price: "450.00", discount: 10%, tax: "9"}
"""


@pytest.fixture
def path(card, tmp_path, monkeypatch):
    monkeypatch.setattr("planner.ops.prepare.prepare_site", lambda: None)
    (tmp_path / "trainer.yaml").write_text("parts: [{part: card, count: 2}]")
    (tmp_path / "quote.yaml").write_text(FILE)
    return tmp_path / "quote.yaml"


def test_a_draft_is_priced_and_nothing_is_stored(rigplan, path):
    status, out, _ = rigplan("quote", path, "--json")
    result = json.loads(out)
    (priced,) = result["options"]
    # 6 × 7,387.20 and 1,215.00, less 2,276.91 shared as 2,216.16 and 60.75.
    assert (status, result["number"], priced["name"]) == (0, None, "Better")
    assert (priced["net"], priced["total"]) == ("43261.29", "52207.65")
    assert [(t["rate"], t["amount"]) for t in priced["taxes"]] == [
        ("21", "8842.48"),
        ("9", "103.88"),
    ]
    assert "€52,207.65" in rigplan("quote", path)[1]
    assert not Quote.objects.exists()
    assert not Customer.objects.exists()


def test_issuing_stores_the_quote_and_writes_its_files(rigplan, path):
    files = [word for f in ("pdf", "xlsx", "csv") for word in (f"--{f}", path.with_suffix(f".{f}"))]
    status, out, err = rigplan("quote", path, "--issue", "--json", *files)
    assert (status, json.loads(out)["number"]) == (1, None)
    assert "needs an override" in err
    assert not Quote.objects.exists()

    status, out, _ = rigplan("quote", path, "--issue", "--json", "--override", "Spares", *files)
    assert (status, json.loads(out)["number"]) == (0, f"Q-{TODAY.year}-0001")
    for format in ("pdf", "xlsx", "csv"):
        written = path.with_suffix(f".{format}").read_bytes()
        assert written == outputs.download(Quote.objects.get(), format)


def test_an_output_that_cannot_be_written_burns_no_number(rigplan, path):
    for out in (path.parent / "missing" / "q.pdf", path.parent, path):
        status, _, err = rigplan("quote", path, "--issue", "--override", "Spares", "--pdf", out)
        assert (status, str(out) in err) == (2, True)
    assert not Quote.objects.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('exchange_rate: "0.9234"', "", "a quote in EUR needs an exchange rate"),
        ('"0.9234"', "0", "exchange_rate: 0 is outside the range"),
        ("EUR", "EURO", "currency: “EURO” is not a currency code"),
        ("EUR", "USD", "exchange_rate: the catalog is in USD too"),
        ("discount: 5%", "discount: 50000", "Better: The discount of €50,000.00 is more than"),
        ("units: 3", "units: 0", "options item 1, units: 0 is outside the range"),
        ("units", "unit", "unknown key “unit”. Nearest: units"),
        ('"450.00"', '"1,450"', "lines item 1, unit_price: “1,450” could mean 1450 or 1.45"),
        ('"450.00"', "[1]", "unit_price: “[1]” is not a number"),
        ('"9"', "yes", "tax: “True” is not a tax"),
        ("trainer", "missing", "missing.yaml: No such file"),
        ('tax: "21"', "valid_until: 01/02/2027", "valid_until: “01/02/2027” could be two dates"),
        ("{name: Example Lab}", "{email: a@example.org}", "customer: name is missing"),
        (FILE, "options: [null]", "options: a quote needs at least one option"),
        (FILE, "options: [{name: Bare}]", "options item 1: an option needs a build or lines"),
        ("trainer.yaml", "{parts: [cardd]}", "options item 1, build: parts item 1"),
        ('"450.00"', "$450", "unit_price: “$450” is not in EUR"),
        (FILE, "", "expected a mapping"),
    ],
)
def test_bad_input_names_the_file_place_and_cause(rigplan, path, old, new, message):
    path.write_text(FILE.replace(old, new))
    status, out, err = rigplan("quote", path, "--json")
    assert (status, out) == (2, "")
    assert err.startswith(str(path))
    assert message in err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"450.00"', '"450,00 €"'),
        ('"450.00"', "450"),
        ('"0.9234"', '"0,9234"'),
        ('"21"', "21 % VAT"),
        ('"21"', "[{name: VAT, rate: 21.0}]"),
        ("5%", "5,0 %"),
        ("unit_price", "Unit Price"),
        ("trainer.yaml", "{parts: [{part: card, count: 2}]}"),
        ("\n", "\r\n"),
    ],
)
def test_other_spellings_give_the_same_total(rigplan, path, old, new):
    path.write_bytes(FILE.replace(old, new).encode("utf-16"))
    assert json.loads(rigplan("quote", path, "--json")[1])["options"][0]["total"] == "52207.65"


def test_a_quote_given_as_values_never_opens_a_path(path):
    with pytest.raises(ValidationError, match="expected the build itself"):
        a_file(option(build=str(path.with_name("trainer.yaml"))))


def test_a_customer_on_file_lends_their_address():
    Customer.objects.create(name="Café Lab", address="Main Street 1")
    file = a_file(option(line("1")), customer="Cafe\u0301 Lab")
    assert file.document.customer.address == "Main Street 1"


def test_more_than_the_stated_limits_is_refused():
    with pytest.raises(ValidationError, match="options: holds more than 8"):
        a_file(*[option(line("1"))] * 9)
    with pytest.raises(ValidationError, match="lines: holds more than 250"):
        a_file(option(*[line("1")] * 251))
