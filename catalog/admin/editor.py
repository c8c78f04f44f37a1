"""The page that adds, copies and edits a part of any kind."""

import hashlib
import json
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.core import signing
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from catalog.admin import form_data, form_layout
from catalog.forms.base import Record
from catalog.kinds import KINDS, Kind
from catalog.models import Change, Part
from catalog.pages.board_drawing import board_svg
from catalog.pages.differences import differences
from catalog.records.loading import copy_of, record_of, records
from catalog.records.merging import merged
from catalog.records.prices import new_date_fault, restamped
from catalog.records.spellings import full_name
from catalog.records.validation import FieldProblems, examine
from catalog.services import editing, state
from catalog.services.batch_write import StalePart
from catalog.services.duplicates import duplicate_warnings
from catalog.services.successors import stored_successor_fault
from planner.common.money import parse_money
from planner.common.numbers import ungrouped

_BOARD = KINDS["motherboard"]
_SALT = "catalog.editor"


def choose_kind(request: HttpRequest) -> HttpResponse:
    context = {"title": _("Add a part"), "kinds": KINDS.values()}
    return render(request, "admin/catalog/choose_kind.html", context)


def edit(request: HttpRequest, kind: Kind, part: Part | None) -> HttpResponse:
    page = _Editor(request, kind, part)
    if request.method != "POST":
        if part is None and "copy" in request.GET:
            original = get_object_or_404(kind.model, slug=slugify(request.GET["copy"]))
            return page.show(copy_of(record_of(original)))
        return page.show(page.stored or {})
    page.resume(request.POST.get("base", ""))
    entered = form_data.read(kind.form, request.POST)
    if "rows" in request.POST:
        focus = form_data.change_rows(kind.form, entered, request.POST["rows"].split("-"))
        return trigger_client_event(page.show(entered, focus=focus), "rows-changed", after="settle")
    return page.save(form_data.without_blank_rows(kind.form, entered))


@require_POST
def preview_board(request: HttpRequest) -> HttpResponse:
    """The drawing of a board as it is being typed."""
    context = _preview(form_data.read(_BOARD.form, request.POST))
    response = render(request, "admin/catalog/board_preview.html", context)
    if context["svg"]:
        trigger_client_event(response, "previewed", after="settle")
    return response


def _preview(entered: Record) -> dict[str, Any]:
    entered = form_data.without_blank_rows(_BOARD.form, entered)
    # A board can be drawn and tried before it has a name or a price.
    facts = {key: entered.get(key) for key in (*_BOARD.own_columns, *_BOARD.rows)}
    name = entered.get("name") or _("This board")
    record, problems = examine(_BOARD.key, {**facts, "slug": "board-on-trial", "name": name})
    return {
        "faults": form_layout.faults_of(_BOARD, problems),
        "svg": "" if problems else board_svg(record),
        "board_json": "" if problems else json.dumps(record),
    }


