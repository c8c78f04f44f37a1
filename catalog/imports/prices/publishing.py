"""Applies a previewed price file in one transaction."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from catalog.imports.import_log import applying
from catalog.imports.job_run import JobRun
from catalog.imports.models import ImportJob, Offer, PreviewRow
from catalog.imports.prices.links import save_links
from catalog.imports.prices.profile import save_profile
from catalog.imports.prices.review import COSTS, OFFER_FIELDS
from catalog.models import Part
from catalog.records.prices import DatedPrice
from catalog.services.batch_write import BatchWrite
from catalog.services.editing import price_records
from planner.common.bulk import BulkInsert, chunks

OfferValues = dict[str, Any]


def publish_prices(run: JobRun, today: date) -> None:
    """A row whose part someone has touched since the preview is held rather than applied."""
    job = run.job
    rows = list(filter(written_offer, job.rows.exclude(status=PreviewRow.Status.REJECTED)))
    prices = _new_prices(job, rows, today)
    with applying(run, today):
        supplier = save_profile(job)
        save_links(job, supplier)
        run.update(supplier=supplier)
        offers, selling = offers_of(supplier.pk), dict(Part.objects.values_list("pk", "price"))
        overtaken = {row.pk for row in rows if _is_overtaken(row, offers, selling)}
        if overtaken:
            job.hold_overtaken(overtaken)
            rows = [row for row in rows if row.pk not in overtaken]
            prices = _new_prices(job, rows, today)
        write_offers(supplier.pk, {row.data["part"]: written_offer(row) for row in rows})
        prices.commit()


def written_offer(row: PreviewRow) -> OfferValues:
    """The offer as applying the row leaves it; empty if the row changes nothing."""
    if row.status != PreviewRow.Status.HELD:
        return row.data["after"]
    if "stock_only" in row.data:
        return row.data["before"] | {"stock": row.data["stock_only"]}
    return {}


def _new_prices(job: ImportJob, rows: list[PreviewRow], today: date) -> BatchWrite:
    prices = {
        row.slug: DatedPrice(Decimal(row.data["price"]), today, "supplier")
        for row in rows
        if row.status != PreviewRow.Status.HELD and "price" in row.data
    }
    existing = set(Part.objects.values_list("slug", flat=True)) if prices else set()
    records = price_records({slug: prices[slug] for slug in prices.keys() & existing})
    return BatchWrite(records=records, user=job.user, batch=job.batch)


def offers_of(supplier: int) -> dict[int, OfferValues]:
    """By part, with values as JSON holds them, like those of a staged row."""
    return {
        offer.pop("part"): {
            name: str(value) if isinstance(value, Decimal | date) else value
            for name, value in offer.items()
        }
        for offer in Offer.objects.filter(supplier=supplier).values("part", *OFFER_FIELDS)
    }


def costs_of(offer: OfferValues | None) -> tuple[Any, ...]:
    if offer is None:
        return ()
    cost, promo_cost, promo_ends = (offer[name] for name in COSTS)
    return Decimal(cost), promo_cost and Decimal(promo_cost), promo_ends


def _is_overtaken(row: PreviewRow, offers: dict[int, OfferValues], selling: dict[int, Any]) -> bool:
    part, old_price = row.data["part"], row.data["old_price"]
    return (
        part not in selling
        or costs_of(offers.get(part)) != costs_of(row.data["before"])
        or ("price" in row.data and selling[part] != (old_price and Decimal(old_price)))
    )


def remove_offers(supplier: int, parts: Iterable[int]) -> None:
    for some in chunks(parts):
        Offer.objects.filter(supplier=supplier, part__in=some).delete()


def write_offers(supplier: int, offers: dict[int, OfferValues]) -> None:
    remove_offers(supplier, offers)
    insert = BulkInsert(Offer)
    for part, values in offers.items():
        insert.add(values | {"supplier": supplier, "part": part})
    insert.run()
