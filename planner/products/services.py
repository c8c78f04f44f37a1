"""Every write to a product."""

from dataclasses import replace
from itertools import chain, count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.text import slugify
from django.utils.translation import gettext as _

from catalog.services.editing import hold_parts
from planner import workers
from planner.builds.adapter import to_build, to_document
from planner.builds.buildfile import Document
from planner.builds.checking import check_document
from planner.builds.models import ShopPolicy
from planner.engine.plan import Plan
from planner.engine.report import Verdict
from planner.engine.rules.waivers import with_shortfalls
from planner.products.choices import CHOICES_JSON, Choices
from planner.products.models import SLUG_LENGTH, Product
from planner.products.offering import offering_of


class StaleProduct(ValidationError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "Someone else has changed this product, so nothing was saved. Your entries are "
                "still here: save again to replace theirs, or reload to see them."
            )
        )


def as_standard(document: Document) -> Document:
    """Every part is sold with it, and a waiver covers no more than this machine's shortfall."""
    build = to_build(document, stored=True)
    items = tuple(replace(line, owned=False, locked=False) for line in build.items)
    return to_document(workers.run_if_slow(with_shortfalls, Plan(replace(build, items=items))))


def at_shops_outlet(document: Document) -> Document:
    """An example's outlet may be another country's. It stays if the shop's own will not do."""
    if shop := ShopPolicy.objects.exclude(volts=None).exclude(amps=None).first():
        site = document.get("site", {}) | {"volts": shop.volts, "amps": shop.amps}
        moved = document | {"site": site}
        if check_document(moved, growth=False, bases=False).verdict is Verdict.VALID:
            return moved
    return document


def create_product(*, document: Document, name: str = "") -> Product:
    """A draft with no choices yet."""
    name = name or document.get("name") or _("New product")
    stem = slugify(name.replace("×", "x"))[: SLUG_LENGTH - 5].strip("-_") or "product"
    product = Product(name=name, document=as_standard(document))
    with transaction.atomic():
        hold_parts(product.part_slugs)
        taken = set(Product.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
        slugs = chain([stem], (f"{stem}-{number}" for number in count(2)))
        product.slug = next(slug for slug in slugs if slug not in taken)
        product.save()
    return product


@transaction.atomic
def update_product(
    *, product: Product, version: int, choices: Choices | None = None, **columns: Any
) -> Product:
    """The product as it then is. Sending the same change again, as a double click does, is fine."""
    if choices is not None:
        columns["stored_choices"] = CHOICES_JSON.dump_python(choices, mode="json")
    row = Product.objects.filter(pk=product.pk)
    try:
        with transaction.atomic():
            saved = row.filter(version=version).update(**columns, version=F("version") + 1)
    except IntegrityError:
        raise ValidationError(_("Another product has this address.")) from None
    latest = row.first()
    compared = (name for name in columns if name != "picture")
    if latest is None or not (saved or all(getattr(latest, n) == columns[n] for n in compared)):
        raise StaleProduct
    hold_parts(latest.part_slugs - product.part_slugs)
    return latest


def publish(*, product: Product) -> Product:
    if problems := offering_of(product).problems:
        raise ValidationError(problems)
    return update_product(product=product, version=product.version, published=True)
