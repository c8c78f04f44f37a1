"""Files that are not UTF-8, on the command line and in the preview."""

from decimal import Decimal

import pytest

from catalog.imports.models import Offer, Supplier
from catalog.models import Part

POLISH = "mpn;description;price\nA1;Karta;10,00\nZ9;Płyta;20,00\n".encode("cp1250")
# Its letters are all in Windows-1252 too, as others.
TURKISH = "slug,kind,maker,name\nboard,motherboard,Acme,Ana kartı\n".encode("cp1254")


def test_a_windows_1250_price_file_keeps_its_letters(parts, site):
    parts("A1")
    assert "Detected: Windows-1250" in site.upload(POLISH)
    assert "Płyta" in site.page("?show=unmatched")


@pytest.mark.parametrize(("price", "currency"), [("£10.50", "GBP"), ("10,50 €", "EUR")])
def test_a_windows_1252_price_file_keeps_its_currency_sign(parts, load, price, currency):
    parts("A1")
    load(f"mpn;price\nA1;{price}\n".encode("cp1252"), "--rate", "2", "--keep-prices", "--apply")
    assert (Offer.objects.get().cost, Supplier.objects.get().currency) == (Decimal(21), currency)


def test_the_encoding_chosen_on_a_preview_is_kept_for_the_supplier(parts, site, supplier):
    parts("A1")
    site.upload("mpn;description;price\nA1;Kart;10,00\nZ9;Ana kartı;20,00\n".encode("cp1254"))
    columns = dict.fromkeys(("column-mpn", "column-cost", "column-description"), "*")
    assert "Ana kartı" in site.post("settings", section="layout", encoding="cp1254", **columns)
    site.apply()
    assert Supplier.objects.get().encoding == "cp1254"


def test_the_preview_of_parts_shows_the_encoding_and_takes_another(db, site):
    assert "Detected: Windows-1252" in site.upload(TURKISH, kind="parts")
    assert "Ana kartı" in site.post("encoding", encoding="cp1254")
    site.apply()
    assert Part.objects.get().name == "Ana kartı"


def test_the_command_names_the_encoding_and_takes_another(db, rigplan, write):
    file = write(TURKISH)
    assert "Read as Windows-1252" in rigplan("import-parts", file)[1]
    rigplan("import-parts", file, "--encoding", "windows-1254", "--apply")
    assert Part.objects.get().name == "Ana kartı"


def test_bytes_outside_the_named_encoding_are_warned_of(parts, load):
    parts("A1")
    assert "Line 3 is not all UTF-8" in load(POLISH, "--encoding", "utf-8")["warnings"][0]
