"""What the editor's template shows."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.translation import gettext as _

from planner.common.locales import format_money, format_number
from planner.quotes.drafts import storage
from planner.quotes.exports import labels
from planner.quotes.issuing.issue import unconfirmed_acceptance
from planner.quotes.issuing.review import reason_to_confirm, review
from planner.quotes.models import Quote, Service
from planner.quotes.pricing.data_sheet import highlights, requirement, standing
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.draft import MAX_QUOTE_OPTIONS, DraftLine, DraftOption
from planner.quotes.views.editor.additions import Additions, build_choices
from planner.quotes.views.editor.inputs import RECENT_CUSTOMERS, StoredInput, stored_inputs

# An empty field of a line shows in grey what it stands for, which these fields of the quote decide.
_HINTS_FOLLOW = {
    "price": ("currency", "exchange_rate"),
    "cost": ("currency", "exchange_rate"),
    "taxes": ("taxes",),
}


@dataclass(frozen=True)
class ShownInput:
    name: str
    field: forms.Field
    text: str
    error: str
    replaces: bool  # The open page still shows another value.
    placeholder: str = ""
    clash: str = ""  # the digest of someone else's value, until the user chooses

    @property
    def kind(self) -> str:
        if isinstance(self.field, forms.ChoiceField):
            return "select"
        if isinstance(self.field.widget, forms.Textarea) or "\n" in self.text:
            return "textarea"
        return "date" if isinstance(self.field, forms.DateField) else "text"

    @property
    def choices(self) -> list[tuple[str, str]]:
        return [(str(key), label) for key, label in getattr(self.field, "choices", ())]


@dataclass(frozen=True)
class _Inputs:
    posted: Mapping[str, Any]
    entries: Mapping[str, StoredInput]
    errors: Mapping[str, str]
    seen: Mapping[str, str]
    clashes: Collection[str]

    def __call__(self, name: str, placeholder: str = "") -> ShownInput:
        entry, error = self.entries[name], self.errors.get(name, "")
        posted = self.posted.get(name)
        differs = posted is not None and not error and not entry.reads_as_value(posted)
        if posted == "" and name.count("-") == 2:
            sources = _HINTS_FOLLOW.get(name.rpartition("-")[2], ())
            differs |= any(self.entries[key].text != self.seen.get(key) for key in sources)
        text = (posted or "") if error else entry.text
        clash = entry.digest if name in self.clashes else ""
        return ShownInput(name, entry.field, text, error, differs, placeholder, clash)

    def shown_texts(self) -> dict[str, str]:
        """What the next submission is compared with.

        A refused field goes on showing what was typed, so it has not seen anyone else's value.
        """
        texts = {name: entry.text for name, entry in self.entries.items()}
        return texts | {name: self.seen[name] for name in self.errors if name in texts}


def context(
    request: HttpRequest,
    quote: Quote,
    today: date,
    *,
    shown: str,
    errors: Mapping[str, str] | None = None,
    additions: Additions | None = None,
    seen: Mapping[str, str] | None = None,
    clashes: Collection[str] = (),
) -> dict[str, Any]:
    priced = storage.priced_draft_of(quote, today=today, for_customer=False)
    draft, errors = priced.draft, errors or {}
    option = next((o for o in draft.options if o.id == shown), next(iter(draft.options), None))
    shown = option.id if option else ""
    entries = stored_inputs(quote, draft, shown)
    inputs = _Inputs(request.POST, entries, errors, seen or {}, clashes)
    additions = additions or Additions(None, draft, shown)
    outdated = priced.checked.outdated()
    lines = [_line(priced, option, n, inputs, outdated) for n in option.lines] if option else []
    return {
        "quote": quote,
        "draft": draft,
        "live": request.method == "POST" and "HX-Request" in request.headers,
        "seen": json.dumps(inputs.shown_texts()),
        "error": errors.get("", ""),
        "unsaved": bool(errors) or any(form.errors for form in additions.forms),
        "inputs": {name: inputs(name) for name in entries if "-" not in name},
        "cards": [_card(priced, o, inputs) for o in draft.options],
        "lists_some_customers": len(inputs("customer_id").choices) > RECENT_CUSTOMERS,
        "has_room": len(draft.options) < MAX_QUOTE_OPTIONS,
        "shown": option,
        "lines": lines,
        "review": review(priced),
        "acceptance": unconfirmed_acceptance(quote, quote.previous),
        "outdated": bool(outdated),
        "floor": priced.company.margin_floor,
        "additions": additions,
        "services": Service.objects.all(),
        "build_choices": build_choices(cast(User, request.user)),
        "requests": quote.requests.defer("document"),
    }


def _card(priced: PricedDraft, option: DraftOption, inputs: _Inputs) -> dict[str, Any]:
    figures, report = priced.prices[option.id], priced.checked.reports.get(option.id)
    return {
        "option": option,
        **{key: inputs(f"{option.id}-{key}") for key in ("name", "units")},
        "discount": inputs(f"{option.id}-discount", _("5% or amount")),
        "report": report,
        "standing": standing(report) if report else "",
        "highlights": highlights(report) if report else (),
        "requirement": requirement(report, option.units) if report else "",
        "quoted": figures.quoted,
        "taxes": [(labels.tax_label(tax.tax), tax.amount) for tax in figures.quoted.totals.taxes],
        "margin": figures.margin,
        "under_floor": figures.margin.is_under(priced.company.margin_floor),
    }


def _line(
    priced: PricedDraft, option: DraftOption, line: DraftLine, inputs: _Inputs, outdated: set[str]
) -> dict[str, Any]:
    draft, prefix = priced.draft, f"{option.id}-{line.id}"

    def hint(amount: Decimal | None) -> str:
        converted = draft.converted(amount)
        return "" if converted is None else f"{converted:f}"

    placeholders = {
        "price": hint(line.list_price.amount if line.list_price else None),
        "cost": hint(line.supplier_cost),
        "taxes": labels.rates_label(draft.taxes),
    }
    keys = ("description", "quantity", "price", "discount", "taxes", "cost")
    return {
        "line": line,
        "key": prefix,
        "name": line.description[:60],
        "each": format_number(line.quantity, 3),
        "row": priced.prices[option.id].rows[line.id],
        "flags": _flags(priced, option, line, line.id in outdated),
        **{
            key: inputs(f"{prefix}-{key}", placeholders.get(key, ""))
            for key in keys
            if f"{prefix}-{key}" in inputs.entries
        },
    }


def _flags(
    priced: PricedDraft, option: DraftOption, line: DraftLine, outdated: bool
) -> list[tuple[str, str]]:
    flags, report = [], priced.checked.reports.get(option.id)
    if line.part and line.price is not None:
        flags.append(("note", _("hand-priced")))
    if doubt := reason_to_confirm(line, priced.today):
        flags.append(("warning", doubt))
    if line.cost_in:
        flags.append(("note", _("cost in %s") % line.cost_in))
    if outdated and line.price is None:
        now = priced.checked.list_prices[line.id].amount
        price = _("no price") if now is None else format_money(now, priced.draft.catalog_currency)
        flags.append(("warning", _("catalog now: %s") % price))
    if report and any(b.part.id == line.part and b.part.retired for b in report.bom):
        flags.append(("error", _("retired")))
    if line.once:
        flags.append(("note", _("once per order")))
    return flags
