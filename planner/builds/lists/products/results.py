"""Fills in a `ListLine` as an exact product, a described part, or a choice among products."""

from dataclasses import replace

from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.records.spellings import full_name
from planner.builds.adapter import described_line
from planner.builds.lists.facts import valid_facts
from planner.builds.lists.facts.values import Facts
from planner.builds.lists.line import ListLine
from planner.builds.lists.products.lookup import (
    CAPACITY_SLACK,
    PartLookup,
    ProductMatches,
    common_facts,
)


def _product_name(record: Record) -> str:
    return full_name(record["maker"], record["name"])


def as_exact(line: ListLine, product: Record) -> ListLine:
    item = {"part": product["slug"], "count": line.count}
    name = _product_name(product)
    return replace(line, match="exact", part=product["slug"], name=name, item=item)


def as_described(line: ListLine, facts: Facts) -> ListLine:
    """`line` has the kind, the count and the name."""
    kind = str(line.kind)
    item = described_line(kind, valid_facts(kind, {"name": line.name, **facts}), line.count)
    return replace(line, match="stand-in", item=item)


def as_choice(line: ListLine, products: list[Record], facts: Facts) -> ListLine:
    note = _("%d products fit. Until you choose, the build holds what they share.") % len(products)
    line = as_described(line, {**common_facts(products), **facts})
    return replace(line, match="choose", candidates=tuple(p["slug"] for p in products), note=note)


def as_alternatives(
    line: ListLine, options: list[ListLine], catalog: PartLookup
) -> ListLine | None:
    """For "A or B": the build gets only the facts that all the alternatives share."""
    slugs = [slug for one in options for slug in ((one.part,) if one.part else one.candidates)]
    if not slugs:
        return None
    first, *others = (_confirmed_facts(option, catalog) for option in options)
    shared = {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}
    note = _("The line names several. Until you choose, the build holds what they share.")
    line = as_described(line, {**shared, "name": line.name})
    return replace(line, match="choose", candidates=tuple(dict.fromkeys(slugs)), note=note)


def _confirmed_facts(line: ListLine, catalog: PartLookup) -> Facts:
    known = common_facts(catalog.records(str(line.kind), [line.part])) if line.part else {}
    return {**known, **line.override}


def from_matches(line: ListLine, found: ProductMatches, facts: Facts) -> ListLine:
    if product := found.exact:
        assumed = _("The words name no version, so this one was assumed.")
        line = as_exact(replace(line, note=assumed if found.revision_open else ""), product)
        return _with_stated_capacity(line, product, facts)
    if len(found.products) > 1:
        return as_choice(line, found.products, facts)
    return with_suggestion(as_described(line, facts), found)


def _with_stated_capacity(line: ListLine, product: Record, facts: Facts) -> ListLine:
    """A typed capacity overrides the record's, which sometimes contradicts its own name."""
    stated, known = facts.get("capacity_gb"), product.get("capacity_gb")
    if not (line.item and stated and known) or abs(stated - known) <= known * CAPACITY_SLACK:
        return line
    return replace(line, item={**line.item, "override": {"capacity_gb": stated}})


def with_suggestion(line: ListLine, found: ProductMatches) -> ListLine:
    """Offers a near match as a candidate, without using any of its facts."""
    if not found.products:
        return line
    note = _("It may be the %s.") % _product_name(found.products[0])
    return replace(line, candidates=found.slugs, note=note)
