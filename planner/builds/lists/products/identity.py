"""The strict test of whether some words name this very product, and not one like it."""

import re
from collections import Counter
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from catalog.records.spellings import full_name
from catalog.search import words_of
from planner.builds.lists.products.names import Name, filler, name_of, understood
from planner.builds.lists.words.kinds import name_in
from planner.builds.lists.words.patterns import any_of, pattern, without_brackets
from planner.builds.lists.words.vocabulary import CHIPSET, GPU_MODEL
from planner.common.text import match_key


class Listing(NamedTuple):
    slug: str
    maker: str
    name: str
    mpn: str
    origin: str

    @property
    def full_name(self) -> str:
        return full_name(self.maker, self.name)


class Fit(IntEnum):
    NO = 0
    # The words leave out something that may make it a sister product, such as OC or WiFi.
    PERHAPS = 1
    # They leave out only words that go without saying, such as ROG.
    IN_SHORT = 2
    YES = 3
    BY_PART_NUMBER = 4


_OFTEN_LEFT_OUT = frozenset({"oc", "soc", "wifi", "pwm"})
# Every maker has a Turbo and a Gaming OC.
_ANY_MAKERS = frozenset(words_of("turbo gaming oc blower dual triple fan mini pro plus ultra"))
# Shops put "Gaming" into these lines' names, or leave it out.
_GAMING_LINES = frozenset({"strix", "astral", "tuf", "ftw", "trinity", "xlr", "trio"})
_VARIANT = any_of(
    r"ti|super|pro|plus|max|xl|evo|se|ii|iii|mini|lite|[gv]\d|rev\.? ?\w+|wifi|heatsink|chromax\S*"
)
# "P14 (max 1700 rpm)" is no P14 Max.
_A_LIMIT = pattern(r"[(,;] ?max\.? [^(),;]*")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_PART_NUMBER = re.compile(r"(?<![\w-])(?=[A-Z/.-]{0,20}\d)[A-Z\d][A-Z\d/.-]{10,40}(?![\w-])")
_AFTER_THE_NAME = pattern(r" (?:with|and) (?!heatsink).*")
_REGION = pattern(r"(?:/(?:am|eu)|-(?:na|eu|uk|ww)|wof|box)$")
_CPU_NUMBER = pattern(r"(?:epyc|xeon|silver|gold|platinum|ryzen \d|pro) (\d{4})(?!\d)")
_SHORTEST_PART_NUMBER = 8
_RADIATORS = frozenset({"120", "140", "240", "280", "360", "420"})


def readings_of(kind: str, text: str) -> list[Name]:
    """The ways to take the words as a name: whole, without remarks, without a part number."""
    texts = [_A_LIMIT.sub("", text)]
    if not any(_VARIANT.fullmatch(remark) for remark in _BRACKETED.findall(text)):
        name = name_in(re.sub(r"(?i)(?:with|w/) ?heatsink", "heatsink", without_brackets(text)))
        texts.append(name)
        if not name_of(kind, name).words:
            texts += _BRACKETED.findall(text)[:1]
        if kind not in ("cooler", "accessory", "server", "motherboard"):
            texts.append(_PART_NUMBER.sub(" ", name))
    whole = name_of(kind, text)
    names = (name_of(kind, words) for words in dict.fromkeys(texts))
    return [replace(n, quantities=whole.quantities, traits=whole.traits) for n in names if n.words]


@lru_cache(maxsize=256)
def part_numbers_in(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\s(),;\[\]]+", text)
    return tuple(word for word in words if _is_part_number(_number_key(word)))[:3]


def fit_of(kind: str, text: str, readings: list[Name], listing: Listing) -> Fit:
    number = _number_key(listing.mpn)
    is_only_a_number = _is_part_number(number) and number not in match_key(listing.name)
    if is_only_a_number and number in map(_number_key, part_numbers_in(text)):
        return Fit.NO if _names_another_cpu(kind, text, listing) else Fit.BY_PART_NUMBER
    if kind == "motherboard" and _is_part_number(number) and number == match_key(name_in(text)):
        # A board's part number is its name without the maker.
        return Fit.YES
    product = _product_name(kind, listing)
    return max((_fit(kind, said, product, listing) for said in readings), default=Fit.NO)


def revision_left_open(kind: str, text: str, listing: Listing) -> bool:
    traits = _product_name(kind, listing).traits.keys() - name_of(kind, text).traits.keys()
    return bool(traits & {"year", "atx"})


def _names_another_cpu(kind: str, text: str, listing: Listing) -> bool:
    """A quote's line may have kept the part number of the CPU that it had before."""
    models = _CPU_NUMBER.findall(text) if kind == "cpu" else []
    return bool(models) and not any(model in listing.name for model in models)


def _is_part_number(key: str) -> bool:
    return len(key) >= _SHORTEST_PART_NUMBER and sum(sign.isdigit() for sign in key) >= 3


def _number_key(number: str) -> str:
    return match_key(_REGION.sub("", number))


