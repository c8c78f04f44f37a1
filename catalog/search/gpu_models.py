"""Finds the catalog's GPU models in people's words, such as "2x used 3090ti"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from catalog.models import Gpu
from catalog.search.words import VARIANTS, SearchToken, is_number, tokens_of, words_of
from catalog.services import state

MAX_SCANNED_LENGTH = 1000
_WORDS_BEFORE, _WORDS_AFTER = 3, 10

# Prices, and CPUs such as the A10-7700K.
_NOT_GPUS = re.compile(
    r"[$€£¥] ?[0-9][0-9.,]{0,12}"
    r"|\b[0-9][0-9.,]{0,12} ?(?:[$€£](?! ?[0-9])|(?:usd|eur|gbp)\b(?! ?[0-9]))"
    r"|\b(?:usd|eur|gbp|paid|price|cost|costs|budget):? [0-9][0-9.,]{0,12}|\bA[0-9]{1,2}-[0-9]{4}",
    re.IGNORECASE,
)
_RUN_TOGETHER = re.compile(r"(geforce|radeon|quadro|tesla|rtx|\b[0-9]{1,2}[x×])(?=[a-z])", re.I)
_REVISION = re.compile(r"\b(v[0-9]|gddr[0-9]x?)\b")
_LAPTOP = frozenset(words_of("laptop mobile notebook"))
_UNITS = frozenset(words_of("mhz mt mts mb rpm mm cl va dollars euro euros bucks"))
# Before a number, these make it a computer, a drive or a cooler; and a round one, a CPU or a speed.
_OTHER_PRODUCTS = frozenset(
    words_of("optiplex precision latitude inspiron corsair kingston crucial digital nf arctic")
)
_CPUS_AND_MEMORY = frozenset(words_of("ryzen epyc xeon threadripper core i ddr pc"))
# Cases and coolers have names such as H200 and A40.
_OTHER_HARDWARE = frozenset(words_of("tower itx atx cfm modular"))
# Workstation cards of every generation are called 4000, 5000 and 6000.
_GENERATIONS = frozenset({"ada", "blackwell", "pro", "sff"})
_DESIGNS = frozenset({"nvl", "q"})
# The catalog starts at 8 GB, so it has the RTX 2060 12GB but not the usual one.
_SMALL_GB = 12
_SAYS_NOTHING = frozenset(words_of("nvidia amd intel edition generation"))
_NOT_A_SUFFIX = frozenset(words_of("oc pcie sxm nvl ada max pro lhr"))
_NOT_ONE_CARD = frozenset(words_of("total ram ddr ssd nvme system combined"))


@dataclass(frozen=True)
class GpuModelName:
    slug: str
    vram_gb: int | None
    form: str
    code: str  # the number with the letters before it: 3090, a6000, mi50; or a name with no number
    suffix: tuple[str, ...]  # ti, super
    series: frozenset[str]  # the words before the code
    words: frozenset[str]  # all but the code and the suffix
    revision: str  # v2, gddr6x


@dataclass(frozen=True)
class _Mention:
    code: str
    suffix: tuple[str, ...]
    before: list[str]
    after: list[str]


def catalog_models() -> "GpuModelFinder":
    """For many look-ups in a row, each of which then needs no query."""
    return _models(state.current().token)


@lru_cache(maxsize=1)
def _models(token: str) -> "GpuModelFinder":
    rows = Gpu.objects.filter(model="").exclude(state="draft").exclude(origin="opendb")
    return GpuModelFinder(
        rows.order_by("slug").values_list("slug", "name", "vram_gb", "form", "generic")
    )


class GpuModelFinder:
    def __init__(self, rows: Iterable[tuple[str, str, int | None, str, bool]]) -> None:
        """Takes the id, name, memory, form and `generic` of each GPU that has no model."""
        read = [(_read_name(*row[:4]), row[4]) for row in rows]
        # A card that nobody has linked to its generic model is not a second model.
        generic = {(model.code, model.suffix) for model, is_generic in read if is_generic}
        self.by_code: dict[str, list[GpuModelName]] = defaultdict(list)
        for model, is_generic in read:
            if is_generic or (model.code, model.suffix) not in generic:
                self.by_code[model.code].append(model)
        self.series = {word for model, _ in read if " " not in model.code for word in model.series}
        self.unnumbered = [code for code in self.by_code if " " in code]

    def named(self, text: str, vram_gb: float | None = None) -> list[str]:
        """The ids of the models that the text names: several where it leaves size or form open."""
        tokens = tokens_of(_RUN_TOGETHER.sub(r"\1 ", _NOT_GPUS.sub(" ", text[:MAX_SCANNED_LENGTH])))
        words = [token.word for token in tokens]
        if _LAPTOP.intersection(words):
            return []
        found = []
        for mention in self._mentions(tokens, words):
            models = [model for model in self.by_code[mention.code] if _may_be(model, mention)]
            models = _of_size(models, mention, words, vram_gb)
            found += [model.slug for model in _best_described(models, mention)]
        return list(dict.fromkeys(found))

    def _mentions(self, tokens: list[SearchToken], words: list[str]) -> Iterator[_Mention]:
        places = [(*coded, at) for at in range(len(tokens)) if (coded := self._code_at(tokens, at))]
        limits = [start for _code, start, _at in places[1:]] + [len(words)]
        for (code, start, at), limit in zip(places, limits, strict=False):
            suffix = _suffix(tokens[at + 1 :])
            end = at + 1 + len(suffix)
            before = words[max(0, start - _WORDS_BEFORE) : start]
            yield _Mention(code, suffix, before, words[end : min(limit, end + _WORDS_AFTER)])

    def _code_at(self, tokens: list[SearchToken], at: int) -> tuple[str, int] | None:
        """The code that ends at this word, and where it starts."""
        word, attached = tokens[at]
        previous = tokens[at - 1].word if at else ""
        if not is_number(word):
            pair = " ".join(sorted((previous, word)))
            return (pair, at - 1) if pair in self.unnumbered else None
        # People call the RTX 6000 Ada "A6000 Ada".
        if previous == "a" and tokens[at + 1 : at + 2] and tokens[at + 1].word == "ada":
            return (word, at - 1) if word in self.by_code else None
        in_series = at > 1 and tokens[at - 2].word in self.series
        if previous + word in self.by_code and (attached or len(previous) > 1 or in_series):
            inside_a_word = at and tokens[at - 1].attached and not in_series
            return None if inside_a_word else (previous + word, at - 1 if previous else at)
        if attached and previous != "x" and previous not in self.series:
            return None
        return (word, at) if word in self.by_code else None


def _read_name(slug: str, name: str, vram_gb: int | None, form: str) -> GpuModelName:
    tokens = tokens_of(name)
    words = [token.word for token in tokens]
    at = next((at for at, word in enumerate(words) if is_number(word)), None)
    if at is None:
        named = [word for word in words if word not in _SAYS_NOTHING and not _size_in(word)]
        code = " ".join(sorted(named[-2:]))
        return GpuModelName(slug, vram_gb, form, code, (), frozenset(named), frozenset(), "")
    start = at - tokens[at].attached
    suffix = _suffix(tokens[at + 1 :])
    others = frozenset(words[:start] + words[at + 1 + len(suffix) :]) - _SAYS_NOTHING
    code = "".join(words[start : at + 1])
    revision = _REVISION.search(name.lower())
    series = frozenset(words[:start])
    return GpuModelName(
        slug, vram_gb, form, code, suffix, series, others, revision[0] if revision else ""
    )


def _suffix(following: list[SearchToken]) -> tuple[str, ...]:
    suffix: list[str] = []
    for at, (word, attached) in enumerate(following):
        rest = following[at + 1 : at + 3]
        counts = word == "x" and [token.attached for token in rest] in ([True], [True, False])
        memory_type = word == "d" and rest and rest[0].attached and is_number(rest[0].word)
        if counts or memory_type or word in _NOT_A_SUFFIX or not word.isalpha():
            break
        if not attached and word not in VARIANTS:
            break
        suffix.append(word)
    return tuple(suffix)


def _may_be(model: GpuModelName, mention: _Mention) -> bool:
    said = {*mention.before, *mention.after}
    if not _suffix_agrees(model, mention.suffix) or _UNITS.intersection(mention.after[:1]):
        return False
    if (said & _DESIGNS) - model.words or not _form_agrees(model, mention.after + mention.before):
        return False
    beside = {*mention.before[-1:], *mention.after[:1]}
    generations = (said - {"pro"} | beside) & _GENERATIONS
    is_round = is_number(model.code) and model.code.endswith("00")
    if is_round and generations - model.words:
        return False
    in_series = (model.series - _SAYS_NOTHING).intersection(mention.before[-2:]) - {"pro"}
    if in_series or " " in model.code:
        return True
    others = _OTHER_PRODUCTS | _CPUS_AND_MEMORY if is_round else _OTHER_PRODUCTS
    if others.intersection(mention.before[-2:]):
        return False
    if not is_number(model.code) and "nvidia" not in mention.before:
        return not _OTHER_HARDWARE & said
    # A round number on its own is more often a memory speed, a CPU or a price.
    return not is_round or bool(model.suffix or generations or model.series & beside)


def _suffix_agrees(model: GpuModelName, suffix: tuple[str, ...]) -> bool:
    """A closing S is a plural, or short for SUPER."""
    if suffix == ("s",):
        return model.suffix in ((), ("s",), ("super",))
    return suffix == model.suffix


def _form_agrees(model: GpuModelName, said: list[str]) -> bool:
    if "sxm" in said:
        following = said[said.index("sxm") + 1 :][:1]
        version = following[0] if following and following[0] in "23456" else ""
        return model.form.startswith(f"sxm{version}")
    if "hgx" in said or "dgx" in said:
        return model.form.startswith("sxm")
    if "oam" in said:
        return model.form == "oam"
    return model.form == "pcie" or "pcie" not in said


def _of_size(
    models: list[GpuModelName], mention: _Mention, words: list[str], vram_gb: float | None
) -> list[GpuModelName]:
    if vram_gb is not None:
        return [model for model in models if model.vram_gb in (vram_gb, None)]
    nearby = [*mention.after, "", *mention.before[-1:], ""]
    for word, following in pairwise(nearby):
        if (size := _size_in(word)) and following not in _NOT_ONE_CARD:
            if exact := [model for model in models if model.vram_gb in (size, None)]:
                return exact
            # "2x 3090 (48 GB)" gives the size of both.
            counts = [int(word) for word in words if is_number(word) and len(word) <= 2]
            return [m for m in models if any((m.vram_gb or 0) * n == size for n in counts)]
    if len(models) == 1 and any(0 < (_size_in(w) or 0) <= _SMALL_GB for w in models[0].words):
        return []
    return models


def _best_described(models: list[GpuModelName], mention: _Mention) -> list[GpuModelName]:
    if any(model.suffix == mention.suffix for model in models):
        models = [model for model in models if model.suffix == mention.suffix]
    said = {*mention.before, *mention.after}
    unsaid = {model.slug: (model.words - said).union(words_of(model.revision)) for model in models}
    said_count = {model.slug: _words_said(model, mention) for model in models}
    most = max(said_count.values(), default=0)
    models = [model for model in models if said_count[model.slug] == most]
    if not models:
        return []
    # "4000 Ada" is the plain card, not the 4000 SFF Ada, and "4090" is not the 4090 48GB.
    common = frozenset.intersection(*(unsaid[model.slug] for model in models))
    forms = {model.form for model in models}
    plain = [model for model in models if unsaid[model.slug] == common]
    return plain if plain and len(forms) == 1 else models


def _words_said(model: GpuModelName, mention: _Mention) -> int:
    """How many of its words are said. The pieces of a revision count only together."""
    words = {word for word in model.words if len(word) > 1 and word.isalpha()}
    said = words.intersection(mention.before + mention.after) - set(words_of(model.revision))
    return len(said) + bool(model.revision and model.revision in "".join(mention.after))


def _size_in(word: str) -> int | None:
    return int(word[:-2]) if word.endswith("gb") and is_number(word[:-2]) else None
