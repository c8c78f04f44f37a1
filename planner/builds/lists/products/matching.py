"""Turns one part's words into a `ListLine`: its count, its facts, and its product if any."""

from dataclasses import replace

from django.utils.translation import gettext as _

from planner.builds.lists.facts import facts_in, valid_facts
from planner.builds.lists.facts.components import is_taken_as_m2
from planner.builds.lists.facts.memory import kit_gb, kits_in
from planner.builds.lists.facts.values import Facts
from planner.builds.lists.line import ListLine
from planner.builds.lists.products import results
from planner.builds.lists.products.gpus import gpu_line
from planner.builds.lists.products.lookup import PartLookup, ProductMatches
from planner.builds.lists.products.names import normalised_name
from planner.builds.lists.products.shown_names import shown_name
from planner.builds.lists.words.counts import split_count
from planner.builds.lists.words.kinds import kind_of, name_in
from planner.builds.lists.words.patterns import SIZE, pattern
from planner.builds.lists.words.vocabulary import SERVER_MODEL

# The kinds whose products are often listed by name alone.
_KNOWN_BY_NAME = ("case", "cooler", "motherboard", "psu", "storage", "accessory", "cpu", "server")
_KNOWN_BY_CODE = ("case", "cooler", "motherboard", "psu", "server")
_OR = pattern(r" (?:or|oder|ou|или|或) (?=(?-i:[A-Z])|\S*\d)")


def match_part(
    line: ListLine,
    part_type: str,
    words: str,
    catalog: PartLookup,
    *,
    quantity: int | None = None,
    details: str = "",
) -> ListLine:
    """`quantity` is from a column or a label, and `details` from the row's other cells."""
    kind = kind_of(part_type)
    if kind in ("memory", "storage") and _is_another_size(words, details):
        details = ""
    if kind == "memory":
        return _memory_line(replace(line, kind=kind), words, quantity, details, catalog)
    count, words = split_count(words)
    first, *others = _OR.split(name_in(words), maxsplit=3)
    if any(split_count(other)[0] not in (None, count or 1) for other in others):
        # One item cannot hold both of "2x RTX 3090 or 1x A6000".
        line = replace(line, note=_("The first of the alternatives was read."))
        words, others = first, []
    if kind == "server" and not any(map(str.isdigit, "".join(normalised_name(kind, words).words))):
        # A quote may have the model only in its column of part numbers.
        words = " ".join([words, *filter(SERVER_MODEL.match, details.split("; ")[:1])])
    name = shown_name(kind, words.partition(" | ")[0])
    line = replace(line, kind=kind, count=_count(quantity, count), name=name)
    if others:
        options = [_product_line(line, part_type, one, "", catalog) for one in (first, *others)]
        if choice := results.as_alternatives(line, options, catalog):
            return choice
    return _product_line(line, part_type, words, details, catalog)


def _product_line(
    line: ListLine, part_type: str, words: str, details: str, catalog: PartLookup
) -> ListLine:
    kind = kind_of(part_type)
    if kind == "gpu":
        return gpu_line(line, words, details, catalog)
    facts = facts_in(part_type, words)
    if kind in ("storage", "psu", "cooler"):
        facts = {**facts_in(part_type, f"{words}; {details}"), **facts}
    if kind == "psu" and "output_230v_w" in facts:
        words = f"{words}, {facts['output_230v_w']} W"
    if kind == "cpu" and line.count > 1:
        # It may be the cores of them all.
        facts.pop("cores", None)
    if kind == "storage" and is_taken_as_m2(words):
        line = replace(line, note=_("NVMe was taken to mean an M.2 drive."))
    found = _products(kind, words, details, facts, catalog)
    line = results.from_matches(line, found, facts)
    if not found.products and kind in _KNOWN_BY_CODE:
        return results.with_suggestion(line, catalog.with_code(kind, words))
    return line


def _is_another_size(words: str, details: str) -> bool:
    """Whether the row's next cell has another size, and so is an alternative to this part."""
    own, other = ({found[1] for found in SIZE.finditer(text)} for text in (words, details))
    return bool(own and other) and own.isdisjoint(other)


def _products(
    kind: str, words: str, details: str, facts: Facts, catalog: PartLookup
) -> ProductMatches:
    """Where the words give only a class, another cell of the row may name the product."""
    found = catalog.named(kind, words, facts)
    if found.products or any(word.isdigit() for word in normalised_name(kind, words).words):
        return found
    others = (catalog.named(kind, cell, facts) for cell in details.split("; ")[:3] if cell)
    return next((other for other in others if other.exact), found)


def kind_by_name(words: str, catalog: PartLookup) -> str:
    """The part type of the catalog product with this name, for words that show no kind."""
    words = split_count(words)[1]
    if not 1 < len(words.split()) < 12:
        return ""
    for kind in _KNOWN_BY_NAME:
        found = catalog.named(kind, words, {})
        if found.sure:
            purpose = found.products[0].get("purpose")
            return f"{kind}.{purpose}" if purpose else kind
    return ""


def _count(quantity: int | None, in_words: int | None) -> int:
    """A row of "2x RTX 3090" with a quantity of 1 or of 2 is two cards."""
    if quantity is None or (quantity == 1 and in_words):
        return in_words or 1
    return quantity or 1


def _memory_line(
    line: ListLine, words: str, quantity: int | None, details: str, catalog: PartLookup
) -> ListLine:
    kits = kits_in(words, None if quantity == 1 else quantity, details)
    facts = valid_facts("memory", kits.facts)
    count, bare = split_count(words)
    is_counted_apart = count == kits.count > 1 and facts.get("modules") != count
    name = shown_name("memory", bare if is_counted_apart else words)
    if "MiB" in name and kits.total_gb:
        name = f"{kits.total_gb} GB"
    line = replace(line, count=max(kits.count, 1), name=name, note=kits.note)
    found = catalog.named("memory", bare if is_counted_apart else words, facts)
    if product := found.exact:
        total, size = kits.total_gb, kit_gb(product)
        if total and size and total % size:
            found = ProductMatches()
        elif total and size:
            line = replace(line, count=total // size)
    return results.from_matches(line, found, facts)
