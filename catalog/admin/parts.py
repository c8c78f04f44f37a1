"""The lists of parts, and the routes to the pages that edit them."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.db.models.functions import Concat, Lower
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from catalog.admin import editor, removal
from catalog.admin.dashboard import dashboard
from catalog.kinds import KINDS
from catalog.models import Part
from catalog.models.choices import STATES
from catalog.pages.display import shown
from catalog.search.results import found_parts
from catalog.services import editing, state
from catalog.templatetags.figures import money
from planner.common.fields import ListField

_KEY_FACTS = 3
_FILTERS: tuple[Any, ...] = ("state", "origin", "price_basis")


class KindFilter(admin.SimpleListFilter):
    title = _("kind")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind.key, kind.plural) for kind in KINDS.values()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Part]) -> QuerySet[Part]:
        return queryset.filter(kind=self.value()) if self.value() in KINDS else queryset


class PartAdmin(admin.ModelAdmin):
    actions = ["activate", "retire"]
    list_filter = _FILTERS
    list_per_page = 50
    ordering = ["kind", "maker", "name"]
    search_fields = ["name"]  # Any field makes Django show the box.
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def facts_shown(self) -> list[Any]:
        return ["kind_label"]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        currency = state.current().currency

        @admin.display(description=_("price"), ordering="price")
        def shown_price(part: Part) -> str:
            return money(part.price, currency)

        return ["title", shown_price, "price_date", "state", "copy", "mpn", *self.facts_shown()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": capfirst(self.opts.verbose_name_plural)})

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Part], search_term: str
    ) -> tuple[QuerySet[Part], bool]:
        return found_parts(queryset, search_term, states=STATES, ranked=False), False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # Django's bulk delete would leave no history and would not ask whether a part is in use.
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    @admin.display(description=_("part"), ordering=Lower(Concat("maker", "name")))
    def title(self, part: Part) -> str:
        return part.full_name

    @admin.display(description=_("kind"), ordering="kind")
    def kind_label(self, part: Part) -> str:
        return KINDS[part.kind].label

    @admin.display(description=_("copy"))
    def copy(self, part: Part) -> str:
        address = reverse(f"admin:catalog_{part.kind}_add", query={"copy": part.slug})
        label = _("Copy %s") % part.full_name
        return format_html('<a href="{}" aria-label="{}">{}</a>', address, label, _("Copy"))

    @admin.action(description=_("Publish the selected drafts"), permissions=["change"])
    def activate(self, request: HttpRequest, queryset: QuerySet[Part]) -> None:
        drafts = queryset.filter(state="draft").values_list("slug", flat=True)
        edits = [{"slug": slug, "state": "active"} for slug in drafts]
        count = len(editing.publish(records=edits, user=request.user).changed)
        done = ngettext("%d draft published.", "%d drafts published.", count)
        messages.info(request, done % count)

    @admin.action(description=_("Retire the selected parts…"), permissions=["change"])
    def retire(self, request: HttpRequest, queryset: QuerySet[Part]) -> HttpResponse | None:
        slugs = list(queryset.values_list("slug", flat=True)[: removal.MAX_RETIRED + 1])
        if len(slugs) > removal.MAX_RETIRED:
            messages.error(request, _("Retire at most %d parts at a time.") % removal.MAX_RETIRED)
            return None
        return redirect(reverse("admin:catalog_retire", query={"part": slugs}))

    def _part(self, request: HttpRequest, object_id: str, allowed: bool) -> Part:
        if not allowed:
            raise PermissionDenied
        if (part := self.get_object(request, object_id)) is None:
            raise Http404
        return part

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        kind = KINDS.get(self.model.KIND)
        return editor.edit(request, kind, None) if kind else editor.choose_kind(request)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        part = self._part(request, object_id, self.has_change_permission(request))
        return editor.edit(request, KINDS[part.kind], part)

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        part = self._part(request, object_id, self.has_delete_permission(request))
        return removal.delete(request, part)

    def history_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        part = self._part(request, object_id, self.has_view_permission(request))
        return redirect(reverse("admin:catalog_change_changelist", query={"slug": part.slug}))


class KindAdmin(PartAdmin):
    def facts_shown(self) -> list[Any]:
        kind = KINDS[self.model.KIND]
        fields = kind.form.base_fields
        single = [name for name in fields if not isinstance(fields[name], ListField)]
        needed = kind.form.needed or kind.own_columns[:1]
        return [self._column(fact) for fact in needed if fact in single][:_KEY_FACTS]

    def _column(self, name: str) -> Callable[[Part], str | None]:
        column = self.opts.get_field(name)

        @admin.display(description=KINDS[self.model.KIND].label_of(name), ordering=name)
        def fact(part: Part) -> str | None:
            return shown(column, getattr(part, name))

        return fact


class AllPartsAdmin(PartAdmin):
    list_filter = (KindFilter, *_FILTERS)

    def get_urls(self) -> list[URLPattern]:
        for_editors = permission_required("catalog.change_part", raise_exception=True)
        views = {"dashboard": dashboard, "retire": removal.retire, "preview": editor.preview_board}
        own = [
            path(f"{name}/", self.admin_site.admin_view(for_editors(view)), name=f"catalog_{name}")
            for name, view in views.items()
        ]
        return own + super().get_urls()
