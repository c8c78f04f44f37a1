"""The history, and the page that shows one change and takes it back."""

import json
from functools import reduce
from operator import or_
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from catalog.kinds import KINDS
from catalog.models import Change, Part
from catalog.models.choices import STATES
from catalog.pages.differences import Difference, differences
from catalog.records.loading import record_of
from catalog.records.prices import PRICE_COLUMNS
from catalog.records.spellings import full_name
from catalog.search import search
from catalog.search.results import among_hits
from catalog.services import history, state
from planner.common.text import MAX_QUERY_WORDS

_SUMMARY_LENGTH = 140
_NAMING_COLUMNS = ("maker", "name", "mpn", "barcode")


class ChangeAdmin(admin.ModelAdmin):
    empty_value_display = ""
    list_display = ["at", "part", "action", "summary", "who", "batch"]
    list_filter = ["action"]
    list_per_page = 50
    search_fields = ["slug", "who", "batch"]
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("History")})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Change]:
        part = Part.objects.filter(slug=OuterRef("slug"))
        names = {f"part_{name}": Subquery(part.values(name)) for name in ("maker", "name")}
        return super().get_queryset(request).annotate(**names)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Change], search_term: str
    ) -> tuple[QuerySet[Change], bool]:
        """Also the parts that the catalog's search finds, and deleted ones by their last record."""
        found, _repeats = super().get_search_results(request, queryset, search_term)
        if not (words := search_term.split()[:MAX_QUERY_WORDS]):
            return found, False
        hits = [hit for hit in search(None, search_term, states=STATES) if hit.has_every_word]
        parts = among_hits(Part.objects.all(), hits)
        deleted = Change.objects.filter(action="deleted")
        for word in words:
            either = (Q(**{f"before__{name}__icontains": word}) for name in _NAMING_COLUMNS)
            deleted = deleted.filter(reduce(or_, either))
        named = Q(slug__in=parts.values("slug")) | Q(slug__in=deleted.values("slug"))
        return found | queryset.filter(named), False

    @admin.display(description=_("part"), ordering="slug")
    def part(self, change: Any) -> str:
        """Its name today. A deleted part has only its id, except where it is recorded whole."""
        if change.part_name:
            return full_name(change.part_maker, change.part_name)
        whole = {} if change.before and change.after else change.before or change.after
        return full_name(whole.get("maker", ""), whole["name"]) if whole else str(change.slug)

    @admin.display(description=_("what changed"))
    def summary(self, change: Change) -> str:
        if change.before is None or change.after is None:
            return ""
        found = _differences(change)
        if "price" in change.after and set(change.after) <= set(PRICE_COLUMNS):
            # The price's date, basis and method follow it, and are on the change's own page.
            found = found[:1]
        lines = (f"{label}: {old} → {new}" for label, old, new in found)
        return Truncator("; ".join(lines)).chars(_SUMMARY_LENGTH)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        may_revert = request.user.has_perm("catalog.change_part")
        if not self.has_view_permission(request) or (request.method == "POST" and not may_revert):
            raise PermissionDenied
        if (change := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            try:
                history.revert(change=change, user=request.user)
            except ValidationError as error:
                messages.error(request, " ".join(error.messages))
            else:
                messages.success(request, _("The change to %s is taken back.") % self.part(change))
                return redirect("admin:catalog_change_changelist")
        part = Part.objects.filter(slug=change.slug).first()
        now = record_of(part) if part else None
        obstacle = history.obstacle(change, now, state.current().currency)
        context = {
            "title": f"{change.get_action_display()}: {self.part(change)}",
            "change": change,
            "part": part,
            "differences": _differences(change),
            "obstacle": obstacle,
            "may_revert": may_revert and not obstacle,
            "record": json.dumps(now | change.before) if now and change.before else "",
        }
        return render(request, "admin/catalog/change.html", context)


def _differences(change: Change) -> list[Difference]:
    currencies = (change.currency, change.new_currency)
    return differences(KINDS[change.kind], change.before, change.after, currencies)
