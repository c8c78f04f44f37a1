"""Looks up the catalog's products that some words name."""

from dataclasses import dataclass, field
from typing import Any

from catalog.forms.base import Record
from catalog.kinds import KINDS
from catalog.models import Part
from catalog.records.inheritance import with_inherited
from catalog.records.loading import records
from catalog.search import search
from catalog.search.gpu_models import catalog_models
from catalog.services import state
from planner.builds.lists.facts import facts_in
from planner.builds.lists.facts.values import Facts
from planner.builds.lists.products.identity import (
    NameMatch,
    ProductIdentity,
    name_match,
    name_variants,
    part_numbers_in,
    revision_left_open,
)
from planner.builds.lists.words.patterns import any_of
from planner.builds.lists.words.vocabulary import CHIPSET
from planner.common.text import match_key

MAX_SEARCH_HITS = 60
MAX_LINE_CANDIDATES = 12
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
class ProductMatches:
    """`sure` is false when the words leave out part of the products' names."""

    products: list[Record] = field(default_factory=list)
    sure: bool = False
    revision_open: bool = False

    @property
    def exact(self) -> Record | None:
        return self.products[0] if self.sure and len(self.products) == 1 else None

    @property
    def slugs(self) -> tuple[str, ...]:
        return tuple(product["slug"] for product in self.products)


class PartLookup:
    """One list's view of the catalog, so that every line sees the same state."""

    def __init__(self) -> None:
        self.token = state.current().token
        self.gpu_models = catalog_models()
        self._matches: dict[tuple[str, str, str], dict[ProductIdentity, NameMatch]] = {}
        self._records: dict[str, Record] = {}

    def records(self, kind: str, slugs: list[str]) -> list[Record]:
        """Without prices and child rows, which would take a query for each table."""
        if missing := [slug for slug in slugs if slug not in self._records]:
            parts = KINDS[kind].model._default_manager.filter(slug__in=missing)
            rows = parts.values(*_IDENTITY, *KINDS[kind].own_columns)
            self._records.update((row["slug"], row) for row in with_inherited(rows))
        return [self._records[slug] for slug in slugs if slug in self._records]

    def named(self, kind: str, text: str, facts: Facts) -> ProductMatches:
        """`facts` are those that the words give, which a product must agree with."""
        key = (kind, text, _search_words(facts))
        if key not in self._matches:
            self._matches[key] = self._name_matches(*key)
        matches = self._matches[key]
        by_slug = {row["slug"]: row for row in self.records(kind, [one.slug for one in matches])}
        fits = {}
        for candidate, fit in matches.items():
            if (record := by_slug.get(candidate.slug)) and not _differs(facts, record):
                if fit is not NameMatch.BY_PART_NUMBER:
                    fit = min(fit, _best_possible_match(kind, facts, record))
                fits[candidate] = fit
        best = _best(kind, text, {candidate: fit for candidate, fit in fits.items() if fit})
        if not best:
            return ProductMatches()
        is_sure = fits[best[0]] > NameMatch.PERHAPS
        # Most boards with WiFi in their name have no version without, and people leave it out.
        is_only_board = kind == "motherboard" and len(best) == 1 and best[0].origin != "opendb"
        return ProductMatches(
            [by_slug[candidate.slug] for candidate in best[:MAX_LINE_CANDIDATES]],
            sure=is_sure or is_only_board,
            revision_open=revision_left_open(kind, text, best[0]) or not is_sure,
        )

    def with_code(self, kind: str, text: str) -> ProductMatches:
        """A named maker's products whose part number holds a code of the words, such as 620PC."""
        code = next((c for c in _CODE.findall(text) if not CHIPSET.match(c)), None)
        if code is None:
            return ProductMatches()
        parts = Part.objects.filter(kind=kind, state="active", mpn__icontains=code)
        rows = parts.order_by("slug").values_list("slug", "maker")[:MAX_SEARCH_HITS]
        slugs = [slug for slug, maker in rows if maker and match_key(maker) in match_key(text)]
        return ProductMatches(self.records(kind, slugs[:MAX_LINE_CANDIDATES]))

    def _name_matches(self, kind: str, text: str, sizes: str) -> dict[ProductIdentity, NameMatch]:
        variants = name_variants(kind, text)
        queries = [*part_numbers_in(text), *(f"{variant.as_typed} {sizes}" for variant in variants)]
        hits = {
            hit.pk
            for query in dict.fromkeys(queries)
            for hit in search(kind, query, limit=MAX_SEARCH_HITS, token=self.token)
        }
        if not hits:
            return {}
        parts = Part.objects.filter(pk__in=hits).order_by("slug")
        candidates = map(ProductIdentity._make, parts.values_list(*ProductIdentity._fields))
        return {one: fit for one in candidates if (fit := name_match(kind, text, variants, one))}


