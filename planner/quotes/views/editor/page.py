"""What the editor's template shows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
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
from planner.quotes.exports import labels
from planner.quotes.exports.option_text import option_sums, system_figure
from planner.quotes.issuing.issue import unconfirmed_acceptance
from planner.quotes.issuing.review import reason_to_confirm, review
from planner.quotes.models import Quote, Service
from planner.quotes.pricing.compliance import compliance_rows
from planner.quotes.pricing.data_sheet import highlights, verdict_summary
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.document import DocumentSystem
from planner.quotes.schema.draft import DraftLine, DraftOption, DraftSystem, LineGroup
from planner.quotes.schema.equipment import EQUIPMENT_FIELDS
from planner.quotes.schema.limits import MAX_QUOTE_OPTIONS
from planner.quotes.site.loads import circuits_of
from planner.quotes.views.editor.additions import Additions
from planner.quotes.views.editor.build_choices import build_choices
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
    groups = [_group(priced, option, g, inputs, outdated) for g in option.groups] if option else []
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
        "groups": groups,
        "has_lines": any(group["lines"] for group in groups),
        "has_requirements": any(group["requirements"] for group in groups),
        "review": review(priced),
        "acceptance": unconfirmed_acceptance(quote, quote.previous),
        "outdated": bool(outdated),
        "floor": priced.company.margin_floor,
        "additions": additions,
        "services": Service.objects.all(),
        "build_choices": build_choices(request.user),
        "zone": priced.company.zone,
        "requests": services.requests_behind(quote),
    }
    return render(request, "quotes/editor/page.html", context)


def _option_panel(priced: PricedDraft, option: DraftOption, inputs: _Inputs) -> dict[str, Any]:
    figures, reports = priced.prices[option.id], priced.checked.reports
    pairs = zip(option.systems, figures.quoted.systems, strict=True)
    return {
        "option": option,
        "name": inputs.shown(f"{option.id}-name"),
        "discount": inputs.shown(f"{option.id}-discount", _("5% or amount")),
        "systems": [_system_panel(priced, system, quoted, inputs) for system, quoted in pairs],
        "circuits": circuits_of(option, reports),
        "total": figures.quoted.totals.total,
        "sums": option_sums(figures.quoted, priced.draft.currency),
        "total_label": labels.total_label(figures.quoted.fully_priced),
        "margin": figures.margin,
        "under_floor": figures.margin.is_under(priced.company.margin_floor),
    }


def _system_panel(
    priced: PricedDraft, system: DraftSystem, quoted: DocumentSystem, inputs: _Inputs
) -> dict[str, Any]:
    report, currency = priced.checked.reports.get(system.id), priced.draft.currency
    return {
        "system": system,
        "name": inputs.shown(f"{system.id}-name", replace(system, name="").title),
        "units": inputs.shown(f"{system.id}-units"),
        "weight": inputs.shown(f"{system.id}-weight_kg"),
        "report": report,
        "verdict": verdict_summary(report) if report else "",
        "highlights": highlights(report) if report else (),
        "each": system_figure(quoted, quoted.unit_net, currency),
    }


def _group(
    priced: PricedDraft, option: DraftOption, group: LineGroup, inputs: _Inputs, outdated: set[str]
) -> dict[str, Any]:
    answers = compliance_rows(group, priced.checked.reports.get(group.id))
    return {
        "id": group.id,
        "title": group.title if isinstance(group, DraftSystem) else _("The whole order"),
        "is_system": isinstance(group, DraftSystem),
        "lines": [_line(priced, option, group, line, inputs, outdated) for line in group.lines],
        "requirements": [
            {
                "id": asked.id,
                "row": row,
                "offered": inputs.shown(f"{group.id}-{asked.id}-offered"),
                "complies": inputs.shown(f"{group.id}-{asked.id}-complies"),
            }
            for asked, row in zip(group.requirements, answers, strict=True)
        ],
    }


def _line(
    priced: PricedDraft,
    option: DraftOption,
    group: LineGroup,
    line: DraftLine,
    inputs: _Inputs,
    outdated: set[str],
) -> dict[str, Any]:
    draft, prefix = priced.draft, f"{group.id}-{line.id}"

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
    names = (f"{prefix}-{key}" for key in EQUIPMENT_FIELDS)
    figures = [inputs.shown(name) for name in names if name in inputs.stored]
    return {
        "line": line,
        "figures": figures,
        "figures_are_refused": any(figure.error for figure in figures),
        "key": prefix,
        "row": priced.prices[option.id].rows[group.id, line.id],
        "flags": _flags(priced, line, line.id in outdated),
        **shown,
    }


def _flags(priced: PricedDraft, line: DraftLine, outdated: bool) -> list[tuple[str, str]]:
    flags = [("note", _("optional"))] if line.optional else []
    if line.part and line.price is not None:
        flags.append(("note", _("hand-priced")))
    if reason := reason_to_confirm(line, priced.today):
        flags.append(("warning", reason))
    if line.discount_in:
        flags.append(("warning", _("discount typed in %s") % line.discount_in))
    if line.equipment:
        flags.append(("note", _("on the site sheet")))
    if line.cost_in:
        flags.append(("note", _("cost in %s") % line.cost_in))
    if outdated and line.price is None:
        now = priced.checked.list_prices[line.id].amount
        price = _("no price") if now is None else format_money(now, priced.draft.catalog_currency)
        flags.append(("warning", _("catalog now: %s") % price))
    if line.part in priced.checked.retired:
        flags.append(("error", _("retired")))
    if line.once:
        flags.append(("note", _("once per order")))
    return flags
