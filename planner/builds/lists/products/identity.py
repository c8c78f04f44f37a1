"""Tests whether some words name exactly this product, and not a similar one."""

import re
from collections import Counter
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from catalog.records.spellings import full_name
from catalog.search.words import words_of
from planner.builds.lists.products.names import (
    NormalisedName,
    filler_words,
    implied_words,
    normalised_name,
)
from planner.builds.lists.words.kinds import name_in
from planner.builds.lists.words.patterns import any_of, pattern, without_brackets
from planner.builds.lists.words.vocabulary import CHIPSET, GPU_MODEL
from planner.common.text import match_key


class ProductIdentity(NamedTuple):
    slug: str
    maker: str
    name: str
    mpn: str
    origin: str

    @property
    def full_name(self) -> str:
        return full_name(self.maker, self.name)


class NameMatch(IntEnum):
    NO = 0
    # The words leave out something that may make it another version, such as OC or WiFi.
    PERHAPS = 1
    # They leave out only words that go without saying, such as ROG.
    ABBREVIATED = 2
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


def name_variants(kind: str, text: str) -> list[NormalisedName]:
    """The names to try: all the words, without remarks, and without a part number."""
    texts = [_A_LIMIT.sub("", text)]
    if not any(_VARIANT.fullmatch(remark) for remark in _BRACKETED.findall(text)):
        name = name_in(re.sub(r"(?i)(?:with|w/) ?heatsink", "heatsink", without_brackets(text)))
        texts.append(name)
        if not normalised_name(kind, name).words:
            texts += _BRACKETED.findall(text)[:1]
        if kind not in ("cooler", "accessory", "server", "motherboard"):
            texts.append(_PART_NUMBER.sub(" ", name))
    whole = normalised_name(kind, text)
    names = (normalised_name(kind, words) for words in dict.fromkeys(texts))
    return [replace(n, quantities=whole.quantities, traits=whole.traits) for n in names if n.words]


@lru_cache(maxsize=256)
def part_numbers_in(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\s(),;\[\]]+", text)
    return tuple(word for word in words if _is_part_number(_number_key(word)))[:3]


def name_match(
    kind: str, text: str, variants: list[NormalisedName], candidate: ProductIdentity
) -> NameMatch:
    number = _number_key(candidate.mpn)
    is_only_a_number = _is_part_number(number) and number not in match_key(candidate.name)
    if is_only_a_number and number in map(_number_key, part_numbers_in(text)):
        is_other_cpu = _names_another_cpu(kind, text, candidate)
        return NameMatch.NO if is_other_cpu else NameMatch.BY_PART_NUMBER
    if kind == "motherboard" and _is_part_number(number) and number == match_key(name_in(text)):
        # A board's part number is its name without the maker.
        return NameMatch.YES
    product = _product_name(kind, candidate)
    matches = (_compare_names(kind, typed, product, candidate) for typed in variants)
    return max(matches, default=NameMatch.NO)


def revision_left_open(kind: str, text: str, candidate: ProductIdentity) -> bool:
    own, typed = _product_name(kind, candidate).traits, normalised_name(kind, text).traits
    return any(trait in own and trait not in typed for trait in ("year", "atx"))


def _names_another_cpu(kind: str, text: str, candidate: ProductIdentity) -> bool:
    """A quote's line may have kept the part number of the CPU that it had before."""
    models = _CPU_NUMBER.findall(text) if kind == "cpu" else []
    return bool(models) and not any(model in candidate.name for model in models)


def _is_part_number(key: str) -> bool:
    return len(key) >= _SHORTEST_PART_NUMBER and sum(char.isdigit() for char in key) >= 3


def _number_key(number: str) -> str:
    return match_key(_REGION.sub("", number))


def _product_name(kind: str, candidate: ProductIdentity) -> NormalisedName:
    name = candidate.full_name
    traits = normalised_name(kind, name).traits
    if kind in ("server", "gpu", "other"):
        name = without_brackets(name)
    return replace(normalised_name(kind, _AFTER_THE_NAME.sub("", name)), traits=traits)


