"""Quote files: the command line reads one from disk, and the API takes the same as JSON."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from planner.builds import buildfile
from planner.builds.adapter import to_build
from planner.builds.buildfile.places import Place, Problems
from planner.common import safe_yaml
from planner.quotes import fields
from planner.quotes.drafts import edits, storage
from planner.quotes.issuing.issue import issue_quote, require_issuable
from planner.quotes.issuing.review import all_warnings, review
from planner.quotes.models import PAPERS, REASON_LENGTH, Company, Customer, Quote
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.document import Party
from planner.quotes.schema.draft import (
    MAX_OPTION_LINES,
    MAX_OPTION_UNITS,
    MAX_QUOTE_OPTIONS,
    NAME_LENGTH,
    TEXT_LENGTH,
    Draft,
    DraftLine,
    DraftOption,
)

MAX_QUOTE_FILE_BYTES = 1_000_000
_TEXTS = {
    "title": NAME_LENGTH,
    "lead_time": NAME_LENGTH,
    "zero_rate_reason": REASON_LENGTH,
    "override_reason": REASON_LENGTH,
    "note": TEXT_LENGTH,
    "terms": TEXT_LENGTH,
}
_QUOTE_KEYS = (
    *("customer", "currency", "exchange_rate", "tax", "options", "valid_until", "itemised"),
    *("paper", *_TEXTS),
)
_OPTION_KEYS = ("name", "build", "units", "discount", "lines")
_LINE_KEYS = (
    *("description", "quantity", "unit_price", "discount", "tax"),
    *("part_number", "cost", "once"),
)


@dataclass(frozen=True)
class QuoteFile:
    """A file, priced. Nothing has been stored."""

    priced: PricedDraft

    @property
    def warnings(self) -> list[str]:
        return all_warnings(self.priced)


def read_quote_path(path: Path, *, today: date) -> QuoteFile:
    """Builds may be named by paths, which start at the file's folder."""
    with path.open("rb") as file:
        data = safe_yaml.load(
            file.read(MAX_QUOTE_FILE_BYTES + 1), source=str(path), max_bytes=MAX_QUOTE_FILE_BYTES
        )
    return _Reader(Place(str(path)), path.parent).read(data, today)


def read_quote(data: object, *, today: date, source: str = "") -> QuoteFile:
    """From plain values, with each build inline. This never opens a file."""
    return _Reader(Place(source), None).read(data, today)


def store_quote_file(*, file: QuoteFile, user: User | None) -> Quote:
    return storage.store_draft(draft=_with_customer(file), user=user, today=file.priced.today)


@transaction.atomic
def replace_with_file(*, quote: Quote, file: QuoteFile, version: int) -> None:
    """Make a file the content of a draft that is still at `version`."""
    if not quote.is_draft or quote.version != version:
        raise storage.StaleDraft
    draft = edits.keeping_prices(_with_customer(file), storage.current_draft(quote))
    if quote.previous_id and draft.customer_id is None:
        draft = replace(draft, customer_id=quote.customer_id)
    storage.save_draft(quote=quote, draft=draft, today=file.priced.today)


def _with_customer(file: QuoteFile) -> Draft:
    """For the customer on file with these details, or else a new one."""
    priced, customer = file.priced, None
    if priced.customer.name:
        with transaction.atomic():
            details = asdict(priced.customer)
            known = Customer.objects.filter(archived=False, **details).first()
            customer = known or Customer.objects.create(**details)
    return replace(priced.typed, customer_id=customer.pk if customer else None)


def issue_quote_file(
    *, file: QuoteFile, user: User | None, confirm_prices: bool = False, override_reason: str = ""
) -> Quote:
    """Store it under the next number. A file that cannot be issued leaves nothing behind."""
    reason = fields.TextField(max_length=REASON_LENGTH).clean(override_reason)
    reason = reason or file.priced.draft.override_reason
    require_issuable(file.priced, confirm_prices=confirm_prices, override_reason=reason)
    return issue_quote(
        quote=store_quote_file(file=file, user=user),
        user=user,
        today=file.priced.today,
        confirm_prices=confirm_prices,
        override_reason=reason,
    )


class _Entry:
    """One mapping of the file. A key with no value counts as left out."""

    def __init__(self, place: Place, value: object, keys: tuple[str, ...]) -> None:
        self.place = place
        self.given = {k: v for k, v in place.mapping(value, keys).items() if v not in (None, "")}

    def text(self, key: str, longest: int, default: str = "") -> str:
        if key not in self.given:
            return default
        return fields.plain_text((self.place / key).text(self.given[key], longest, required=False))

    def field(self, key: str, field: forms.Field, default: Any = None) -> Any:
        with (self.place / key).naming_errors():
            return field.clean(self.given.get(key, default))

    def flag(self, key: str, default: bool) -> bool:
        return (self.place / key).flag(self.given.get(key, default))

    def items(self, key: str, most: int) -> list[tuple[Place, object]]:
        values = self.given.get(key, [])
        if not isinstance(values, list):
            raise (self.place / key).expected(_("a list"), values)
        if len(values) > most:
            raise (self.place / key).error(_("holds more than %d items.") % most)
        label = _("%(key)s item %(number)d")
        return [
            (self.place / (label % {"key": key, "number": number}), value)
            for number, value in enumerate(values, 1)
            if value is not None
        ]


