"""Matches a card: first its GPU model, then its memory size, then one maker's product."""

from dataclasses import replace

from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.records.inheritance import SHARED
from catalog.search.words import words_of
from planner.builds.lists.facts import facts_in, valid_facts
from planner.builds.lists.facts.values import Facts
from planner.builds.lists.facts.vram import vram_in
from planner.builds.lists.line import ListLine
from planner.builds.lists.products import results
from planner.builds.lists.products.lookup import PartLookup, ProductMatches, common_facts
from planner.builds.lists.products.names import implied_words, normalised_name
from planner.builds.lists.words.kinds import name_in
from planner.builds.lists.words.patterns import SIZE, any_of, pattern
from planner.builds.lists.words.vocabulary import GPU_MODEL

_BANDWIDTH = pattern(r"\d[\d.,]{0,8} ?[gt]b(?:/s|ps)")
# EVGA's 02G-P4-2663-KR is no Tesla P4.
_PART_NUMBER = pattern(r"(?<!\S)\d+[a-z]?(?:-\w{1,8}){3}")
_OLDER_CARD_OF_THE_NAME = pattern(r"gtx titan|maxwell|kepler")
_OWN_COOLERS = any_of(r"asrock|asus|gigabyte|msi|sparkle|gunnir|maxsun")
# The catalog starts at 8 GB, so it may lack a smaller version of these models.
_MAY_HAVE_A_SMALLER_VERSION = pattern(r"(?:rtx|t)[ a]*\d{4} (?:8|12)gb")


def gpu_line(line: ListLine, words: str, details: str, catalog: PartLookup) -> ListLine:
    facts = facts_in("gpu", words)
    models = _models_in(words, None, facts, catalog)
    usual = [model["vram_gb"] for model in models if model["vram_gb"]]
    size, note = vram_in(words, line.count, usual)
    if size is None:
        # Other cells and lines speak of other things too, so they only choose among known sizes.
        size, note = vram_in(details, line.count, usual)
        if models and size not in usual:
            size, note = None, ""
    line = replace(line, note=note or line.note)
    if size and size not in usual:
        models = _models_in(words, size, facts, catalog) or models
    of_size = [model for model in models if size in (None, model["vram_gb"])]
    if size is None and len(models) == 1 and _MAY_HAVE_A_SMALLER_VERSION.search(models[0]["name"]):
        return results.with_suggestion(results.as_described(line, facts), ProductMatches(models))
    if models and not of_size:
        return _modified(line, models, {**facts, "vram_gb": size})
    facts = valid_facts("gpu", {**facts, "vram_gb": size})
    if len(of_size) == 1 and not of_size[0]["generic"]:
        return _of_one_design(line, words, of_size[0], facts, catalog)
    if not models:
        return results.from_matches(line, catalog.named("gpu", words, facts), facts)
    found = _cards(words, of_size, facts, catalog)
    if found.exact and (size or len(of_size) == 1):
        return results.as_exact(line, found.exact)
    if len(of_size) > 1:
        return results.as_choice(line, of_size, facts)
    line = _of_model(line, of_size[0], facts, named=_says_more(words, of_size))
    if len(found.products) > 1:
        note = _("%d cards fit. Until you choose, the model stands in.") % len(found.products)
        return replace(line, match="choose", candidates=found.slugs, note=note)
    return results.with_suggestion(line, found)


def _models_in(words: str, vram_gb: int | None, facts: Facts, catalog: PartLookup) -> list[Record]:
    """The GPU models that the words name, ignoring sizes and any second card in a remark."""
    name = name_in(words)
    if GPU_MODEL.search(name) and GPU_MODEL.search(words[len(name) :]):
        words = name
    words = SIZE.sub(" ", _BANDWIDTH.sub(" ", _PART_NUMBER.sub(" ", words)))
    return [
        model
        for model in catalog.records("gpu", catalog.gpu_models.named(words, vram_gb))
        if facts.get("chip_maker") in (None, model["chip_maker"])
        and (model["generic"] or not _OLDER_CARD_OF_THE_NAME.search(words))
    ]


def _says_more(words: str, models: list[Record]) -> bool:
    known = {*words_of(models[0]["name"]), *implied_words("gpu"), "s"}
    return not known.issuperset(normalised_name("gpu", words).words)


def _cards(words: str, models: list[Record], facts: Facts, catalog: PartLookup) -> ProductMatches:
    if not _says_more(words, models) or not models[0]["generic"]:
        return ProductMatches()
    model = models[0]["slug"] if len(models) == 1 else None
    return catalog.named("gpu", words, {**facts, "model": model})


def _of_one_design(
    line: ListLine, words: str, model: Record, facts: Facts, catalog: PartLookup
) -> ListLine:
    """A workstation card has one design, unless a card maker or a water block alters it."""
    if _OWN_COOLERS.search(words) or facts.get("cooling") == "water_block":
        shared = {name: value for name, value in common_facts([model]).items() if name in SHARED}
        found = catalog.named("gpu", words, {**facts, "model": model["slug"]})
        return results.from_matches(line, found, {**shared, **facts})
    return results.as_exact(line, model)


def _of_model(line: ListLine, model: Record, facts: Facts, *, named: bool) -> ListLine:
    override = {name: value for name, value in facts.items() if model.get(name) != value}
    if named:
        override = {"name": line.name, **override}
    item = {"part": model["slug"], "count": line.count}
    if override:
        item["override"] = override
    name = line.name if named else model["name"]
    return replace(line, match="stand-in", part=model["slug"], name=name, item=item)


def _modified(line: ListLine, models: list[Record], facts: Facts) -> ListLine:
    note = _("The catalog has no such model with %d GB. The stated size is used.")
    line, facts = replace(line, note=note % facts["vram_gb"]), valid_facts("gpu", facts)
    if len(models) == 1 and models[0]["generic"]:
        return _of_model(line, models[0], facts, named=True)
    shared = common_facts(models) if len(models) > 1 else {}
    return results.as_described(line, {**shared, **facts})
