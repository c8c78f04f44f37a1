"""Splits text into words, so that the ways in which people write one name come out alike."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

SHORT_FORMS = {
    "fe": "founders edition",
    "founder": "founders",
    "tr": "threadripper",
    "wd": "western digital",
    "ws": "workstation",
    "mobo": "motherboard",
    "mainboard": "motherboard",
    "matx": "micro atx",
    "microatx": "micro atx",
    "eatx": "e atx",
    "maxq": "max q",
    "tis": "ti super",
    "tisuper": "ti super",
    "bequiet": "be quiet",
    "lianli": "lian li",
    "gskill": "g skill",
}
# After a model number, each of these makes it another product.
VARIANTS = frozenset({"ti", "super", "d", "xt", "xtx", "gre"})

_UNITS = {"g": (1, "gb"), "t": (1000, "gb"), "w": (1, "w"), "k": (1000, "w")}
# A bare G is a size only after a small number: the 5600G is a CPU. " w/" is "with".
_WORD = re.compile(
    r"(?<![0-9])(?P<amount>[0-9]{1,2},[0-9]{3}|[0-9]{1,6}(?:[.,][0-9]{1,2})?)[ -]?"
    r"(?P<unit>gi?b|gigs?|ti?b|kw|(?:(?<! )w|w(?!/))(?!-[0-9])|watts?|(?<![0-9]{4})g)"
    r"(?![^\W_])"
    r"|[0-9]+|[^\W_0-9]+"
)
_QUANTITY = re.compile(r"([0-9]+)(?:gb|w)")
# The d of "d'occasion" is not that of the 4090 D.
_MARKS = re.compile("[\u0300-\u036f™®©]|['’](?=s\\b)|\\b[dD]['’](?=[a-z]{2})")
_SHORT_NUMBER = re.compile(r"[0-9]{1,3}(?![0-9])")


class SearchToken(NamedTuple):
    word: str
    attached: bool  # nothing stood between it and the word before


def words_of(text: str) -> list[str]:
    """`RTX4090 24G FE` gives rtx, 4090, 24gb, founders, edition. Sizes are in GB, power in W."""
    return [token.word for token in tokens_of(text)]


def tokens_of(text: str) -> list[SearchToken]:
    plain = _unaccented(text)
    tokens, end = [], -1
    for found in _WORD.finditer(plain):
        word, attached, end = found[0], found.start() == end, found.end()
        if found["unit"]:
            tokens.append(SearchToken(_quantity(found["amount"], found["unit"]), attached))
        # TR5 is a socket and WD20EZBX a part number.
        elif word in SHORT_FORMS and not _SHORT_NUMBER.match(plain, end):
            tokens += (SearchToken(full, False) for full in SHORT_FORMS[word].split())
        else:
            tokens.append(SearchToken(word, attached))
    return tokens


def number_in_size(word: str) -> str | None:
    """The number in a size or a power, such as `24gb`."""
    found = _QUANTITY.fullmatch(word)
    return found[1] if found else None


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _unaccented(text: str) -> str:
    if text.isascii() and "'" not in text:
        return text.lower()
    # Marks go first as well, because ™ would decompose into letters.
    decomposed = unicodedata.normalize("NFKD", _MARKS.sub("", text.replace("×", "x")))
    return _MARKS.sub("", decomposed).casefold()


def _quantity(amount: str, unit: str) -> str:
    factor, symbol = _UNITS[unit[0]]
    thousands = len(amount.partition(",")[2]) == 3
    number = Decimal(amount.replace(",", "" if thousands else "."))
    return f"{round(number * factor)}{symbol}"
