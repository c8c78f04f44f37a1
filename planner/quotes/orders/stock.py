"""Which catalog parts an order needs, and what suppliers have of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _

from catalog.imports.costs import offers_of
from planner.common.locales import format_number
from planner.quotes.exports.labels import date_label
from planner.quotes.schema.draft import Draft, DraftLine, DraftSystem, LineGroup


def product_of(group: LineGroup, line: DraftLine) -> str:
    """The id of the catalog's product; empty for a typed line, or a stand-in under another name."""
    build = group.build if isinstance(group, DraftSystem) and line.in_build else None
    for entry in build["parts"] if build else ():
        own_name = entry.get("override", {}).get("name")
        if entry.get("part") == line.part and own_name and line.description.endswith(own_name):
            return ""
    return line.part


def stock_warnings(draft: Draft, *, today: date) -> Iterator[str]:
    """For each option, since only one is ordered. Optional lines count, as they may be chosen."""
    offers = offers_of({line.part for line in draft.lines if line.part}, today=today)
    for option in draft.options:
        for slug, (name, needed) in _needed(option.groups).items():
            counted = [offer for offer in offers.get(slug, ()) if offer.stock is not None]
            stock = sum(offer.stock or 0 for offer in counted)
            if not counted or needed <= stock:
                continue
            text = _(
                "%(option)s needs %(needed)s × %(part)s, and suppliers had %(stock)s on %(day)s."
            )
            text %= {
                "option": option.name,
                "needed": format_number(needed, 3),
                "part": name[:80],
                "stock": format_number(stock),
                "day": date_label(min(offer.seen_on for offer in counted)),
            }
            if others := [offer.supplier.name for offer in offers[slug] if offer.stock is None]:
                text += " " + _("The stock of %s is not known.") % ", ".join(others)
            yield text


def _needed(groups: Iterable[LineGroup]) -> dict[str, tuple[str, Decimal]]:
    names: dict[str, str] = {}
    counts: dict[str, Decimal] = defaultdict(Decimal)
    for group in groups:
        for line in group.lines:
            if (slug := product_of(group, line)) and not line.is_owned:
                names.setdefault(slug, line.description)
                counts[slug] += group.quantity_of(line)
    return {slug: (name, counts[slug]) for slug, name in names.items()}
