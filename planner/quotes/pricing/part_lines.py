"""Turns each system's build into lines. A line keeps its price until someone reprices it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision
from django.core.exceptions import ValidationError

from catalog.imports.costs import best_costs
from catalog.models import Part
from planner.builds.adapter import parts_by_slug
from planner.builds.checking import check_document
from planner.engine.parts import Part as EnginePart
from planner.engine.report import BomLine, Report
from planner.quotes.schema.draft import Draft, DraftLine, DraftSystem, ListPrice, PriceSource
from planner.quotes.schema.equipment import Equipment


@dataclass(frozen=True)
class CheckedDraft:
    """A draft whose lines match its builds, with what the engine and the catalog say today."""

    draft: Draft
    reports: Mapping[str, Report]  # by system id, as `unreadable` is
    unreadable: Mapping[str, str]
    list_prices: Mapping[str, ListPrice]  # by line id
    retired: frozenset[str]  # the ids of such parts among the lines

    def outdated(self) -> set[str]:
        """The ids of the lines that repricing would change."""
        currency = self.draft.catalog_currency
        return {
            line.id
            for line in self.draft.lines
            if line.list_price
            and line.price is None
            and _has_moved(line.list_price, self.list_prices.get(line.id), currency)
        }

    def repriced(self) -> Draft:
        """With today's catalog prices. Typed prices still win over them."""

        def reprice(line: DraftLine) -> DraftLine:
            now = self.list_prices.get(line.id, line.list_price)
            if now is None or line.list_price is None or now.amount == line.list_price.amount:
                return replace(line, list_price=now)
            return replace(line, list_price=now, confirmed_on=None)

        return self.draft.map_lines(reprice)


def check_builds(draft: Draft, *, today: date, growth: bool = False) -> CheckedDraft:
    reports, unreadable = {}, {}
    for system in draft.systems:
        if system.build is not None:
            try:
                reports[system.id] = check_document(
                    system.build, stored=True, growth=growth, bases=False
                )
            except ValidationError as error:
                unreadable[system.id] = " ".join(error.messages)
    loose = parts_by_slug({line.part for line in draft.lines if line.loose}, drafts=True)
    parts = [*loose.values(), *(line.part for report in reports.values() for line in report.bom)]
    slugs = {part.id for part in parts}
    rows = Part.objects.filter(slug__in=slugs).values_list("slug", "price_date", "starter_price")
    origins = {slug: (dated, starter) for slug, dated, starter in rows}
    costs = best_costs(slugs, today=today)
    fresh = {key: list(_part_lines(report, origins, costs)) for key, report in reports.items()}
    prices = {n.id: n.list_price for lines in fresh.values() for n in lines if n.list_price}

    def with_parts(system: DraftSystem) -> DraftSystem:
        if system.id in unreadable:
            return system
        return _merged(system, fresh.get(system.id, []), draft.catalog_currency)

    def with_facts(line: DraftLine) -> DraftLine:
        if not line.loose or (part := loose.get(line.part)) is None:
            return line
        prices[line.id] = _list_price(BomLine(part, 1), *origins[part.id])
        return replace(
            line,
            list_price=line.list_price or prices[line.id],
            supplier_cost=costs.get(part.id),
            equipment=Equipment.of(part),
        )

    checked = draft.map_systems(with_parts).map_lines(with_facts)
    retired = frozenset(part.id for part in parts if part.retired)
    return CheckedDraft(checked, reports, unreadable, prices, retired)


def loose_line(part: EnginePart, **typed: Any) -> DraftLine:
    """A catalog part that is in no build. `check_builds` gives it its price and cost."""
    line = DraftLine(description=part.full_name, mpn=part.mpn, part=part.id, loose=True)
    return replace(line, **typed)


def _has_moved(kept: ListPrice, now: ListPrice | None, currency: str) -> bool:
    """Ignores a difference under the smallest unit, which a change of currency can leave."""
    if now is None:
        return False
    if kept.amount is None or now.amount is None:
        return kept.amount != now.amount
    places = min(get_currency_precision(currency), 2)  # The catalog keeps hundredths at most.
    return abs(kept.amount - now.amount) >= Decimal(1).scaleb(-places)


def _merged(system: DraftSystem, fresh: list[DraftLine], currency: str) -> DraftSystem:
    """What was typed on a part stays for as long as the part is in the build."""
    kept = {line.id: line for line in system.lines}
    kept |= _with_restated_price(system, fresh, currency)
    parts = (
        replace(
            kept.get(line.id, line),
            description=line.description,
            mpn=line.mpn,
            quantity=line.quantity,
            supplier_cost=line.supplier_cost,
        )
        for line in fresh
    )
    return replace(system, lines=(*parts, *(line for line in system.lines if not line.in_build)))


def _with_restated_price(
    system: DraftSystem, fresh: list[DraftLine], currency: str
) -> dict[str, DraftLine]:
    """The lines whose price in the build was edited, by the new id that such an edit gives."""

    def stated(lines: Iterable[DraftLine], besides: Iterable[DraftLine]) -> list[DraftLine]:
        ids = {line.id for line in besides}
        own = (n for n in lines if n.list_price and n.list_price.basis is PriceSource.BUILD_FILE)
        return [line for line in own if line.id not in ids]

    earlier = {(line.part, line.description): line for line in stated(system.lines, fresh)}
    found = {}
    for line in stated(fresh, system.lines):
        if (was := earlier.pop((line.part, line.description), None)) and was.list_price:
            if _has_moved(was.list_price, line.list_price, currency):
                was = replace(was, list_price=line.list_price, confirmed_on=None)
            found[line.id] = replace(was, id=line.id)
    return found


def _part_lines(
    report: Report, origins: Mapping[str, tuple[date | None, bool]], costs: Mapping[str, Decimal]
) -> Iterator[DraftLine]:
    seen: Counter[str] = Counter()
    for line in report.bom:
        part, stands_in = line.part, "name" in line.part.overridden
        own_price = "price" in part.overridden and part.price
        identity = repr((part.id, line.owned, stands_in and part.name, own_price))
        seen[identity] += 1
        cost = None if stands_in else costs.get(part.id)
        yield DraftLine(
            id=hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:10],
            description=part.full_name,
            mpn=part.mpn,
            quantity=Decimal(line.count),
            part=part.id,
            list_price=_list_price(line, *origins.get(part.id, (None, False))),
            supplier_cost=Decimal(0) if line.owned else cost,
        )


def _list_price(line: BomLine, dated: date | None, starter: bool) -> ListPrice:
    part = line.part
    if line.owned:
        return ListPrice(amount=Decimal(0), basis=PriceSource.OWNED)
    if "price" in part.overridden:
        return ListPrice(amount=part.price, basis=PriceSource.BUILD_FILE)
    if part.price_estimated:
        return ListPrice(amount=part.price, basis=PriceSource.ESTIMATE, dated=dated)
    basis = PriceSource.STARTER if starter else PriceSource.CATALOG
    return ListPrice(amount=part.price, basis=basis, dated=dated)
