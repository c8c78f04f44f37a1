"""A draft's page. It is one form, so whichever button is pressed, what was typed is saved."""

import json
from dataclasses import replace
from datetime import date
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from planner.quotes import services
from planner.quotes.drafts import builder_edits, edits, storage
from planner.quotes.drafts.storage import StaleDraft
from planner.quotes.models import Quote, Service
from planner.quotes.pricing.part_lines import check_builds
from planner.quotes.schema.draft import Draft
from planner.quotes.views.editor import page
from planner.quotes.views.editor.additions import Additions, chosen_build, service_line
from planner.quotes.views.editor.inputs import merge, stored_inputs

# A write is tried again when another lands between reading the draft and saving it.
ATTEMPTS = 5


def show(request: HttpRequest, quote: Quote, today: date) -> HttpResponse:
    context = page.context(request, quote, today, shown=request.GET.get("option", ""))
    return render(request, "quotes/editor.html", context)


def edit(request: HttpRequest, quote: Quote, today: date) -> HttpResponse:
    for _attempt in range(ATTEMPTS):
        if not quote.is_draft:
            break
        try:
            return _Edit(request, quote, today).answer()
        except StaleDraft:
            quote = get_object_or_404(Quote, pk=quote.pk)
    issued = _("This quote has been issued, so your change was not saved. Revise it to change it.")
    messages.error(request, StaleDraft().messages[0] if quote.is_draft else issued)
    return HttpResponseClientRefresh() if "HX-Request" in request.headers else redirect(quote)


def copied(request: HttpRequest, quote: Quote, today: date) -> HttpResponse:
    copy = services.copy_quote(quote=quote, user=cast(User, request.user), today=today)
    message = _("Copied from %s. Choose the customer, and check the discounts and the note.")
    messages.success(request, message % quote)
    return redirect(copy)


def _seen(request: HttpRequest) -> dict[str, str]:
    try:
        return {name: str(text) for name, text in json.loads(request.POST["seen"]).items()}
    except (KeyError, ValueError, AttributeError, RecursionError):
        return {}


class _Edit:
    """One submission. htmx sends one as each field changes, and swaps in only the figures."""

    def __init__(self, request: HttpRequest, quote: Quote, today: date) -> None:
        self.request, self.quote, self.today = request, quote, today
        self.user = cast(User, request.user)
        self.live = "HX-Request" in request.headers
        self.seen = _seen(request)
        self.shown = request.POST.get("shown", "")
        pressed = "" if self.live else request.POST.get("do", "")
        self.verb, _colon, self.subject = pressed.partition(":")
        self.anchor = ""
        if self.verb == "theirs" and self.subject in self.seen:
            self.seen[self.subject] = request.POST.get(self.subject, "")

    def answer(self) -> HttpResponse:
        request, quote = self.request, self.quote
        if self.verb == "discard":
            storage.discard(quote=quote)
            messages.success(request, _("The draft has been discarded."))
            return redirect("quotes:index")
        before = check_builds(storage.current_draft(quote), today=self.today).draft
        overruled = self.subject if self.verb == "mine" else ""
        merged = merge(
            quote, before, self.shown, posted=request.POST, seen=self.seen, overruled=overruled
        )
        draft, errors = merged.draft, merged.errors
        additions = Additions(None if self.live else request.POST, draft, self.shown)
        added = None if errors or self.live else additions.apply(draft)
        if added is not None:
            try:
                acted = self._acted_on(self._with_chosen_builds(added))
                draft = check_builds(acted, today=self.today).draft
            except ValidationError as error:
                errors[""] = " ".join(error.messages)
        if draft != before or self.verb != "undo":
            try:
                storage.save_draft(quote=quote, draft=draft, today=self.today)
            except StaleDraft:
                raise
            except ValidationError as error:
                errors[""] = " ".join(error.messages)
                # What was typed in the other fields is still saved.
                draft = merged.draft
                if quote.previous_id:
                    draft = replace(draft, customer_id=before.customer_id)
                storage.save_draft(quote=quote, draft=draft, today=self.today)
        for notice in additions.line.notices:
            messages.warning(request, notice)
        if added is not None and not errors:
            return self._onward()
        if self.live and stored_inputs(quote, draft, self.shown).keys() != self.seen.keys():
            for text in errors.values():
                messages.error(request, text)
            return HttpResponseClientRefresh()
        context = page.context(
            request,
            quote,
            self.today,
            shown=self.shown,
            errors=errors,
            additions=additions,
            seen=self.seen,
            clashes=merged.clashes,
        )
        return render(request, "quotes/editor.html", context)

    def _with_chosen_builds(self, draft: Draft) -> Draft:
        for option in draft.options:
            if choice := self.request.POST.get(f"build-{option.id}"):
                draft = draft.with_option(replace(option, build=chosen_build(self.user, choice)))
        return draft

    def _acted_on(self, draft: Draft) -> Draft:
        verb, subject = self.verb, self.subject
        if verb in ("copy", "add"):
            return self._with_new_option(draft)
        if verb == "remove":
            draft = edits.remove_option(draft, subject)
        elif verb == "left":
            draft = edits.move_option_left(draft, subject)
        elif verb == "outlet":
            draft = edits.share_outlet(draft, subject)
        elif verb == "reprice":
            draft = check_builds(draft, today=self.today).repriced()
        elif verb == "build":
            self.shown = draft.option(subject).id
        elif verb == "show":
            self.shown, self.anchor = subject, "#lines"
        elif verb == "remove-line":
            draft, self.anchor = edits.remove_line(draft, self.shown, subject), "#lines"
        elif verb == "service":
            service = Service.objects.filter(pk=subject if subject.isdecimal() else 0).first()
            if service is None:
                raise ValidationError(_("That service is no longer kept."))
            everywhere = [option.id for option in draft.options]
            draft = edits.add_line(draft, service_line(draft, service), everywhere)
        if verb in ("service", "line"):
            self.anchor = "#add-line"
        return draft

    def _with_new_option(self, draft: Draft) -> Draft:
        if self.verb == "copy":
            draft = edits.copy_option(draft, self.subject)
        else:
            build = chosen_build(self.user, self.request.POST.get("new-build", ""))
            draft = edits.add_option(draft, build)
        *earlier, new = draft.options
        for option in earlier:
            # The second half of a double click finds the option that the first half added.
            if f"{option.id}-name" not in self.seen and option.build == new.build:
                draft, new = replace(draft, options=tuple(earlier)), option
        self.shown = new.id
        return draft

    def _onward(self) -> HttpResponse:
        quote = self.quote
        if self.verb == "build":
            link = builder_edits.open_in_builder(
                quote=quote, option_id=self.subject, today=self.today
            )
            return redirect(link.build)
        if self.verb == "copy-quote":
            return copied(self.request, quote, self.today)
        if self.verb == "review":
            return redirect("quotes:issue", quote.pk)
        if self.verb == "preview":
            return redirect("quotes:download", quote.pk, "pdf")
        if self.verb == "undo":
            storage.undo(quote=quote, today=self.today)
        query = {"option": self.shown} if self.shown else None
        return HttpResponseRedirect(
            reverse("quotes:quote", args=[quote.pk], query=query) + self.anchor
        )
