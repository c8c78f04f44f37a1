"""The one step of setting up that changes nothing."""

from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from planner.shop.models import Storefront


@login_required
@permission_required("shop.change_storefront", raise_exception=True)
@require_POST
def keep_currency(request: HttpRequest) -> HttpResponse:
    Storefront.objects.update_or_create(pk=1, defaults={"currency_confirmed": True})
    return redirect("admin:index")