class _Reader:
    def __init__(self, place: Place, folder: Path | None) -> None:
        self.place, self.folder = place, folder
        self.company = Company.current()
        self.problems = Problems()

    def read(self, data: object, today: date) -> QuoteFile:
        entry = _Entry(self.place, data, _QUOTE_KEYS)
        draft = self._heading(entry, storage.blank_draft(self.company))
        customer = self._customer(entry.given.get("customer"))
        for place, value in entry.items("options", MAX_QUOTE_OPTIONS):
            with self.problems.gathered():
                draft = replace(draft, options=(*draft.options, self._option(place, value, draft)))
        self.problems.raise_any()
        if not draft.options:
            raise (self.place / "options").error(_("a quote needs at least one option."))
        priced = PricedDraft(typed=draft, customer=customer, company=self.company, today=today)
        with self.place.naming_errors():
            if faults := review(priced).faults:
                raise ValidationError(faults)
        return QuoteFile(priced)

    def _heading(self, entry: _Entry, usual: Draft) -> Draft:
        place = self.place
        currency = entry.field("currency", fields.CurrencyField(), usual.currency)
        rate = entry.field("exchange_rate", fields.exchange_rate_field())
        if currency == usual.currency and rate not in (None, 1):
            cause = _("the catalog is in %s too, so there is nothing to convert.") % currency
            raise (place / "exchange_rate").error(cause)
        paper = entry.given.get("paper", usual.paper)
        texts: dict[str, Any] = {
            key: entry.text(key, longest, getattr(usual, key)) for key, longest in _TEXTS.items()
        }
        return replace(
            usual,
            currency=currency,
            exchange_rate=rate,
            taxes=entry.field("tax", fields.TaxesField(), self.company.taxes),
            valid_until=_day(place / "valid_until", entry.text("valid_until", 40)),
            itemised=entry.flag("itemised", True),
            paper=(place / "paper").choice(paper, dict(PAPERS), _("paper")),
            **texts,
        )

    def _customer(self, value: object) -> Party:
        """What the file leaves out comes from the one customer on file who matches the rest."""
        if value is None:
            return Party()
        place, keys = self.place / "customer", tuple(vars(Party()))
        entry = _Entry(place, value if isinstance(value, Mapping) else {"name": value}, keys)
        given = {}
        for key in keys:
            if key in entry.given or key == "name":
                field = Customer._meta.get_field(key).formfield()  # type: ignore[union-attr]
                with (place / key).naming_errors():
                    given[key] = field.clean(entry.text(key, TEXT_LENGTH))  # type: ignore[union-attr]
        known = list(Customer.objects.filter(archived=False, **given)[:2])
        return known[0].party() if len(known) == 1 else Party(**given)

    def _option(self, place: Place, value: object, draft: Draft) -> DraftOption:
        entry, lines = _Entry(place, value, _OPTION_KEYS), []
        for line_place, line in entry.items("lines", MAX_OPTION_LINES):
            with self.problems.gathered():
                lines.append(_line(_Entry(line_place, line, _LINE_KEYS), draft.currency))
        if not (entry.given.get("lines") or "build" in entry.given):
            raise place.error(_("an option needs a build or lines."))
        discount = fields.DiscountField(currency=draft.currency, in_file=True)
        return DraftOption(
            name=entry.text("name", NAME_LENGTH) or edits.next_name(draft),
            build=self._build(place / "build", entry.given.get("build")),
            units=(place / "units").whole(entry.given.get("units", 1), 1, MAX_OPTION_UNITS),
            discount=entry.field("discount", discount),
            lines=tuple(lines),
        )

    def _build(self, place: Place, value: object) -> buildfile.Document | None:
        if value is None:
            return None
        if isinstance(value, str) and self.folder is not None:
            path = self.folder / place.text(value, 1000).replace("\\", "/")
            try:
                with place.naming_errors():
                    to_build(document := buildfile.read_path(path), str(path))
            except OSError as error:
                raise place.error(f"{path}: {error.strerror}.") from None
            return document
        if not isinstance(value, Mapping):
            raise place.expected(_("the build itself, as a mapping"), value)
        with place.naming_errors():
            to_build(document := buildfile.normalise(value, ""))
        return document


def _line(entry: _Entry, currency: str) -> DraftLine:
    description = entry.text("description", TEXT_LENGTH)
    if not description:
        raise (entry.place / "description").error(_("cannot be empty."))
    money: dict[str, Any] = {"currency": currency, "in_file": True}
    return DraftLine(
        description=description,
        mpn=entry.text("part_number", NAME_LENGTH),
        quantity=entry.field("quantity", fields.quantity_field(), 1),
        once=entry.flag("once", False),
        price=entry.field("unit_price", fields.AmountField(signed=True, **money)),
        cost=entry.field("cost", fields.AmountField(**money)),
        discount=entry.field("discount", fields.DiscountField(**money)),
        taxes=entry.field("tax", fields.TaxesField(empty=None)),
    )


def _day(place: Place, text: str) -> date | None:
    """Year first, or with the month in words: 01/02/2027 is a different day in each country."""
    if not text:
        return None
    formats = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d.%m.%Y"]
    formats += [f.format(m) for f in ("%d {} %Y", "%d-{}-%Y", "{} %d, %Y") for m in ("%b", "%B")]
    try:
        day = re.sub(r"[T ]00:00(:00)?Z?$", "", text)
        return forms.DateField(input_formats=formats).clean(day)
    except ValidationError:
        raise place.expected(_("a date such as 2027-01-31"), text) from None
