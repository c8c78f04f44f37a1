"""The same prices, as people and their programs save them."""

import gzip
import random
from contextlib import suppress
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError

from catalog.imports import jobs, limits, results
from catalog.imports.models import ImportJob, Offer, Supplier
from tests.catalog.factories import GpuFactory
from tests.catalog.imports.files import ods, outcome, synnex_row, xlsx, zipped
from tests.clock import TODAY

RIGHT = [("changed", "a1", "1899.90"), ("changed", "b2", "20.00")]
PLAIN = "mpn,price\nA1,1899.90\nB2,20.00\n"
CELLS = [["mpn", "price"], ["A1", 1899.9], ["B2", 20]]
FILES = {
    "tabs": "mpn\tprice\nA1\t1899.90\nB2\t20\n",
    "pipes-padded": "mpn | price\nA1  | 1,899.90\nB2  | 20.00\n",
    "colons": "mpn:price\nA1:1899.90\nB2:20.00\n",
    "spaces": "mpn price\nA1 1899.90\nB2 20.00\n",
    "excel-hint": "sep=;\nmpn;price\nA1;1899,90\nB2;20\n",
    "old-mac": PLAIN.replace("\n", "\r"),
    "no-last-newline": PLAIN.strip(),
    "titles-and-notes": "Prices, March, net\n\nmpn;price\nGPUs\nA1;1899,90\n\n;\nB2;20\n# end\n",
    "header-repeated": "mpn,price\nA1,1899.90\nmpn,price\nB2,20.00\n",
    "trailing-separators": "mpn,price\nA1,1899.90,\nB2,20.00,\n",
    "quoted-lines": 'mpn,description,price\nA1,"two\nlines, 3.5""",1899.90\nB2,"x" ,"20.00"\n',
    "signs": 'Mfr. Part #,MSRP,Your Price (USD)\na1,9999,"$1,899.90"\nb2 ,99,20 USD\n',
    "cost-before-price": "Part Number,Price,Cost\nA1,2500,1899.90\nB2,30,20\n",
    "german-trade": "Art.-Nr.;Herst.-Art.-Nr.;EK netto;UVP brutto\n7;A1;1.899,90;9\n8;B2;20,-;9\n",
    "net-after-discount": "MPN,Price,Discount %,Net\nA1,3799.80,50,1899.90\nB2,40,50,20\n",
    "unknown-number-heading": "SKU,Their code,Price\n7,A1,1899.90\n8,B2,20\n",
    "a-word-that-is-a-currency": "PRICES IN ALL REGIONS\n" + PLAIN,
    "swiss": "mpn;price\nA1;1'899.90\nB2;20.-\n",
    "exponent-and-full-width": "mpn;price\nA1;1,8999E+03\nB2;２０．００\n",
    "kept-as-text": 'mpn,price\n="A1",1899.90\n\'B2,20.00\n',
    "no-header": "A1;5;1899,90\nB2;7;20,00\n",
    "utf-16-unmarked": PLAIN.encode("utf-16-le"),
    "utf-32": PLAIN.encode("utf-32"),
    "windows-1252": "Référence fabricant;Prix HT\nA1;1\u00a0899,90\nB2;20\n".encode("cp1252"),
    "gzip": gzip.compress(PLAIN.encode(), mtime=0),
    "zip-with-litter": zipped({"x/p.csv": PLAIN, "__MACOSX/._p.csv": "?", "README.txt": "Hi"}),
    "xlsx-offset-second-sheet": xlsx(CELLS, at=(3, 2), before=[("Cover", [["Welcome"]])]),
    "zip-with-a-nameless-member": zipped({"p.csv": PLAIN, "anon": ""}).replace(b"anon", bytes(4)),
    "xlsx-zipped": zipped({"prices.xlsx": xlsx(CELLS)}),
    "ods": ods(CELLS),
    "xls": (Path(__file__).parent / "prices.xls").read_bytes(),
}


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_every_form_gives_the_same_costs(parts, load, content):
    parts("A1", "B2")
    assert [row for row in outcome(load(content)) if row[1]] == RIGHT


