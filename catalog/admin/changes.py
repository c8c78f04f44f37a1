"""The history, and the page that shows one change and takes it back."""

import json
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from catalog.admin.differences import Difference, differences
from catalog.kinds import KINDS
from catalog.models import Change, Part
from catalog.records.loading import record_of
from catalog.records.prices import PRICE_COLUMNS
from catalog.services import history, state

_SUMMARY_LENGTH = 140


class ChangeAdmin(admin.ModelAdmin):
    list_display = ["at", "slug", "action", "summary", "who", "batch"]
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

    @admin.display(description=_("what changed"))
    def summary(self, change: Change) -> str:
        if change.before is None or change.after is None:
            return (change.before or change.after or {}).get("name", "")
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
                messages.success(request, _("The change to %s is taken back.") % change.slug)
                return redirect("admin:catalog_change_changelist")
        part = Part.objects.filter(slug=change.slug).first()
        now = record_of(part) if part else None
        obstacle = history.obstacle(change, now, state.current().currency)
        context = {
            "title": str(change),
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
