"""Tells from a column's heading what its cells hold."""

from enum import Enum, auto

from planner.builds.lists.words.labels import folded, label_of
from planner.builds.lists.words.patterns import any_of


class ColumnType(Enum):
    NAME = auto()
    MAKER = auto()
    COUNT = auto()
    PRICE = auto()
    VRAM = auto()
    PART_NUMBER = auto()
    NOTES = auto()
    IGNORED = auto()
    UNKNOWN = auto()


# The first match wins, so "Unit price" is a price and "Part number" is not a name.
_HEADINGS = {
    ColumnType.PRICE: any_of(
        r"prices?|costs?|msrp|paid|usd|eur|gbp|subtotal|preis|\w+preis|prix|precio|preco|prezzo",
        r"цена|стоимость|价格|单价|总价|価格|가격|gia",
        r"^total$|line total|^each$|summe|gesamt|ext(?:ended)?",
    ),
    ColumnType.COUNT: any_of(
        r"qty|quantity|count|amount|^units$|pcs|^num$|anzahl|menge|stuck|qte|quantite|cantidad",
        r"quantidade|qtde?|quantita|aantal|ilosc|so luong|кол во|количество|数量|個数|수량|^sl$",
    ),
    ColumnType.VRAM: any_of(r"vram|显存|gpu memory"),
    ColumnType.PART_NUMBER: any_of(r"part (?:number|no)|mpn|p n|sku"),
    ColumnType.IGNORED: any_of(
        r"links?|url|source|vendor|shop|store|seller|supplier|retailer|where|date|^no$|^id$",
        r"^pos$|^slot$|^index$|^line$|tdp|watts|pcie|bus|链接",
    ),
    ColumnType.NOTES: any_of(
        r"notes?|comments?|remarks?|why|reason\w*|rationale|purpose|role|status|condition|usage",
        r"bemerkung|remarques?|notas?|примечание|备注|備考",
    ),
    ColumnType.MAKER: any_of(r"^(?:brand|maker|make|manufacturer|hersteller|marque|marca|品牌)$"),
    ColumnType.NAME: any_of(
        r"items?|parts?|components?|componentes?|models?|products?|description|names?|types?",
        r"category|group|spec\w*|details?|hardware|selection|choice|value|config\w*|device|card",
        r"komponente|bauteil|modell|produkt|artikel|bezeichnung|beschreibung|composants?|modele",
        r"produit|designation|modelo|producto|produto|especificac\w+|descri\w+|компонент|модель",
        r"наименование|配件|部件|组件|型号|名称|规格|配置|项目|パーツ|型番|製品名|부품|제품명",
    ),
}


def column_type_of(heading: str) -> ColumnType:
    words = folded(heading)
    if len(words.split()) > 4 or any(char.isdigit() for char in words):
        return ColumnType.UNKNOWN
    if heading.strip() == "#":
        return ColumnType.IGNORED
    found = (column for column, known in _HEADINGS.items() if known.search(words))
    column = next(found, ColumnType.UNKNOWN)
    if column is ColumnType.IGNORED and "/" in heading:
        # The cells under "Product / Link" are names that link to a shop.
        first = column_type_of(heading.partition("/")[0])
        return first if first in (ColumnType.NAME, ColumnType.MAKER) else column
    return column


def count_headings(cells: list[str]) -> int:
    """How many of the cells are column headings. Part labels such as "CPU" count too."""
    return sum(map(_is_heading, cells[:50]))


def _is_heading(cell: str) -> bool:
    return column_type_of(cell) is not ColumnType.UNKNOWN or label_of(cell) is not None
