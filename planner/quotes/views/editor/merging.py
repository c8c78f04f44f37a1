"""The merge that lets two people edit one draft.

The form carries what each field showed when it was sent. Only fields that differ from that are
written, and one that someone else has changed meanwhile is a clash until the user chooses a value.
"""

import json
from dataclasses import dataclass, field, replace

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.models import Quote
from planner.quotes.pricing.part_lines import check_builds
from planner.quotes.schema.draft import Draft
from planner.quotes.views.editor.inputs import StoredInput, stored_inputs

# Amounts are read in the new currency, and a discount is judged against the new prices.
_MERGE_ORDER = {"currency": -1, "discount": 1}


@dataclass
class MergedForm:
    before: Draft
    draft: Draft  # with every sound change
    seen: dict[str, str]  # what each input showed before the user typed
    errors: dict[str, str] = field(default_factory=dict)  # by input name; "" is the whole form
    clashes: set[str] = field(default_factory=set)

    def refuse(self, error: ValidationError, name: str = "") -> None:
        self.errors[name] = " ".join(error.messages)


def shown_option(request: HttpRequest) -> str:
    """The id of the option whose lines are on the page."""
    return request.POST.get("shown") or request.GET.get("option", "")


def seen_texts(request: HttpRequest) -> dict[str, str]:
    try:
        return {name: str(text) for name, text in json.loads(request.POST["seen"]).items()}
    except (KeyError, ValueError, AttributeError, RecursionError):
        return {}


def merge(
    request: HttpRequest,
    quote: Quote,
    *,
    overruled: tuple[str, str] | None = None,
    dropped: str = "",
) -> MergedForm:
    """The stored draft with what the user typed. This saves nothing.

    `overruled` is the name and digest of someone else's value that the user chose to replace.
    `dropped` names an input where the user chose to keep someone else's value.
    """
    before = check_builds(storage.current_draft(quote), today=services.seller_today()).draft
    seen, shown = seen_texts(request), shown_option(request)
    form = MergedForm(before, before, seen)
    inputs = stored_inputs(quote, before, shown)
    posted = {name: request.POST.get(name, seen[name]) for name in seen}
    edited = [name for name in seen if posted[name] != seen[name] and name != dropped]
    if any(name not in inputs for name in edited):
        form.errors[""] = _(
            "Someone has removed a line, a system or an option that you were editing."
        )
    for name in sorted(edited, key=lambda name: _MERGE_ORDER.get(name.rpartition("-")[2], 0)):
        stored = inputs.get(name)
        if stored is None or stored.reads_as_value(posted[name]):
            continue
        try:
            value = stored.field.clean(posted[name])
            if replace(stored, value=value).reads_as_value(seen[name]):
                continue
            if not stored.reads_as_value(seen[name]) and overruled != (name, stored.digest):
                form.clashes.add(name)
                raise _clash(stored)
            form.draft = stored.put(form.draft, value)
        except ValidationError as error:
            form.refuse(error, name)
        if name == "currency":
            # A new currency drops the rate, which must not look like someone else's change.
            rate = inputs["exchange_rate"]
            inputs = stored_inputs(quote, form.draft, shown) | {"exchange_rate": rate}
    return form


def _clash(stored: StoredInput) -> ValidationError:
    shown = dict(stored.choices).get(stored.text, stored.text)
    message = _("Someone else has changed this to “%s”. Yours is not saved.")
    return ValidationError(message % str(shown)[:80])
