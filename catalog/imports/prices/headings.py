"""The headings that distributors give their columns."""

import re
from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from catalog.imports.prices.cells import currencies_of
from planner.common.text import without_accents

ROLES = {
    "mpn": _("Maker’s part number"),
    "maker": _("Maker"),
    "sku": _("Supplier’s SKU"),
    "barcode": _("Barcode"),
    "description": _("Description"),
    "cost": _("Cost"),
    "stock": _("Stock"),
    "currency": _("Currency"),
    "promo_cost": _("Promotional cost"),
    "promo_ends": _("Promotion ends"),
    "promo_starts": _("Promotion starts"),
    "condition": _("Condition"),
    "min_quantity": _("Quantity that the cost needs"),
}
IDENTIFIERS = ("sku", "mpn", "barcode")

# Within a role, a heading in an earlier group wins over one in a later group.
_NAMES = {
    "mpn": (
        "mpn, manufacturer part, manufacturer pn, manufacturer sku, manufacturer code,"
        "manufacturer no, manufacturer item, vendor part, vpn, herstellernummer, hersteller no,"
        "manufacturer part code, manufacturer item no, manufacturer product code, vendor item no,"
        "vendor stock code,"
        "herstellerartikelnummer, hersteller art no, herst art no, herst no, hersteller art,"
        "reference fabricant, ref fabricant,"
        "ref constructeur, referencia fabricante, codice produttore, kod producenta",
        "part, pn, part code, teilenummer",
        "model, model no",
    ),
    "maker": (
        "manufacturer, manufacturer name, maker, hersteller, fabricant, fabricante, produttore,"
        "producent, fabrikant, constructeur",
        "brand, brand name, make, marke, marque, marca, merk",
        "vendor name, vendor",
    ),
    "sku": (
        "supplier sku, supplier part, supplier code, distributor sku, distributor part,ingram part",
        "sku, sku no, sku code",
        "item no, item code, article no, art no, product code, product id, stock code,"
        "artikelnummer, artikel no, artnr, reference",
    ),
    "barcode": (
        "barcode, gtin, ean upc, upc ean, ean, ean13, ean code, european article no",
        "upc, upc code",
    ),
    "description": (
        "description, product description, part description, item description, beschreibung,"
        "short description, artikelbezeichnung, bezeichnung, designation, descripcion,"
        "descrizione, omschrijving, stock description",
        "name, product name, item name, title, product, item",
    ),
    "cost": (
        "cost, unit cost, cost price, net cost, your cost, dealer cost, your price, dealer price,"
        "reseller price, customer price, trade price, wholesale price, buy price, purchase price,"
        "ek netto, netto ek, hek netto, your net price, reseller cost, prix dachat ht,"
        "dealer ex,"
        "ek, hek, ek preis, einkaufspreis, prix dachat, prix achat, inkoopprijs, coste, costo",
        "net price, price net, price ex vat, price excl vat, price excluding vat, nettopreis,"
        "preis netto, prix ht, prix net, cena netto, net, netto",
        "price, unit price, price each, preis, prix, precio, prezzo, prijs, cena, pris",
    ),
    "stock": (
        "total stock, stock total, qty in stock total, total qty in stock, total available,"
        "total qty available, total on hand, gesamtbestand",
        "stock, in stock, stock qty, stock level, on hand, qty on hand, qty available,"
        "available qty, qty in stock, inventory, bestand, lagerbestand, voorraad, existencias,"
        "stock available, available stock, stock on hand, soh, qoh, stock count, units in stock,"
        "inventory qty, lagermenge, verfugbare menge, stock disponible, quantite disponible,"
        "giacenza, estoque, stan magazynowy, lagersaldo, skladem",
        "free stock, qty avail, avail qty, total qty, qty, available, availability, avail,"
        "verfugbar, menge, quantite, cantidad",
        "stock status, verfugbarkeit, lieferstatus, disponibilite, disponibilidad, disponibilita,"
        "beschikbaarheid, dostepnosc",
    ),
    "currency": ("currency, currency code, wahrung, devise, moneda, valuta",),
    "promo_cost": (
        "promo cost, promo price, special price, special cost, aktionspreis, sonderpreis,"
        "prix promo, precio oferta, actieprijs",
    ),
    "promo_ends": (
        "promo ends, promo end, promo end date, promo until, promo expiry, promo expiration date,"
        "special ends, special end date, special until, special to date, special price end date,"
        "special price until, special price to date, aktionsende, aktion bis",
    ),
    "promo_starts": (
        "promo starts, promo start, promo start date, promo from, special start date,"
        "special from date, special price start date, special price from date, aktionsbeginn",
    ),
    "min_quantity": (
        "break qty, qty break, price break, price break qty, tier qty, from qty, qty from, min qty,"
        "qty min, staffel, staffelmenge, ab menge, menge ab, vanaf aantal",
        "moq, min order, min order qty, mindestmenge, mindestbestellmenge, mindestabnahme,"
        "quantite min, quantite minimale, qte min, cantidad minima, quantita minima, min afname",
    ),
    "condition": ("condition, item condition, product condition, zustand",),
    # Known, so that their row counts as a header, and never taken for the cost.
    "": ("msrp, rrp, srp, uvp, map, list price, retail price, price incl vat, category, weight",),
}
_SPELLINGS = {
    "mfr": "manufacturer",
    "mfg": "manufacturer",
    "manuf": "manufacturer",
    "manufacturers": "manufacturer",
    "makers": "manufacturer",
    "number": "no",
    "num": "no",
    "nr": "no",
    "quantity": "qty",
    "minimum": "min",
    "promotion": "promo",
    "promotional": "promo",
}
_KNOWN = {
    name.replace(" ", ""): (role, rank)
    for role, groups in _NAMES.items()
    for rank, group in enumerate(groups)
    for name in group.split(",")
}
_QUALIFIED_PRICE = re.compile(
    r"list|retail|msrp|rrp|srp|uvp|\bmap\b|inc|gross|brutto|ttc|old|prev|per (?:pack|box|\d\d)"
    # A quantity break, as in `Price (100+)`, `Price (10-49)` or `Preis (ab 10)`.
    r"|[(\[]\s*(?:[2-9]|[1-9]\d{1,2}|1[.,]?000)\s*(?:[-–+]|pcs|pieces|units|st)"
    r"|(?:\b(?:from|ab|qty|min|x)\.?|[>≥]=?)\s*(?:[2-9]|[1-9]\d{1,2}|1[.,]?000)\b"
)
_STOCK = re.compile(
    r"stock|\b(?:qty|quantit|avail|invent|on hand|soh\b|qoh\b|warehouse|whse)|bestand|lager"
    r"|verfugbar|lieferbar|voorraad|disponib|existencia|giacenz|estoque|magaz|sklad"
)
_NOT_A_COUNT = re.compile(
    r"\b(?:code|no|number|id|sku|desc\w*|name|type|date|eta|due|price|cost|min\w*|max\w*|pack"
    r"|box|carton|pallet|order|incoming)\b|datum|nummer"
)
_DISCOUNT = re.compile(
    r"(?:your |dealer )?(?:discount|disc\b|rabatt?|remise|sconto)", re.IGNORECASE
)
# The rank of a heading that says only "price".
PLAIN_PRICE = len(_NAMES["cost"]) - 1


