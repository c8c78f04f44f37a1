"""What saved builds do when the catalog asks about them, or changes its currency."""

from collections.abc import Collection
from copy import deepcopy
from decimal import Decimal
from typing import Any

from django.db.models import Exists, F, OuterRef

from catalog.models import Part
from catalog.records.prices import converted
from planner.builds.buildfile import Document
from planner.builds.examples import examples
from planner.builds.models import PartUse, Revision, SavedBuild
from planner.builds.services import slugs_in
from planner.common.money import parse_money


def parts_in_builds(slugs: Collection[str], **kwargs: Any) -> set[str]:
    used = Exists(PartUse.objects.filter(slug=OuterRef("slug")))
    saved = Part.objects.filter(used, slug__in=slugs).values_list("slug", flat=True)
    shown = {slug for example in examples() for slug in slugs_in(example.document)}
    return set(saved) | shown.intersection(slugs)


def convert_stated_prices(old: str, new: str, rate: Decimal, **kwargs: Any) -> None:
    """A price in an override is in the catalog's currency, so it follows a change of currency."""
    for model, changes in ((SavedBuild, {"version": F("version") + 1, "tab": ""}), (Revision, {})):
        rows = model._default_manager.filter(document__icontains='"price"')
        for pk, document in list(rows.values_list("pk", "document")):
            document = with_converted_prices(document, old, new, rate)
            rows.filter(pk=pk).update(document=document, **changes)


def with_converted_prices(document: Document, old: str, new: str, rate: Decimal) -> Document:
    document = deepcopy(document)
    for line in document["parts"]:
        for facts in (line.get("override", {}), line.get("riser_override", {})):
            if price := facts.get("price"):
                facts["price"] = str(converted(parse_money(price, currency=old), rate, new))
    return document