def test_line_numbers_are_those_of_the_file(parts, load):
    parts("A1", "B2")
    for name, lines in (("quoted-lines", [2, 4]), ("xlsx-offset-second-sheet", [5, 6])):
        assert [row["line"] for row in load(FILES[name])["rows"]] == lines


def test_a_maker_in_another_alphabet(db, load):
    GpuFactory(slug="a1", maker="Электроника", mpn="A1")
    text = "maker;mpn;description;price\nЭлектроника;A1;Видеокарта для рабочей станции;10,00\n"
    assert outcome(load(text.encode("cp1251"))) == [("changed", "a1", "10.00")]


def test_the_encoding_is_judged_where_the_file_leaves_ascii(db, load):
    GpuFactory(slug="a1", maker="Müller", mpn="A1")
    text = "maker;mpn;price\n" + f"{'x' * 500};Z;1,00\n" * 300 + "Müller;A1;10,00\n"
    assert outcome(load(text.encode("cp1252")))[-1] == ("changed", "a1", "10.00")


def test_a_late_price_settles_the_decimal_mark(parts, load):
    parts("A1")
    text = "mpn;price\nA1;1.899\n" + "Z;5\n" * 300 + "Y;2,50\n"
    assert outcome(load(text))[0] == ("changed", "a1", "1899.00")


def test_the_last_file_settles_the_decimal_mark_unless_this_one_proves_another(parts, load):
    parts("A1")
    load("mpn;price\nA1;1.800,00\n", "--apply")
    assert outcome(load("mpn;price\nA1;1.899\n"))[0][2] == "1899.00"
    assert outcome(load("mpn;price\nA1;18.99\n"))[0] == ("rejected", "a1", None)
    assert outcome(load("mpn;price\nA1;1899.50\nX;1.50\nY;2.50\n"))[0][2] == "1899.50"


def test_a_number_cell_ignores_the_decimal_comma(parts, load):
    parts("A1")
    book = xlsx([["mpn", "price"], ["A1", 1.899]])
    assert outcome(load(book, "--decimal", "comma"))[0][2] == "1.90"


@pytest.mark.parametrize(
    "row", ["A1,1,899.00,", "A1,-5.00,1", "A1,1.2.3,1", "A1,5 kg,1", "A1,1.90E+03,1", "A1"]
)
def test_a_row_that_could_be_misread_is_rejected(parts, load, row):
    parts("A1")
    result = load(f"mpn,price,stock\nY,1.00,1\n{row}\nZ,2.00,1\n")
    assert outcome(result)[1] == ("rejected", "a1", None)


def test_other_sheets_of_prices_are_named_and_can_be_chosen(parts, load):
    parts("A1", "B2")
    book = xlsx(CELLS[:2], before=[("Fans", [CELLS[0], CELLS[2]])])
    result = load(book)
    assert outcome(result) == RIGHT[1:]
    assert result["warnings"][0] == "Only the sheet “Fans” was read, not: Prices."
    assert outcome(load(book, "--sheet", "Prices")) == RIGHT[:1]


def test_chosen_columns_are_remembered_by_heading(parts, load, refusal):
    parts("A1")
    assert "--column" in refusal("Artikel;Listenpreis;Unser Preis\nA1;20,00;10,00\n")
    options = ("--column", "mpn=Artikel", "--column", "cost=Unser Preis", "--apply")
    load("Artikel;Listenpreis;Unser Preis\nA1;20,00;10,00\n", *options)
    assert outcome(load("Unser Preis;Artikel\n11,00;A1\n")) == [("changed", "a1", "11.00")]
    assert "no column “Unser Preis”" in refusal("Artikel;price\nA1;11,00\n")