def _compare_names(
    kind: str, typed: NormalisedName, product: NormalisedName, candidate: ProductIdentity
) -> NameMatch:
    shared_traits = typed.traits.keys() & product.traits.keys()
    if any(typed.traits[trait].isdisjoint(product.traits[trait]) for trait in shared_traits):
        return NameMatch.NO
    maker = words_of(candidate.maker)
    names_maker = [word for word in typed.words if _is_maker_word(word, maker)]
    typed_words = [word for word in typed.words if word not in names_maker]
    if names_maker:
        lead_in = typed.words[: typed.words.index(names_maker[0])]
        ignored = [word for word in lead_in if _is_lead_in(word, product)]
        typed_words = _without(typed_words, ignored)
    own = [word for word in product.words if word not in maker]
    if not _is_distinctive(kind, own, candidate, has_maker=bool(names_maker)):
        return NameMatch.NO
    extra = [word for word in _without(typed_words, own) if word not in product.quantities]
    missing = [word for word in _without(own, typed_words) if word not in typed.quantities]
    extra, missing = _without_typos(kind, extra, missing)
    lacks_chipset = kind == "motherboard" and not CHIPSET.search(candidate.name)
    if lacks_chipset and CHIPSET.fullmatch("".join(extra)):
        extra = []
    omitted = set(missing) - implied_words(kind)
    if _GAMING_LINES.intersection(own):
        omitted.discard("gaming")
        extra = [word for word in extra if word != "gaming"]
    if kind == "storage" and "sn" in own:
        # Each of WD's SN numbers comes in one colour.
        omitted -= {"black", "blue", "red", "green"}
    if extra or omitted - _OFTEN_LEFT_OUT:
        return NameMatch.NO
    is_white = "white" in typed.traits.get("colour", ())
    is_another_edition = kind == "gpu" and is_white and "colour" not in product.traits
    if omitted or is_another_edition or not _says_size(kind, typed, product, own):
        return NameMatch.PERHAPS
    return NameMatch.ABBREVIATED if missing else NameMatch.YES


def _says_size(kind: str, typed: NormalisedName, product: NormalisedName, own: list[str]) -> bool:
    """Whether the size is settled: the words give it, or a model number such as H150i does."""
    sizes = product.quantities & _RADIATORS if kind == "cooler" else product.quantities
    is_model = any(word.isdigit() and len(word) > 2 for word in own)
    return not sizes or is_model or not sizes.isdisjoint({*typed.quantities, *typed.words})


def _is_distinctive(
    kind: str, own: list[str], candidate: ProductIdentity, *, has_maker: bool
) -> bool:
    """Whether the name says more than a class does. "Zotac RTX 3090" and "EVGA 1000 W" do not."""
    if kind == "cpu":
        return any(word.isdigit() for word in own)
    if kind == "memory" and not own:
        return has_maker and candidate.origin != "opendb"
    shared = (GPU_MODEL if kind == "gpu" else CHIPSET).findall(candidate.name)
    if kind in ("gpu", "motherboard"):
        suffixes = ["ti", "super", "xt", "xtx"] if kind == "gpu" else []
        own = _without(own, words_of(" ".join(shared)) + suffixes)
    distinctive = set(own) - implied_words(kind)
    if has_maker:
        return bool(distinctive) and (kind != "psu" or not all(map(str.isdigit, distinctive)))
    if kind in ("gpu", "motherboard"):
        return any(len(word) > 2 for word in distinctive - _ANY_MAKERS)
    has_a_number = any(map(str.isdigit, distinctive))
    return has_a_number and not all(map(str.isdigit, distinctive))


def _is_lead_in(word: str, product: NormalisedName) -> bool:
    """Whether a word before the maker's name is only an adjective or a word for the kind."""
    return word.isalpha() and word not in product.words and not _VARIANT.fullmatch(word)


def _is_maker_word(word: str, maker: list[str]) -> bool:
    spellings = [*maker, "".join(maker)]
    return word in spellings or any(_is_typo(word, spelling, 5) for spelling in spellings)


def _without(words: list[str], others: list[str]) -> list[str]:
    left = Counter(others)
    kept = []
    for word in words:
        left[word] -= 1
        if left[word] < 0:
            kept.append(word)
    return kept


def _without_typos(kind: str, extra: list[str], missing: list[str]) -> tuple[list[str], list[str]]:
    """Forgives a missing or extra space, and a typo in a long word, but never one in a number."""
    if extra and "".join(extra) == "".join(missing) and "".join(extra).isalpha():
        return [], []
    known = [*missing, *filler_words(kind)]
    meant = {word: next((k for k in known if _is_typo(word, k, 6)), None) for word in extra}
    return [w for w in extra if not meant[w]], [w for w in missing if w not in meant.values()]


def _is_typo(word: str, meant: str, shortest: int) -> bool:
    if len(word) < shortest or not word.isalpha() or word[0] != meant[:1]:
        return False
    return OSA.distance(word, meant) <= (2 if len(word) > 8 else 1)