class _Editor:
    """One request to the page.

    The form carries, signed, the record that it started from. That tells this editor's changes
    from those that someone else has saved since.
    """

    def __init__(self, request: HttpRequest, kind: Kind, part: Part | None) -> None:
        self.request, self.kind, self.part = request, kind, part
        self.currency = state.current().currency
        # Read after the version, so a write in between makes the save stale rather than lost.
        self.base = self.stored = record_of(part) if part else None
        self.base_currency = self.currency

    def resume(self, signed: str) -> None:
        try:
            self.base, self.base_currency = signing.loads(signed, salt=_SALT)
        except signing.BadSignature:
            raise BadRequest(_("This form is damaged. Open the part again.")) from None
        if (self.base and self.base["slug"]) != (self.part and self.part.slug):
            raise BadRequest(_("This form belongs to another part."))

    def save(self, entered: Record) -> HttpResponse:
        record, problems = self._examined(entered)
        if problems:
            return self.show(entered, problems)
        if self._is_saved_already(record):
            return self._saved(record["slug"])
        if self.base and self.stored and self.base != self.stored:
            return self._reconcile(self.base, record, self.stored)
        if self.part and record == self.stored:
            messages.info(self.request, _("Nothing has changed."))
            return self._done(self.part)
        digest = hashlib.sha256(json.dumps(record).encode()).hexdigest()
        if self.request.POST.get("reviewed") != digest and (review := self._review(record)):
            return self.show(entered, review=review | {"digest": digest})
        try:
            version = self.part.version if self.part else 0
            editing.save_record(record=record, user=self.request.user, version=version)
        except StalePart:
            if self._is_saved_already(record):
                return self._saved(record["slug"])
            raced = _("Someone else has just changed this part. Save again.")
            cause = raced if self.part else _("Another part has the id %s.") % record["slug"]
            return self.show(entered, [(("slug",), cause)])
        except ValidationError as error:
            causes = error.message_dict.items()
            return self.show(entered, [((key,), " ".join(cause)) for key, cause in causes])
        return self._saved(record["slug"])

    def _is_saved_already(self, record: Record) -> bool:
        """Whether the catalog has this very edit, as it does when a form is sent twice."""
        now = next(iter(records([record["slug"]])), None)
        if not (self.base and now):
            return now == record
        return record != self.base and merged(base=self.base, mine=record, theirs=now)[0] == now

    def _review(self, record: Record) -> dict[str, Any]:
        """What the editor should see before this is saved; empty if there is nothing."""
        review: dict[str, Any] = {}
        if warnings := duplicate_warnings(self.stored, record):
            review["warnings"] = warnings
        if self.part and editing.in_use([record["slug"]]):
            review["record"] = json.dumps(record)
            review["differences"] = self._differences(self.stored, record)
        return review

    def _saved(self, slug: str) -> HttpResponse:
        part = get_object_or_404(Part, slug=slug)
        text = _("Saved %s.") % part
        if Message(messages.SUCCESS, text) not in messages.get_messages(self.request):
            messages.success(self.request, text)
        return self._done(part)

    def _examined(self, entered: Record) -> tuple[Record, FieldProblems]:
        entered["starter_price"] = bool(self.base and self.base["starter_price"])
        if self.part:
            entered["slug"] = self.part.slug
        entered["price"] = ungrouped(entered["price"])
        record, problems = examine(self.kind.key, entered | {"slug": _slug_for(entered)})
        if not _slug_for(entered):
            problems = [problem for problem in problems if problem[0] != ("slug",)]
            if record["name"]:
                problems.append((("slug",), _("Type an id: the name has no Latin letters.")))
        if record["price"] is not None:
            problems += self._currency_problems(entered["price"], record["price"])
        problems += self._slips(record)
        if problems:
            return record, problems
        if self.base:
            # Ticked boxes arrive in the form's order, which is no change.
            same = set(record["unconfirmed"]) == set(self.base["unconfirmed"])
            record["unconfirmed"] = (self.base if same else record)["unconfirmed"]
        return restamped(self.base, record, timezone.localdate()), problems

    def _slips(self, record: Record) -> FieldProblems:
        """Only in what this edit changes, so that an old one does not stop other edits."""
        causes = {"price_date": new_date_fault(self.base, record, timezone.localdate())}
        if record["successor"] != (self.base or {}).get("successor"):
            causes["successor"] = stored_successor_fault(record["successor"])
        return [((key,), cause) for key, cause in causes.items() if cause]

    def _currency_problems(self, text: str, price: str) -> FieldProblems:
        was, self.base_currency = self.base_currency, self.currency
        if was != self.currency and price != (self.base or {}).get("price"):
            cause = _("The catalog currency is now %s. Check the price.") % self.currency
            return [(("price",), cause)]
        try:
            parse_money(text, currency=self.currency)
        except ValidationError as error:
            return [(("price",), error.messages[0])]
        return []

    def _reconcile(self, base: Record, mine: Record, theirs: Record) -> HttpResponse:
        """Show what someone else saved meanwhile, and offer both edits together. Saves nothing."""
        record, contested = merged(base=base, mine=mine, theirs=theirs)
        last = Change.objects.filter(slug=record["slug"]).first()
        conflict = {"last": last, "differences": self._differences(base, theirs)}
        cause = _("You both changed this. Saving again keeps yours.")
        self.base = theirs
        return self.show(record, [(place, cause) for place in contested], conflict=conflict)

    def _differences(self, before: Record | None, after: Record) -> Any:
        return differences(self.kind, before, after, (self.currency, self.currency))

    def _done(self, part: Part) -> HttpResponse:
        return redirect(f"admin:catalog_{self.kind.key}_change", part.pk)

    def show(
        self,
        entered: Record,
        problems: FieldProblems | None = None,
        focus: list[str] | None = None,
        **extra: Any,
    ) -> HttpResponse:
        page = form_layout.layout_of(self.kind, entered, problems or [], focus or [], self.currency)
        if self.part:
            page.form.fields["slug"].widget.attrs["readonly"] = True
        else:
            page.form["slug"].help_text = _("Blank makes one from the name. It never changes.")
        context = {
            "title": str(self.part or _("New %s") % self.kind.model._meta.verbose_name),
            "kind": self.kind,
            "part": self.part,
            "layout": page,
            "base": signing.dumps([self.base, self.base_currency], salt=_SALT, compress=True),
            "successors": form_layout.successors(self.kind.key, [entered.get("slug", "")]),
            **extra,
        }
        if self.kind is _BOARD:
            context["preview"] = _preview(entered)
            context["gpus"] = form_layout.suggestions("gpu", gpu__form="pcie")
            context["cases"] = form_layout.suggestions("case")
        return render(self.request, "admin/catalog/editor.html", context)


def _slug_for(entered: Record) -> str:
    named = full_name(entered["maker"] or "", entered["name"] or "")
    return (entered["slug"] or "").strip() or slugify(named)[:120]