def _product_name(kind: str, listing: Listing) -> Name:
    name = listing.full_name
    traits = name_of(kind, name).traits
    if kind in ("server", "gpu", "other"):
        name = without_brackets(name)
    return replace(name_of(kind, _AFTER_THE_NAME.sub("", name)), traits=traits)


def _fit(kind: str, said: Name, product: Name, listing: Listing) -> Fit:
    if any(
        said.traits[t].isdisjoint(product.traits[t])
        for t in said.traits.keys() & product.traits.keys()
    ):
        return Fit.NO
    maker = words_of(listing.maker)
    names_maker = [word for word in said.words if _is_makers(word, maker)]
    spoken = [word for word in said.words if word not in names_maker]
    if names_maker:
        lead_in = said.words[: said.words.index(names_maker[0])]
        spoken = _less(spoken, [word for word in lead_in if _is_idle(word, product)])
    own = [word for word in product.words if word not in maker]
    if not _is_distinctive(kind, own, listing, has_maker=bool(names_maker)):
        return Fit.NO
    extra = [word for word in _less(spoken, own) if word not in product.quantities]
    missing = [word for word in _less(own, spoken) if word not in said.quantities]
    extra, missing = _without_slips(kind, extra, missing)
    if (
        kind == "motherboard"
        and not CHIPSET.search(listing.name)
        and CHIPSET.fullmatch("".join(extra))
    ):
        extra = []
    unsaid = set(missing) - understood(kind)
    if _GAMING_LINES.intersection(own):
        unsaid.discard("gaming")
        extra = [word for word in extra if word != "gaming"]
    if kind == "storage" and "sn" in own:
        # Each of WD's SN numbers comes in one colour.
        unsaid -= {"black", "blue", "red", "green"}
    if extra or unsaid - _OFTEN_LEFT_OUT:
        return Fit.NO
    is_another_edition = (
        kind == "gpu"
        and "white" in said.traits.get("colour", ())
        and "colour" not in product.traits
    )
    if unsaid or is_another_edition or not _says_size(kind, said, product, own):
        return Fit.PERHAPS
    return Fit.IN_SHORT if missing else Fit.YES


def _says_size(kind: str, said: Name, product: Name, own: list[str]) -> bool:
    """A product line comes in several wattages or lengths. A model number such as H150i has one."""
    sizes = product.quantities & _RADIATORS if kind == "cooler" else product.quantities
    is_model = any(word.isdigit() and len(word) > 2 for word in own)
    return not sizes or is_model or not sizes.isdisjoint({*said.quantities, *said.words})


def _is_distinctive(kind: str, own: list[str], listing: Listing, *, has_maker: bool) -> bool:
    """Whether the name says more than a class does. "Zotac RTX 3090" and "EVGA 1000 W" do not."""
    if kind == "cpu":
        return any(word.isdigit() for word in own)
    if kind == "memory" and not own:
        return has_maker and listing.origin != "opendb"
    shared = (GPU_MODEL if kind == "gpu" else CHIPSET).findall(listing.name)
    if kind in ("gpu", "motherboard"):
        own = _less(
            own, words_of(" ".join(shared)) + ["ti", "super", "xt", "xtx"] * (kind == "gpu")
        )
    telling = set(own) - understood(kind)
    if has_maker:
        return bool(telling) and (kind != "psu" or not all(map(str.isdigit, telling)))
    if kind in ("gpu", "motherboard"):
        return any(len(word) > 2 for word in telling - _ANY_MAKERS)
    return (
        len(telling) > 1 and any(map(str.isdigit, telling)) and not all(map(str.isdigit, telling))
    )


def _is_idle(word: str, product: Name) -> bool:
    """Before the maker's name come words for the kind, in any language, and adjectives."""
    return word.isalpha() and word not in product.words and not _VARIANT.fullmatch(word)


def _is_makers(word: str, maker: list[str]) -> bool:
    spellings = [*maker, "".join(maker)]
    return word in spellings or any(_is_slip(word, spelling, 5) for spelling in spellings)


def _less(words: list[str], others: list[str]) -> list[str]:
    left = Counter(others)
    kept = []
    for word in words:
        left[word] -= 1
        if left[word] < 0:
            kept.append(word)
    return kept


def _without_slips(kind: str, extra: list[str], missing: list[str]) -> tuple[list[str], list[str]]:
    """Forgives a space too few or too many, and a slip in a long word. Never one in a number."""
    if extra and "".join(extra) == "".join(missing) and "".join(extra).isalpha():
        return [], []
    known = [*missing, *filler(kind)]
    meant = {word: next((k for k in known if _is_slip(word, k, 6)), None) for word in extra}
    return [w for w in extra if not meant[w]], [w for w in missing if w not in meant.values()]


def _is_slip(word: str, meant: str, shortest: int) -> bool:
    if len(word) < shortest or not word.isalpha() or word[0] != meant[:1]:
        return False
    return OSA.distance(word, meant) <= (2 if len(word) > 8 else 1)
