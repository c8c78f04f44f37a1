"""Stock as price files write it: a count, or words in one of the common languages."""

import re
from functools import lru_cache

from catalog.imports.prices.cells import plain_number
from planner.common.text import without_accents

# What a cell says: a count, one of the two words below, or None if it is blank.
StockLevel = int | str | None
AVAILABLE, UNREADABLE_STOCK = "available", "unreadable"

COUNT = re.compile(
    r"(?:[>≥+~]?=?|ca\.?|approx\.?|over|more than|über|mehr als|plus de|más de)\s*"
    r"([0-9]{1,3}(?:[.,'’\s][0-9]{3}){1,2}|[0-9]{1,9})(?:[.,]0{1,2})?\s*(?:-\s*[0-9]{1,9}|\+)?\s*"
    r"(?:pcs?|pieces?|pièces?|units?|ea|stk|stück|st|stuks|uds?|pz|szt|ks)?\.?\s*"
    r"(?:in stock|available|left|auf lager|en stock|op voorraad)?",
    re.IGNORECASE,
)
NEGATIVE = re.compile(r"[-−][0-9]+(?:[.,]0+)?")
FEWER_THAN = re.compile(r"(?:[<≤]=?|less than|under)\s*(?:[2-9]|[1-9][0-9]+)", re.IGNORECASE)

# Without accents. A phrase may go on, as in "Sold out until May"; a word is the whole cell.
_NONE_WORDS = (
    "no|n|none|nil|false|out|nein|falsch|non|faux|nee|nao|nie|nej|nei|ei|ne|нет|无|無|なし"
)
_NONE_PHRASES = (
    "out of stock|outofstock|oos|sold ?out|no stock|not in stock|not available|unavailable"
    "|no longer available|back ?order(?:ed|s)?|pre ?order|on order|to order|special order"
    "|awaiting stock|coming soon|discontinued|end of life|eol|obsolete"
    "|ausverkauft|vergriffen|nicht (?:mehr )?(?:auf lager|lagernd|lieferbar|verfugbar|vorratig)"
    "|kein bestand|im zulauf|im ruckstand|bestellt|abgekundigt|eingestellt"
    "|rupture|epuisee?|indisponible|non disponible|hors stock|pas en stock|sur commande|fin de vie"
    "|agotad[oa]|sin (?:stock|existencias)|no disponible|fuera de stock|descatalogado|bajo pedido"
    "|esaurit[oa]|non disponibile|fuori produzione|in arrivo"
    "|uitverkocht|niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar)|geen voorraad"
    "|esgotado|indisponivel|nao disponivel|sem (?:stock|estoque)|fora de estoque"
    "|brak|niedostepn[ya]|wyprzedan[ey]|vyprodano|neni skladem|nedostupne"
    "|slut|slutsald|(?:ej|inte) i lager|udsolgt|utsolgt|ikke pa lager|loppu"
    "|нет в наличии|под заказ|缺货|无货|缺貨|在庫なし|在庫切れ|품절"
)
_SOME_WORDS = (
    "yes|y|true|ok|available|limited|low|high|medium|good|plenty|ja|j|wahr|oui|vrai|si|sim|tak|ano"
    "|(?:sofort )?(?:lieferbar|verfugbar)|disponible|disponibile|disponivel|leverbaar|beschikbaar"
    "|dostepn[ya]|да|есть|有"
)
_SOME_PHRASES = (
    "in ?stock|(?:low|limited) stock|available now|few left|auf lager|lagernd|vorratig|en stock"
    "|en existencia|op voorraad|em (?:stock|estoque)|na stanie|w magazynie|skladem|i lager|pa lager"
    "|varastossa|в наличии|有货|有貨|在庫あり"
)
NONE_LEFT = re.compile(rf"^(?:{_NONE_WORDS})$|\b(?:{_NONE_PHRASES})\b")
# "In stock soon" and "In stock from 3 May" do not say that there is any today.
SOME_LEFT = re.compile(rf"{_SOME_WORDS}|{_SOME_PHRASES}")
SOME_COUNTED = re.compile(rf"(?:{_SOME_PHRASES}) ([0-9]{{1,9}})")


def stock_of(cell: str) -> StockLevel:
    """`10+`, `>10` and `10-20` count as 10, and a backorder as none."""
    if not cell:
        return None
    if match := COUNT.fullmatch(plain_number(cell[:80])):
        count = int(re.sub("[^0-9]", "", match[1]))
        return AVAILABLE if count == 0 and re.match(r">(?!=)", cell) else count
    return _stock_in_words(cell[:80])


@lru_cache(maxsize=1024)
def _stock_in_words(cell: str) -> StockLevel:
    words = " ".join(re.findall(r"[^\W_]+", without_accents(cell.casefold())))
    if counted := SOME_COUNTED.fullmatch(words):
        return int(counted[1])
    # "In stock, more on order" is not out of stock.
    if NEGATIVE.fullmatch(cell) or (NONE_LEFT.search(words) and not re.match(_SOME_PHRASES, words)):
        return 0
    is_available = SOME_LEFT.fullmatch(words) or FEWER_THAN.fullmatch(cell)
    return AVAILABLE if is_available else UNREADABLE_STOCK


def stock_after(old: int | None, said: StockLevel) -> int | None:
    """None is an unknown count, which is not out of stock."""
    if said is None:
        return old
    if isinstance(said, int):
        return said
    # Words that are not known outdate a count, but are no sign that goods have come in.
    return 0 if said == UNREADABLE_STOCK and old == 0 else None
