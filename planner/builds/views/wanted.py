"""For catalog editors: the missing products that builds name most, and a draft of each."""

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from catalog.kinds import KINDS
from planner.accounts.roles import editor_required
from planner.builds.catalog_hooks import missing_products
from planner.builds.models import UnlistedPart
from planner.common.paging import page_of

PER_PAGE = 25


@require_safe
@editor_required
def wanted(request: HttpRequest) -> HttpResponse:
    kind = request.GET.get("kind", "")
    kind = kind if kind in KINDS else ""
    page = page_of(request, missing_products.most_wanted(kind), PER_PAGE)
    found = filter(None, map(missing_products.wanted, page))
    context = {
        **admin.site.each_context(request),
        "title": _("Missing products"),
        "kinds": KINDS.values(),
        "shown": kind,
        "page": page,
        "rows": [(each, KINDS[each.example.kind]) for each in found],
    }
    return render(request, "builds/editors/wanted.html", context)


@require_POST
@editor_required
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    described = get_object_or_404(UnlistedPart, pk=pk)
    try:
        part = missing_products.make_draft(unlisted=described, user=request.user)
    except ValidationError as error:
        messages.error(request, f"{described.name}: {' '.join(error.messages)}")
        return redirect("builds:wanted")
    if part.state == "draft":
        messages.info(request, _("Check these facts against the maker's page before you publish."))
    return redirect(f"admin:catalog_{part.kind}_change", part.pk)
