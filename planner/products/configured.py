"""A product with one choice in each group: its valid machine, its price and its neighbours."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Self

from django.utils.http import urlencode
from django.utils.translation import gettext as _

from planner.builds.adapter import to_document
from planner.builds.buildfile import Document
from planner.builds.stated_prices import without_hidden_prices
from planner.engine.check import check
from planner.engine.configuring.configurator import Configuration
from planner.engine.configuring.menu import Selection
from planner.engine.report import Report
from planner.products import wording
from planner.products.choices import GROUP_LABELS, ServiceChoice
from planner.products.models import Product
from planner.products.offering import Offering


@dataclass(frozen=True, kw_only=True)
class Alternative:
    """What choosing it would do. With an `obstacle` it cannot be chosen."""

    key: str
    label: str
    detail: str = ""
    chosen: bool
    price_change: Decimal | None = None
    brings: tuple[str, ...] = ()
    obstacle: str = ""


@dataclass(frozen=True)
class ChoiceGroup:
    key: str
    label: str
    alternatives: list[Alternative]
    beside: str = ""  # parts of its kind that every machine has


@dataclass(frozen=True)
class Configured:
    product: Product
    offering: Offering
    configuration: Configuration
    services: Mapping[str, ServiceChoice]
    refusals: tuple[str, ...] = ()  # why something that was asked for cannot be had

    @classmethod
    def of(cls, product: Product, offering: Offering, asked: Mapping[str, str]) -> Self:
        """What is left out, or cannot be had, is standard."""
        configurator, services = offering.configurator, product.choices.services
        menu = configurator.menu
        known = {**menu.keys, **{g: [each.key for each in s] for g, s in services.items()}}
        given = {group: key for group in GROUP_LABELS if (key := asked.get(group))}
        keys = {group: key for group, key in given.items() if key in known.get(group, ())}
        refusals = [
            _("%s: that choice is not offered.") % GROUP_LABELS[group]
            for group in given
            if group not in keys
        ]
        wanted = menu.standard._replace(**{g: k for g, k in keys.items() if g in menu.keys})
        found = configurator.configure(wanted)
        if found.fault:
            why = wording.obstacle_text(found.fault, found.build)
            refusals.append(_("Those choices do not work together. %s") % why)
            found = configurator.configure(menu.standard)
        chosen = {
            group: next((each for each in offered if each.key == keys.get(group)), offered[0])
            for group, offered in services.items()
        }
        return cls(product, offering, found, chosen, tuple(refusals))

    @property
    def keys(self) -> dict[str, str]:
        parts = {group: key for group, key in self.configuration.selection._asdict().items() if key}
        return parts | {group: service.key for group, service in self.services.items()}

    @property
    def address(self) -> str:
        return f"{self.product.get_absolute_url()}?{urlencode(self.keys)}"

    @property
    def services_price(self) -> Decimal:
        return sum((service.price for service in self.services.values()), Decimal(0))

    @property
    def price(self) -> Decimal:
        return self.configuration.price.amount + self.services_price

    @cached_property
    def report(self) -> Report:
        return check(replace(self.configuration.build, name=self.product.name), growth=False)

    @property
    def document(self) -> Document:
        return to_document(self.report.build)

    @property
    def readers_document(self) -> Document:
        return without_hidden_prices(self.document)

    def groups(self) -> Iterator[ChoiceGroup]:
        menu = self.offering.configurator.menu
        for group, keys in menu.keys.items():
            if keys:
                alternatives = [self._with_part(group, key) for key in keys]
                beside = wording.beside(menu, group)
                yield ChoiceGroup(group, str(GROUP_LABELS[group]), alternatives, beside)
        for group, offered in self.product.choices.services.items():
            own = self.services[group]
            alternatives = [
                Alternative(
                    key=each.key,
                    label=each.name,
                    chosen=each == own,
                    price_change=each.price - own.price,
                )
                for each in offered
            ]
            yield ChoiceGroup(group, str(GROUP_LABELS[group]), alternatives)

    def _with_part(self, group: str, key: str) -> Alternative:
        configurator, now = self.offering.configurator, self.configuration
        label, detail = wording.name_of(configurator.menu, now.selection, group, key)
        named = Alternative(key=key, label=label, detail=detail, chosen=False)
        asked: Selection = now.selection.having(group, key)
        if asked == now.selection:
            return replace(named, chosen=True, price_change=Decimal(0))
        then = configurator.configure(asked)
        if obstacle := then.obstacle(group, key):
            return replace(named, obstacle=wording.obstacle_text(obstacle, then.build))
        return replace(
            named,
            price_change=then.price.amount - now.price.amount,
            brings=tuple(wording.further_changes(configurator.menu, now, then, group)),
        )
