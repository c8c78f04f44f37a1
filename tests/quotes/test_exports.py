import html
import io
import itertools
import re
import subprocess
import zipfile
from decimal import Decimal

import openpyxl
import pypdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from planner.quotes.exports.fonts import missing_characters
from planner.quotes.exports.pdf import quote_pdf
from planner.quotes.issuing.review import all_warnings
from planner.quotes.models import Company, Font
from tests.programs import find_program
from tests.quotes import outputs
from tests.quotes.support import Tab, a_file, an_issued, line, option
from tests.quotes.tiny_font import font_with

pytestmark = pytest.mark.django_db
LETTERS = "Łódź Šiaulių São ≥ € ₹ ₦ Ωμέγα Привет"
WORD = re.compile(r'<word xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*?)</word>')


def pdf_of(*options, **more):
    return quote_pdf(a_file(*options, **more).document)


def poppler(program, pdf, *words):
    command = [find_program(program), *words, "-", *["-"] * (program == "pdftotext")]
    return subprocess.run(command, input=pdf, capture_output=True, check=True, timeout=120).stdout


def upload(client, url, **data):
    return Tab(client, url).press(typed=data)


def test_latin_greek_and_cyrillic_are_real_text_in_embedded_fonts():
    file = a_file(option(line("10", description=LETTERS)), customer=LETTERS, title=LETTERS)
    assert not [warning for warning in all_warnings(file) if "font" in warning]
    pdf = quote_pdf(file.document)
    assert " ".join(poppler("pdftotext", pdf).decode().split()).count(LETTERS) == 3
    for font in pypdf.PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/Font"].values():
        descriptor = font.get_object()["/DescendantFonts"][0]["/FontDescriptor"]
        assert {"/FontFile2", "/FontFile3"} & descriptor.keys()


def test_missing_characters_are_named_until_a_font_is_uploaded(client, administrator):
    def page_image():
        pdf = pdf_of(option(line("10")), title=f"{LETTERS} 北京")
        return pdf, Image.open(io.BytesIO(poppler("pdftoppm", pdf, "-r", "100", "-gray")))

    def solid_pixels(image):
        return image.reduce(8).histogram()[:60]

    file = a_file(option(line("10")), title=f"{LETTERS} 北京")
    assert [w for w in all_warnings(file) if "boxes for them: 北 京." in w]
    assert sum(solid_pixels(page_image()[1])) == 0

    client.force_login(administrator)
    upload(
        client,
        reverse("admin:quotes_font_add"),
        file=SimpleUploadedFile("a.ttf", font_with("京北")),
    )
    assert Font.objects.get().name == "Squares"
    assert missing_characters(f"{LETTERS} 北京 上") == ["上"]
    pdf, image = page_image()
    assert "北京" in poppler("pdftotext", pdf).decode()
    assert sum(solid_pixels(image)) > 0


@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("letter", 612)])
@pytest.mark.parametrize("count", [1, 15, 80])
def test_long_quotes_break_cleanly(count, paper, width):
    lines = [line("10.00", description=f"Row{n:02d}") for n in range(count)]
    lines[count // 2]["description"] += " lorem" * 999
    lines[-1]["part_number"] = "X7" * 40
    pdf = pdf_of(option(*lines), paper=paper)
    pages = html.unescape(poppler("pdftotext", pdf, "-bbox").decode()).split("<page ")[1:]
    assert pages[0].startswith(f'width="{width}')
    texts = []
    for page in pages:
        words = [(*map(float, found[:4]), found[4]) for found in WORD.findall(page)]
        assert all(50 < left < right < width - 50 for left, _, right, _, _ in words)
        # A word's box spans the font's whole height, so neighbouring lines may just touch.
        downwards = sorted(words, key=lambda word: word[3])
        for index, a in enumerate(downwards, 1):
            for b in itertools.takewhile(lambda b, a=a: b[3] - a[3] < 7, downwards[index:]):
                assert a[2] <= b[0] + 0.5 or b[2] <= a[0] + 0.5, (a, b)
        texts.append("".join(word[4] for word in words))
    assert re.findall(r"Row\d\d", "".join(texts)) == [f"Row{n:02d}" for n in range(count)]
    assert "".join(texts).count("lorem") == 999
    assert sum(text.count("X") for text in texts) == 40
    assert all("DESCRIPTION" in text for text in texts if "Row" in text or "lorem" in text)
    (last,) = (text for text in texts if "Total" in text)
    assert all(part in last for part in ("Net", f"${10 * count}.00", "Tax21%", "Acceptance"))
    assert f"Row{count - 1:02d}" in last or "lorem" in last


@pytest.mark.parametrize("terms", ["", "Payment in 30 days."])
def test_no_length_leaves_the_totals_or_the_signatures_alone(terms):
    for count in range(20, 34, 3):
        pdf = pdf_of(option(*[line("10.00")] * count), terms=terms)
        pages = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages]
        assert "Item" in pages[0]
        with_total = [page for page in pages if "Total" in page]
        assert with_total
        assert all("Item" in page for page in with_total)
        assert (terms or "Total") in pages[-1]


