"""The catalog's products that some words name."""

from dataclasses import dataclass, field
from typing import Any

from catalog.kinds import KINDS
from catalog.models import Part
from catalog.records.inheritance import with_inherited
from catalog.records.loading import Record, records
from catalog.search import search
from catalog.search.gpu_models import catalog_models
from catalog.services import state
from planner.builds.lists.facts import facts_in
from planner.builds.lists.facts.reading import Facts
from planner.builds.lists.products.identity import (
    Fit,
    Listing,
    fit_of,
    part_numbers_in,
    readings_of,
    revision_left_open,
)
from planner.builds.lists.products.names import Name
from planner.builds.lists.words.patterns import any_of
from planner.builds.lists.words.vocabulary import CHIPSET
from planner.common.text import match_key

MOST_HITS = 60
MOST_CANDIDATES = 12
# 1 TB is sold as 1,000 or 1,024 GB.
CAPACITY_SLACK = 0.025
_CODE = any_of(r"(?!lga|\d+(?:w|mm|gb|rpm))(?=\w{5})(?:[a-z]{1,4}\d{3,4}[a-z]*|\d{3,4}[a-z]{1,4})")
_IDENTITY = ("slug", "kind", "maker", "name", "origin", "unconfirmed")
# The words and the product must not differ in these.
_COMPARED = (
    *("vram_gb", "capacity_gb", "output_230v_w", "radiator_mm", "size_mm", "length_mm"),
    *("memory_type", "module", "module_gb", "speed_mt_s", "slot_spacing", "socket", "efficiency"),
    "medium",
)
# What OpenDB gets wrong too often to be copied into a build as if someone had stated it.
_DOUBTFUL_IN_BULK = ("_mm", "form_factors", "slot_width", "expansion_slots")


@dataclass(frozen=True)
class Found:
    """`sure` is false when the words fall short of any one of the products."""

    products: list[Record] = field(default_factory=list)
    sure: bool = False
    revision_open: bool = False

    @property
    def exact(self) -> Record | None:
        return self.products[0] if self.sure and len(self.products) == 1 else None

    @property
    def slugs(self) -> tuple[str, ...]:
        return tuple(product["slug"] for product in self.products)


class Catalog:
    """One list's view of the catalog, so that every line sees the same state."""

    def __init__(self) -> None:
        self.token = state.current().token
        self.gpu_models = catalog_models()
        self._fits: dict[tuple[str, str, str], dict[Listing, Fit]] = {}
        self._records: dict[str, Record] = {}

    def records(self, kind: str, slugs: list[str]) -> list[Record]:
        """Without prices and child rows, which would take a query for each table."""
        if missing := [slug for slug in slugs if slug not in self._records]:
            parts = KINDS[kind].model._default_manager.filter(slug__in=missing)
            rows = parts.values(*_IDENTITY, *KINDS[kind].own_columns)
            self._records.update((row["slug"], row) for row in with_inherited(rows))
        return [self._records[slug] for slug in slugs if slug in self._records]

    def named(self, kind: str, text: str, facts: Facts) -> Found:
        """`facts` are those that the words give, which a product must agree with."""
        key = (kind, text, _search_words(facts))
        if key not in self._fits:
            self._fits[key] = self._fitting(*key)
        fits = self._fits[key]
        by_slug = {
            record["slug"]: record for record in self.records(kind, [one.slug for one in fits])
        }
        fits = {
            listing: fit if fit is Fit.BY_PART_NUMBER else min(fit, _agreement(kind, facts, record))
            for listing, fit in fits.items()
            if (record := by_slug.get(listing.slug)) and not _differs(facts, record)
        }
        best = _best(kind, text, {listing: fit for listing, fit in fits.items() if fit})
        if not best:
            return Found()
        is_sure = fits[best[0]] > Fit.PERHAPS
        # Most boards with WiFi in their name have no sister without, and people leave it out.
        is_only_board = kind == "motherboard" and len(best) == 1 and best[0].origin != "opendb"
        return Found(
            [by_slug[listing.slug] for listing in best[:MOST_CANDIDATES]],
            sure=is_sure or is_only_board,
            revision_open=revision_left_open(kind, text, best[0]) or not is_sure,
        )

    def with_code(self, kind: str, text: str) -> Found:
        """A named maker's products whose part number holds a code of the words, such as 620PC."""
        code = next((c for c in _CODE.findall(text) if not CHIPSET.match(c)), None)
        if code is None:
            return Found()
        parts = Part.objects.filter(kind=kind, state="active", mpn__icontains=code)
        rows = parts.order_by("slug").values_list("slug", "maker")[:MOST_HITS]
        slugs = [slug for slug, maker in rows if maker and match_key(maker) in match_key(text)]
        return Found(self.records(kind, slugs[:MOST_CANDIDATES]))

    def _fitting(self, kind: str, text: str, sizes: str) -> dict[Listing, Fit]:
        readings = readings_of(kind, text)
        queries = [*part_numbers_in(text), *(_query(reading, sizes) for reading in readings)]
        hits = {
            hit.pk: None
            for query in dict.fromkeys(queries)
            for hit in search(kind, query, limit=MOST_HITS, token=self.token)
        }
        if not hits:
            return {}
        rows = Part.objects.filter(pk__in=hits).order_by("slug").values_list(*Listing._fields)
        fits = ((one, fit_of(kind, text, readings, one)) for one in map(Listing._make, rows))
        return {listing: fit for listing, fit in fits if fit}


