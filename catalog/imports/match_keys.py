"""Spellings of makers, part numbers and names, reduced to what can be compared."""

import re
from functools import lru_cache

COMPANY_WORD = re.compile(
    "inc|incorporated|corp|corporation|co|company|ltd|limited|llc|gmbh|ag|bv|sa|plc|international|"
    "technology|technologies|computers?|electronics|group|design"
)
WORD = re.compile(r"[^\W\d_]+|\d+")


@lru_cache(maxsize=8192)
def maker_key(maker: str) -> str:
    """`Samsung Electronics Co., Ltd.` and `SAMSUNG` are one maker."""
    words = re.findall(r"[^\W_]+", maker.casefold())
    while len(words) > 1 and COMPANY_WORD.fullmatch(words[-1]):
        words.pop()
    return "".join(words)


def code_key(code: str) -> str:
    """Only case and spacing are ignored: `12.10` and `1210` are different parts."""
    return " ".join(code.upper().split())


def barcode_key(barcode: str) -> str:
    """A UPC and its EAN differ only by leading zeros. Empty for what is not a barcode."""
    digits = barcode.replace(" ", "").replace("-", "")
    is_barcode = 8 <= len(digits) <= 14 and digits.isdigit() and digits.strip("0")
    return digits.zfill(14) if is_barcode else ""


def word_set(name: str) -> frozenset[str]:
    """Letters and digits apart, so that `RTX4090` and `RTX 4090` agree."""
    return frozenset(WORD.findall(name.casefold()))
