"""Example products and quotes for an empty site, made through the same services as real ones."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import yaml
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from planner.builds.buildfile import Document
from planner.builds.examples import examples
from planner.products import services as products
from planner.products.choices import CHOICES_JSON
from planner.products.models import Product
from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.from_file import read_quote, store_quote_file
from planner.quotes.issuing import acceptance
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Company, Customer, Quote, QuoteRequest

ANSWERED_BY = "Example buyer"


@transaction.atomic
def fill_with_examples(*, today: date) -> None:
    if any(model._default_manager.exists() for model in (Product, Quote, Customer, QuoteRequest)):
        raise ValidationError(_("This site has products or quotes already, so nothing was added."))
    demo = yaml.safe_load((settings.FIXTURES_DIR / "demo.yaml").read_bytes())
    builds = {example.slug: example.document for example in examples()}
    if not Company.objects.exists():
        Company.objects.create(**demo["company"])
    for entry in demo["products"]:
        _publish(entry, builds, demo["product_services"])
    for entry in demo["quotes"]:
        day = today - timedelta(days=entry["days_ago"])
        quote = _draft(entry, builds, demo["services"], day)
        for step in entry["then"]:
            quote = _apply_step(step, quote, day)
    QuoteRequest.objects.create(document=builds[demo["request"].pop("build")], **demo["request"])


def _publish(entry: dict[str, Any], builds: dict[str, Document], offered: dict[str, Any]) -> None:
    product = products.create_product(document=builds[entry["build"]], name=entry["name"])
    parts = [{"part": slug} for slug in entry["parts"]]
    parts += [{"part": slug, "count": n} for slug, ns in entry["quantities"].items() for n in ns]
    choices = CHOICES_JSON.validate_python({"parts": parts, "counts": entry["cards"], **offered})
    product = products.update_product(
        product=product, version=product.version, description=entry["description"], choices=choices
    )
    products.publish(product=product)


def _draft(entry: dict[str, Any], builds: dict[str, Document], lines: object, day: date) -> Quote:
    options = [
        {**each, "build": builds[each["build"]], "lines": lines} for each in entry["options"]
    ]
    file = {"customer": entry["customer"], "title": entry["title"], "tax": "VAT 21"}
    return store_quote_file(priced=read_quote(file | {"options": options}, today=day), user=None)


def _apply_step(step: str, quote: Quote, day: date) -> Quote:
    match step:
        case "issue":
            return issue_quote(quote=quote, user=None, today=day, confirm_prices=True)
        case "revise":
            quote = services.revise_quote(quote=quote, user=None, today=day)
            draft = storage.current_draft(quote)
            [system] = draft.options[1].systems
            chosen = replace(draft.options[1], systems=(replace(system, units=system.units + 1),))
            storage.save_draft(quote=quote, draft=replace(draft, options=(chosen,)), today=day)
        case "accept":
            [option_id] = quote.totals
            acceptance.accept_quote(quote=quote, option_id=option_id, name=ANSWERED_BY, today=day)
        case "decline":
            acceptance.decline_quote(quote=quote, name=ANSWERED_BY, today=day)
    return quote
