"""A view for each button of the editor. Each saves what was typed, then does its own work."""

from functools import partial
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from planner.common.htmx import HtmxRequest
from planner.quotes import services
from planner.quotes.drafts import builder_edits, edits, storage
from planner.quotes.models import Quote, Service
from planner.quotes.pricing.part_lines import check_builds
from planner.quotes.schema.draft import Draft
from planner.quotes.views.editor.additions import chosen_build, service_line
from planner.quotes.views.editor.inputs import stored_inputs
from planner.quotes.views.editor.merging import seen_texts, shown_option
from planner.quotes.views.editor.page import editor_page
from planner.quotes.views.editor.saving import editor_action, save_fields, save_form


@editor_action
def autosave(request: HtmxRequest, quote: Quote) -> HttpResponse:
    """htmx sends the form as each field changes, and swaps in only the figures."""
    form = save_fields(request, quote)
    inputs = stored_inputs(quote, form.draft, shown_option(request))
    if inputs.keys() == form.seen.keys():
        return editor_page(request, quote, form)
    # Someone has added or removed a line or an option, for which the page has no place.
    for text in form.errors.values():
        messages.error(request, text)
    return HttpResponseClientRefresh()


@editor_action
def save(request: HttpRequest, quote: Quote) -> HttpResponse:
    save_form(request, quote)
    return _to_editor(request, quote)


@editor_action
def use_mine(request: HttpRequest, quote: Quote, name: str, digest: str) -> HttpResponse:
    save_form(request, quote, overruled=(name, digest))
    return _to_editor(request, quote)


@editor_action
def keep_theirs(request: HttpRequest, quote: Quote, name: str) -> HttpResponse:
    save_form(request, quote, dropped=name)
    return _to_editor(request, quote)


@editor_action
def undo(request: HttpRequest, quote: Quote) -> HttpResponse:
    save_form(request, quote)
    storage.undo(quote=quote, today=services.seller_today())
    return _to_editor(request, quote)


@editor_action
def reprice(request: HttpRequest, quote: Quote) -> HttpResponse:
    today = services.seller_today()
    save_form(request, quote, lambda draft: check_builds(draft, today=today).repriced())
    return _to_editor(request, quote)


@editor_action
def preview(request: HttpRequest, quote: Quote) -> HttpResponse:
    save_form(request, quote)
    return redirect("quotes:download", quote.pk, "pdf")


@editor_action
def review(request: HttpRequest, quote: Quote) -> HttpResponse:
    save_form(request, quote)
    return redirect("quotes:issue", quote.pk)


@editor_action
def copy_quote(request: HttpRequest, quote: Quote) -> HttpResponse:
    save_form(request, quote)
    return to_new_copy(request, quote)


@editor_action
def discard(request: HttpRequest, quote: Quote) -> HttpResponse:
    storage.discard(quote=quote)
    messages.success(request, _("The draft has been discarded."))
    return redirect("quotes:index")


@editor_action
def add_option(request: HttpRequest, quote: Quote) -> HttpResponse:
    def add(draft: Draft) -> Draft:
        build = chosen_build(cast(User, request.user), request.POST.get("new-build", ""))
        return _unless_double_click(request, draft, edits.add_option(draft, build))

    draft = save_form(request, quote, add)
    return _to_editor(request, quote, option_id=draft.options[-1].id)


@editor_action
def copy_option(request: HttpRequest, quote: Quote, option_id: str) -> HttpResponse:
    def copy(draft: Draft) -> Draft:
        return _unless_double_click(request, draft, edits.copy_option(draft, option_id))

    draft = save_form(request, quote, copy)
    return _to_editor(request, quote, option_id=draft.options[-1].id)


@editor_action
def remove_option(request: HttpRequest, quote: Quote, option_id: str) -> HttpResponse:
    save_form(request, quote, partial(edits.remove_option, option_id=option_id))
    return _to_editor(request, quote)


@editor_action
def move_option(request: HttpRequest, quote: Quote, option_id: str) -> HttpResponse:
    save_form(request, quote, partial(edits.move_option_earlier, option_id=option_id))
    return _to_editor(request, quote)


@editor_action
def share_outlet(request: HttpRequest, quote: Quote, option_id: str) -> HttpResponse:
    save_form(request, quote, partial(edits.share_outlet, option_id=option_id))
    return _to_editor(request, quote)


@editor_action
def edit_build(request: HttpRequest, quote: Quote, option_id: str) -> HttpResponse:
    save_form(request, quote)
    today = services.seller_today()
    link = builder_edits.open_in_builder(quote=quote, option_id=option_id, today=today)
    return redirect(link.build)


@editor_action
def show_lines(request: HttpRequest, quote: Quote, option_id: str) -> HttpResponse:
    save_form(request, quote)
    return _to_editor(request, quote, option_id=option_id, anchor="lines")


@editor_action
def add_line(request: HttpRequest, quote: Quote) -> HttpResponse:
    """Saving adds the line that was typed. This button then leads back to its fields."""
    save_form(request, quote)
    return _to_editor(request, quote, anchor="add-line")


@editor_action
def add_service(request: HttpRequest, quote: Quote, service_id: int) -> HttpResponse:
    def add(draft: Draft) -> Draft:
        service = Service.objects.filter(pk=service_id).first()
        if service is None:
            raise ValidationError(_("That service is no longer kept."))
        everywhere = [option.id for option in draft.options]
        return edits.add_line(draft, service_line(draft, service), everywhere)

    save_form(request, quote, add)
    return _to_editor(request, quote, anchor="add-line")


@editor_action
def remove_line(request: HttpRequest, quote: Quote, option_id: str, line_id: str) -> HttpResponse:
    save_form(request, quote, partial(edits.remove_line, option_id=option_id, line_id=line_id))
    return _to_editor(request, quote, anchor="lines")


def to_new_copy(request: HttpRequest, quote: Quote) -> HttpResponse:
    user, today = cast(User, request.user), services.seller_today()
    copy = services.copy_quote(quote=quote, user=user, today=today)
    message = _("Copied from %s. Choose the customer, and check the discounts and the note.")
    messages.success(request, message % quote)
    return redirect(copy)


def _unless_double_click(request: HttpRequest, draft: Draft, with_new_option: Draft) -> Draft:
    """The second half of a double click finds the option that the first half added."""
    seen, new = seen_texts(request), with_new_option.options[-1]
    unseen = [option for option in draft.options if f"{option.id}-name" not in seen]
    return draft if any(option.build == new.build for option in unseen) else with_new_option


def _to_editor(
    request: HttpRequest, quote: Quote, *, option_id: str = "", anchor: str | None = None
) -> HttpResponse:
    shown = option_id or shown_option(request)
    query = {"option": shown} if shown else None
    return redirect(reverse("quotes:quote", args=[quote.pk], query=query, fragment=anchor))
