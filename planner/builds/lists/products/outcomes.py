"""The three ways in which a part enters a build: as itself, as a stand-in, or as a choice."""

from dataclasses import replace

from django.utils.translation import gettext as _

from catalog.records.loading import Record
from catalog.records.spellings import full_name
from planner.builds.adapter import described_line
from planner.builds.lists.facts import acceptable
from planner.builds.lists.facts.reading import Facts
from planner.builds.lists.line import ListLine
from planner.builds.lists.products.lookup import CAPACITY_SLACK, Catalog, Found, common_facts


def name_of(record: Record) -> str:
    return full_name(record["maker"], record["name"])


def exact(line: ListLine, product: Record) -> ListLine:
    item = {"part": product["slug"], "count": line.count}
    return replace(line, match="exact", part=product["slug"], name=name_of(product), item=item)


def described(line: ListLine, facts: Facts) -> ListLine:
    """`line` has the kind, the count and the name."""
    kind = str(line.kind)
    item = described_line(kind, acceptable(kind, {"name": line.name, **facts}), line.count)
    return replace(line, match="stand-in", item=item)


def choice(line: ListLine, products: list[Record], facts: Facts) -> ListLine:
    note = _("%d products fit. Until you choose, the build holds what they share.") % len(products)
    line = described(line, {**common_facts(products), **facts})
    return replace(line, match="choose", candidates=tuple(p["slug"] for p in products), note=note)


def either(line: ListLine, options: list[ListLine], catalog: Catalog) -> ListLine | None:
    """For "A or B". An option that the catalog lacks still limits what the build may hold."""
    slugs = [slug for one in options for slug in ((one.part,) if one.part else one.candidates)]
    if not slugs:
        return None
    first, *others = (_known_of(option, catalog) for option in options)
    shared = {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}
    note = _("The line names several. Until you choose, the build holds what they share.")
    line = described(line, {**shared, "name": line.name})
    return replace(line, match="choose", candidates=tuple(dict.fromkeys(slugs)), note=note)


def _known_of(line: ListLine, catalog: Catalog) -> Facts:
    known = common_facts(catalog.records(str(line.kind), [line.part])) if line.part else {}
    return {**known, **(line.item or {}).get("override", {})}


def outcome(line: ListLine, found: Found, facts: Facts) -> ListLine:
    if product := found.exact:
        note = (
            _("The words name no version, so this one was assumed.") if found.revision_open else ""
        )
        line = exact(replace(line, note=note), product)
        return _with_stated_capacity(line, product, facts)
    if len(found.products) > 1:
        return choice(line, found.products, facts)
    return suggesting(described(line, facts), found)


def _with_stated_capacity(line: ListLine, product: Record, facts: Facts) -> ListLine:
    """A stated capacity beats a record's, which may be at odds with the record's own name."""
    stated, known = facts.get("capacity_gb"), product.get("capacity_gb")
    if not (line.item and stated and known) or abs(stated - known) <= known * CAPACITY_SLACK:
        return line
    return replace(line, item={**line.item, "override": {"capacity_gb": stated}})


def suggesting(line: ListLine, found: Found) -> ListLine:
    """One product that the words fall just short of is offered, and lends the build nothing."""
    if not found.products:
        return line
    note = _("It may be the %s.") % name_of(found.products[0])
    return replace(line, candidates=found.slugs, note=note)
