"""What the editor's template shows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from planner.accounts.roles import SignedInRequest
from planner.common.locales import format_money
from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.exports import display_text, labels
from planner.quotes.issuing.issue import unconfirmed_acceptance
from planner.quotes.issuing.review import reason_to_confirm, review
from planner.quotes.models import Quote, Service
from planner.quotes.pricing.data_sheet import circuits_needed, highlights, verdict_summary
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.draft import DraftLine, DraftOption
from planner.quotes.schema.limits import MAX_QUOTE_OPTIONS
from planner.quotes.views.editor.additions import Additions, build_choices
from planner.quotes.views.editor.inputs import RECENT_CUSTOMERS, StoredInput, stored_inputs
from planner.quotes.views.editor.merging import MergedForm, shown_option

# An empty field of a line shows in grey what it stands for, which these fields of the quote decide.
_PLACEHOLDER_FOLLOWS = {
    "price": ("currency", "exchange_rate"),
    "cost": ("currency", "exchange_rate"),
    "taxes": ("taxes",),
}


@dataclass(frozen=True)
class ShownInput:
    name: str
    stored: StoredInput
    text: str
    error: str
    replaces: bool  # The open page still shows another value.
    placeholder: str
    clashes: bool  # Someone else has changed it too, and the user has yet to choose.

    @property
    def field(self) -> forms.Field:
        return self.stored.field

    @property
    def kind(self) -> str:
        if isinstance(self.field, forms.ChoiceField):
            return "select"
        if isinstance(self.field.widget, forms.Textarea) or "\n" in self.text:
            return "textarea"
        return "date" if isinstance(self.field, forms.DateField) else "text"


@dataclass(frozen=True)
class _Inputs:
    stored: Mapping[str, StoredInput]
    posted: Mapping[str, Any]
    form: MergedForm

    def shown(self, name: str, placeholder: str = "", follows: tuple[str, ...] = ()) -> ShownInput:
        """`follows` names the inputs whose change makes the placeholder out of date."""
        stored, error = self.stored[name], self.form.errors.get(name, "")
        posted = self.posted.get(name)
        replaces = posted is not None and not error and not stored.reads_as_value(posted)
        if posted == "":
            replaces |= any(self.stored[key].text != self.form.seen.get(key) for key in follows)
        text = (posted or "") if error else stored.text
        clashes = name in self.form.clashes
        return ShownInput(name, stored, text, error, replaces, placeholder, clashes)

    def seen_texts(self) -> dict[str, str]:
        """What the next submission is compared with.

        A refused field goes on showing what was typed, so it has not seen anyone else's value.
        """
        texts = {name: stored.text for name, stored in self.stored.items()}
        return texts | {name: self.form.seen[name] for name in self.form.errors if name in texts}


def editor_page(
    request: SignedInRequest,
    quote: Quote,
    form: MergedForm | None = None,
    additions: Additions | None = None,
) -> HttpResponse:
    """The stored draft, with the errors of `form` and `additions` if they were just sent."""
    priced = storage.priced_draft_of(quote, today=services.seller_today(), for_customer=False)
    draft, wanted = priced.draft, shown_option(request)
    option = next((o for o in draft.options if o.id == wanted), next(iter(draft.options), None))
    option_id = option.id if option else ""
    form = form or MergedForm(draft, draft, seen={})
    additions = additions or Additions(None, draft, option_id)
    inputs = _Inputs(stored_inputs(quote, draft, option_id), request.POST, form)
    outdated = priced.checked.outdated()
    lines = [_line(priced, option, n, inputs, outdated) for n in option.lines] if option else []
    context = {
        "quote": quote,
        "draft": draft,
        "live": request.method == "POST" and bool(request.htmx),
        "seen": json.dumps(inputs.seen_texts()),
        "error": form.errors.get("", ""),
        "unsaved": bool(form.errors) or any(each.errors for each in additions.forms),
        "inputs": {name: inputs.shown(name) for name in inputs.stored if "-" not in name},
        "panels": [_option_panel(priced, each, inputs) for each in draft.options],
        "lists_some_customers": len(inputs.stored["customer_id"].choices) > RECENT_CUSTOMERS,
        "has_room": len(draft.options) < MAX_QUOTE_OPTIONS,
        "shown": option,
        "lines": lines,
        "review": review(priced),
        "acceptance": unconfirmed_acceptance(quote, quote.previous),
        "outdated": bool(outdated),
        "floor": priced.company.margin_floor,
        "additions": additions,
        "services": Service.objects.all(),
        "build_choices": build_choices(request.user),
        "zone": priced.company.zone,
        "requests": quote.requests.defer("document"),
    }
    return render(request, "quotes/editor/page.html", context)


def _option_panel(priced: PricedDraft, option: DraftOption, inputs: _Inputs) -> dict[str, Any]:
    figures, report = priced.prices[option.id], priced.checked.reports.get(option.id)
    return {
        "option": option,
        "name": inputs.shown(f"{option.id}-name"),
        "units": inputs.shown(f"{option.id}-units"),
        "discount": inputs.shown(f"{option.id}-discount", _("5% or amount")),
        "report": report,
        "verdict": verdict_summary(report) if report else "",
        "highlights": highlights(report) if report else (),
        "requirement": circuits_needed(report, option.units) if report else "",
        "total": figures.quoted.totals.total,
        "sums": display_text.option_sums(figures.quoted, priced.draft.currency),
        "total_label": labels.total_label(figures.quoted.fully_priced),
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
    shown = {
        key: inputs.shown(name, placeholders.get(key, ""), _PLACEHOLDER_FOLLOWS.get(key, ()))
        for key in ("description", "quantity", "price", "discount", "taxes", "cost")
        if (name := f"{prefix}-{key}") in inputs.stored
    }
    return {
        "line": line,
        "key": prefix,
        "row": priced.prices[option.id].rows[line.id],
        "flags": _flags(priced, option, line, line.id in outdated),
        **shown,
    }


def _flags(
    priced: PricedDraft, option: DraftOption, line: DraftLine, outdated: bool
) -> list[tuple[str, str]]:
    flags, report = [], priced.checked.reports.get(option.id)
    if line.part and line.price is not None:
        flags.append(("note", _("hand-priced")))
    if reason := reason_to_confirm(line, priced.today):
        flags.append(("warning", reason))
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