def _search_words(facts: Facts) -> str:
    """The stated size as search words, since a product line may have hundreds of sizes."""
    units = {"capacity_gb": "gb", "module_gb": "gb", "output_230v_w": "w", "speed_mt_s": ""}
    return " ".join(f"{facts[name]}{unit}" for name, unit in units.items() if facts.get(name))


def _differs(facts: Facts, record: Record) -> bool:
    for name in _COMPARED:
        typed, known = facts.get(name), record.get(name)
        if name == "efficiency" and typed:
            # Schemes rate one supply differently, so only the name's own word counts.
            known = facts_in("psu", record["name"]).get(name)
        if name == "capacity_gb" and typed and record["origin"] == "opendb":
            # OpenDB has 1,000 GB for some drives that it names 1.92 TB.
            known = facts_in("storage", record["name"]).get(name, known)
        if typed is None or known in (None, ""):
            continue
        if name == "capacity_gb":
            if abs(typed - known) > known * CAPACITY_SLACK:
                return True
        elif typed != known:
            return True
    return False


def _best_possible_match(kind: str, facts: Facts, record: Record) -> NameMatch:
    """The best match that is possible, given the facts that the words leave out."""
    if kind == "storage" and "capacity_gb" not in facts:
        return NameMatch.PERHAPS
    if kind == "memory":
        is_single = record["modules"] == 1 and record["module"] in ("rdimm", "lrdimm")
        if is_single and facts.get("total_gb") == record["module_gb"] and "speed_mt_s" in facts:
            # "Samsung 128 GB" may be a total. With a product line's name, it is that module.
            return NameMatch.PERHAPS if record["name"][:1].isdigit() else NameMatch.YES
        if "modules" not in facts or not (is_single or facts["modules"] == record["modules"]):
            return NameMatch.NO
        return NameMatch.YES if "speed_mt_s" in facts else NameMatch.NO
    if kind == "gpu" and facts.get("model") not in (None, record["model"]):
        return NameMatch.NO
    return NameMatch.YES


def _best(kind: str, text: str, fits: dict[ProductIdentity, NameMatch]) -> list[ProductIdentity]:
    """The best matches, with the shop's own records before OpenDB's copies of them."""
    sure = [candidate for candidate, fit in fits.items() if fit > NameMatch.PERHAPS]
    top = max(fits.values(), default=NameMatch.NO)
    own = [candidate for candidate in sure or fits if candidate.origin != "opendb"]
    if top is NameMatch.BY_PART_NUMBER:
        own = [candidate for candidate in own if fits[candidate] is top]
    if own and sure and not revision_left_open(kind, text, own[0]):
        best_own = max(fits[candidate] for candidate in own)
        return [candidate for candidate in own if fits[candidate] is best_own]
    others = [candidate for candidate, fit in fits.items() if fit is top and candidate not in own]
    boxed = [candidate for candidate in own + others if "OEM/Tray" not in candidate.name]
    return boxed or own + others


def common_facts(products: list[Record]) -> dict[str, Any]:
    """The confirmed facts that all of the products share."""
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