REFUSED = {
    "empty": (b"", "is empty"),
    "header-only": ("mpn,price\n", "no rows of prices"),
    "list-price-only": ("mpn,list price\nA1,10.00\n", "which column holds the cost"),
    "gross-price-only": ("mpn,Price (incl. VAT)\nA1,10.00\n", "which column holds the cost"),
    "two-prices": ("mpn,Price EUR,Price USD\nA1,1.00,2.00\n", "Say which"),
    "two-prices-no-header": ("A1,1.00,2.00\n", "which column holds the cost"),
    "no-identifier": ("description,price\nFan,10.00\n", "part number, SKU or barcode"),
    "pdf": (b"%PDF-1.7\n1 0 obj", "not a table"),
    "web-page": ("<html><table><tr><td>A1,1</td></tr></table>", "not a table"),
    "cut-zip": (zipped({"p.csv": PLAIN})[:60], "damaged"),
    "cut-gzip": (gzip.compress(PLAIN.encode())[:20], "damaged"),
    "cut-xls": (FILES["xls"][:700], "damaged"),
    "two-files": (zipped({"a.csv": PLAIN, "b.csv": PLAIN}), "several files (a.csv, b.csv)"),
    "endless-line": ("mpn,price\n" + "x" * 200_000, "line 2 is past the limit"),
    "stray-cell-aborts": (xlsx(CELLS, stray="ZZ100000"), "Delete stray cells"),
    "stray-cell": (xlsx(CELLS, stray="XFD1000000"), "Delete stray cells"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_file_and_the_cause_and_leaves_nothing(parts, refusal, content, cause):
    parts("A1")
    message = refusal(content)
    assert "prices.csv" in message
    assert cause in message
    assert not any(model.objects.exists() for model in (ImportJob, Supplier, Offer))


@pytest.mark.parametrize(
    ("limit", "at", "content", "cause"),
    [
        ("FILE_BYTES", len(PLAIN), PLAIN, "larger than the limit"),
        ("UNPACKED_BYTES", len(PLAIN), zipped({"p.csv": PLAIN}), "unpacks to more"),
        ("UNPACKED_BYTES", len(PLAIN), gzip.compress(PLAIN.encode()), "unpacks to more"),
        ("MAX_ROWS", 2, PLAIN, "limit of 1 rows"),
        ("MAX_ROWS", 2, xlsx(CELLS), "limit of 1 rows"),
        ("MAX_PREVIEW_ROWS", 2, PLAIN, "ours or rejected"),
    ],
    ids=["size", "zip", "gzip", "rows", "sheet-rows", "listed"],
)
def test_limits_hold_at_the_boundary(parts, load, refusal, monkeypatch, limit, at, content, cause):
    parts("A1", "B2")
    monkeypatch.setattr(limits, limit, at)
    assert outcome(load(content)) == RIGHT
    monkeypatch.setattr(limits, limit, at - 1)
    assert cause in refusal(content)


def mutated(content, chance):
    pieces = [b'"', b",", b";", b"\n", b"\r", b"\x00", b"\xff", b"~", b".", b"E+9", b"9" * 30, b"-"]
    pieces += ["€".encode(), "٣".encode(), b"\xff\xfe", b" ", b"NaN", b"=", b"\\", b"\x1b"]
    data = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        data[start : start + chance.choice([0, 0, 1, 3, 50])] = chance.choice([b"", *pieces])
    return bytes(data)


def test_fuzzed_files_give_rows_or_a_refusal(parts, write):
    runs = 120
    parts("A1", "B2")
    seeds = [text for name, text in FILES.items() if not name.startswith(("xls", "ods"))]
    seeds.append(synnex_row("A1", contract="78.00", msrp="99", cost="80.00", ends="20270131"))
    chance, read = random.Random(5), 0
    for _ in range(runs):
        seed = chance.choice(seeds)
        file = write(mutated(seed.encode() if isinstance(seed, str) else seed, chance))
        run = jobs.run_now(
            kind="prices", path=file, apply=True, today=TODAY, supplier=Supplier(name="Fuzz")
        )
        with suppress(ValidationError), run as job:
            rows = [row.model_dump() for row in results.price_rows(job)]
            assert len(rows) == job.found["total"]
            assert [row["line"] for row in rows] == sorted({row["line"] for row in rows})
            taken = {row["part"] for row in rows if row["status"] == "changed"}
            assert set(Offer.objects.values_list("part__slug", flat=True)) == taken
            read += 1
        Supplier.objects.all().delete()
    assert runs / 4 < read < runs