@lru_cache(maxsize=4096)
def role_of(heading: str) -> tuple[str, int] | None:
    """What a heading stands for, and its rank among the headings for that."""
    if len(heading) > 60:
        return None
    plain = _plain(heading)
    if found := _look_up(plain):
        return found
    found = _look_up(re.sub(r"[(\[].*", "", plain))
    return ("", 0) if found and found[0] == "cost" and _QUALIFIED_PRICE.search(plain) else found


def is_about_stock(heading: str) -> bool:
    """Whether the column may hold stock, also under a heading that is not known."""
    if known := role_of(heading):
        return known[0] == "stock"
    words = _plain(heading[:100]).replace("_", " ")
    return bool(_STOCK.search(words)) and not _NOT_A_COUNT.search(words)


def _plain(heading: str) -> str:
    return without_accents(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def _look_up(plain: str) -> tuple[str, int] | None:
    words = [_SPELLINGS.get(word, word) for word in re.findall(r"[^\W_]+", plain)]
    if len(words) > 1 and currencies_of(words[-1]):
        words = words[: -2 if words[-2] == "in" else -1]
    key = "".join(words)
    return _KNOWN.get(key) or _KNOWN.get(re.sub("(?<=part)(no|number)$", "", key))


def count_headings(cells: list[str]) -> int:
    return len({cell for cell in cells if cell and role_of(cell.strip())})


def discount_among(headings: list[str]) -> str:
    return next(filter(_DISCOUNT.match, headings), "")