def _query(reading: Name, sizes: str) -> str:
    return f"{reading.spelt} {sizes}"


def _search_words(facts: Facts) -> str:
    """A product line may have hundreds of sizes, of which only the stated one is wanted."""
    units = {"capacity_gb": "gb", "module_gb": "gb", "output_230v_w": "w", "speed_mt_s": ""}
    return " ".join(f"{facts[name]}{unit}" for name, unit in units.items() if facts.get(name))


def _differs(facts: Facts, record: Record) -> bool:
    for name in _COMPARED:
        said, known = facts.get(name), record.get(name)
        if name == "efficiency" and said:
            # Schemes rate one supply differently, so only the name's own word counts.
            known = facts_in("psu", record["name"]).get(name)
        if name == "capacity_gb" and said and record["origin"] == "opendb":
            # OpenDB has 1,000 GB for some drives that it names 1.92 TB.
            known = facts_in("storage", record["name"]).get(name, known)
        if said is None or known in (None, ""):
            continue
        if name == "capacity_gb":
            if abs(said - known) > known * CAPACITY_SLACK:
                return True
        elif said != known:
            return True
    return False


def _agreement(kind: str, facts: Facts, record: Record) -> Fit:
    """The best that a product can fit, given the facts that the words leave open."""
    if kind == "storage" and "capacity_gb" not in facts:
        return Fit.PERHAPS
    if kind == "memory":
        is_single = record["modules"] == 1 and record["module"] in ("rdimm", "lrdimm")
        if is_single and facts.get("total_gb") == record["module_gb"] and "speed_mt_s" in facts:
            # "Samsung 128 GB" may be a total. With a product line's name, it is that module.
            return Fit.PERHAPS if record["name"][:1].isdigit() else Fit.YES
        if "modules" not in facts or not (is_single or facts["modules"] == record["modules"]):
            return Fit.NO
        return Fit.YES if "speed_mt_s" in facts else Fit.NO
    if kind == "gpu" and facts.get("model") not in (None, record["model"]):
        return Fit.NO
    return Fit.YES


def _best(kind: str, text: str, fits: dict[Listing, Fit]) -> list[Listing]:
    """Of those that fit best, the shop's own records before OpenDB's copies of them."""
    sure = [listing for listing, fit in fits.items() if fit > Fit.PERHAPS]
    top = max(fits.values(), default=Fit.NO)
    own = [listing for listing in sure or fits if listing.origin != "opendb"]
    if top is Fit.BY_PART_NUMBER:
        own = [listing for listing in own if fits[listing] is top]
    if own and sure and not revision_left_open(kind, text, own[0]):
        best_own = max(fits[listing] for listing in own)
        return [listing for listing in own if fits[listing] is best_own]
    others = [listing for listing, fit in fits.items() if fit is top and listing not in own]
    boxed = [listing for listing in own + others if "OEM/Tray" not in listing.name]
    return boxed or own + others


def common_facts(products: list[Record]) -> dict[str, Any]:
    """What every one of the products is known to have."""
    kind = KINDS[products[0]["kind"]]
    doubted = {fact.partition(".")[0] for product in products for fact in product["unconfirmed"]}
    names = [name for name in kind.own_columns if name not in ("generic", "model")]
    if any(product["origin"] == "opendb" for product in products):
        names = [name for name in names if not name.endswith(_DOUBTFUL_IN_BULK)]
    elif kind.rows:
        names += kind.rows
        products = records(product["slug"] for product in products) or products
    first = products[0]
    return {
        name: first[name]
        for name in names
        if name not in doubted
        and first.get(name) not in (None, "")
        and all(product[name] == first[name] for product in products)
    }
