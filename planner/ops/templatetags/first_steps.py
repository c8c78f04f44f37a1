"""`{% load first_steps %}`: what is left to set up on a new site."""

from dataclasses import dataclass

from django import template
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.translation import gettext as _

from catalog.imports.models import Offer
from catalog.services import state
from planner.builds.models import ShopPolicy
from planner.products.models import Product
from planner.quotes.models import Company
from planner.shop.models import Storefront

register = template.Library()


@dataclass(frozen=True)
class Step:
    key: str
    title: str
    about: str
    address: str
    done: bool


@register.simple_tag
def first_steps(user: User) -> list[Step]:
    """Those that this person may take, until all of them are done."""
    steps = [*(_administrators_steps() if user.is_superuser else ()), *_editors_steps()]
    return [] if all(step.done for step in steps) else steps


def _administrators_steps() -> list[Step]:
    currency = state.current().currency
    return [
        Step(
            "company",
            _("Enter your company"),
            _("Its name, logo and colour go on every page and quote."),
            reverse("admin:quotes_company_changelist"),
            Company.objects.exclude(name="").exists(),
        ),
        Step(
            "currency",
            _("Choose the currency"),
            _("The catalog is in %s. Change that before you load prices.") % currency,
            reverse("admin:catalog_catalogsettings_changelist"),
            currency != "USD" or Storefront.current().currency_confirmed,
        ),
        Step(
            "outlet",
            _("Choose the usual outlet"),
            _("New builds are checked against it."),
            reverse("admin:builds_shoppolicy_changelist"),
            ShopPolicy.objects.exclude(volts=None).exists(),
        ),
    ]


def _editors_steps() -> list[Step]:
    return [
        Step(
            "prices",
            _("Load a supplier’s prices"),
            _("Until then, most prices are estimates and no margin is known."),
            reverse("imports:index"),
            Offer.objects.exists(),
        ),
        Step(
            "product",
            _("Publish your first product"),
            _("Buyers then configure it and ask for a quote."),
            reverse("products:manage"),
            Product.objects.filter(published=True).exists(),
        ),
    ]