def test_part_numbers_stay_text_and_prices_are_numbers():
    quote = an_issued(option(line("12.10", part_number="0012345"), line("5", part_number="1E10")))
    sheet = openpyxl.load_workbook(io.BytesIO(outputs.download(quote, "xlsx"))).worksheets[1]
    assert [(sheet[c].value, sheet[c].data_type) for c in ("B5", "B6", "D5")] == [
        ("0012345", "s"),
        ("1E10", "s"),
        (12.1, "n"),
    ]
    rows = outputs.csv_rows(outputs.download(quote, "csv"))
    assert [row["part_number"] for row in rows[:2]] == ["0012345", "1E10"]
    outputs.assert_every_output_shows(quote, ("17.10", ["3.59"], "20.69"))


def test_text_never_runs_and_a_discount_stays_a_number():
    markup = '=2+2 #panic("x") $a$ *b* <i>c</i> @d \\'
    only = option(line("1000", description=markup), name="='[a]'!A1", discount="100.00")
    quote = an_issued(only, customer="=1+1")
    book = openpyxl.load_workbook(io.BytesIO(outputs.download(quote, "xlsx")))
    cells = {cell.value: cell.data_type for sheet in book for row in sheet for cell in row}
    assert (cells["=1+1"], cells[markup], cells[only["name"]], cells[-100]) == ("s", "s", "s", "n")
    rows = outputs.csv_rows(outputs.download(quote, "csv"))
    assert (rows[0]["customer"], rows[0]["description"]) == ("'=1+1", f"'{markup}")
    assert [Decimal(row["amount"]) for row in rows if row["kind"] == "discount"] == [-100]
    assert markup in outputs.pdf_text(outputs.download(quote, "pdf"))
    assert markup in outputs.customer_page(quote)
    outputs.assert_every_output_shows(quote, ("900.00", ["189.00"], "1089.00"))


def test_no_cost_or_margin_reaches_the_customer_even_in_metadata(desk):
    quote = an_issued(option(line("1000.00", cost="617.37")))
    assert "$382.63 (38.3%) on a cost of $617.37" in Tab(desk, quote.get_absolute_url()).text
    pdf = pypdf.PdfReader(io.BytesIO(outputs.download(quote, "pdf")))
    book = zipfile.ZipFile(io.BytesIO(outputs.download(quote, "xlsx")))
    texts = [
        desk.get(reverse("quotes:link", args=[quote.link_key])).text,
        str(quote.issue.document),
        outputs.download(quote, "csv").decode(),
        str([pdf.metadata, pdf.xmp_metadata.stream.get_data(), pdf.pages[0].extract_text()]),
        re.sub("<pageMargins.*?>", "", "".join(book.read(n).decode() for n in book.namelist())),
    ]
    for text in texts:
        assert re.search("1,?000", text)
        assert not re.search(r"617\.37|382\.63|38\.3%|\bcost\b|\bmargin\b", text, re.IGNORECASE)


def test_files_that_are_no_logo_or_font_are_refused(client, administrator):
    client.force_login(administrator)
    Image.new("RGB", (400, 400), "red").save(png := io.BytesIO(), "PNG")
    url = reverse("admin:quotes_company_change", args=[1])
    for content in (b"<svg/>", png.getvalue()[:200]):
        page = upload(client, url, name="Example", new_logo=SimpleUploadedFile("a.png", content))
        assert "This is not a PNG, JPEG, GIF or WebP image." in page.text
    page = upload(client, reverse("admin:quotes_font_add"), file=SimpleUploadedFile("a.ttf", b"no"))
    assert "not a TrueType or OpenType font" in page.text
    assert not Company.objects.exists()
    assert not Font.objects.exists()
