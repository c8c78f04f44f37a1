"""The page that changes the catalog currency."""

from typing import Any

from babel.numbers import get_currency_name
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from catalog.models import Part
from catalog.records.prices import converted
from catalog.services import currency, state
from planner.common.fields import CurrencyField, NumberField
from planner.common.locales import current_locale

_EXAMPLES = 5


class CurrencyForm(forms.Form):
    old = forms.CharField(widget=forms.HiddenInput)
    new = CurrencyField(label=_("New currency"), help_text=_("Its three-letter code, such as EUR."))
    rate = NumberField(
        label=_("Exchange rate"),
        help_text=_("Units of the new currency for one of the present one."),
    )


class CurrencyAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.changelist_view)
        return [path("", view, name="catalog_catalogsettings_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        settings = state.current()
        data = request.POST if request.method == "POST" else None
        form = CurrencyForm(data, initial={"old": settings.currency})
        context: dict[str, Any] = {
            "title": _("Catalog currency"),
            "form": form,
            "currency": settings.currency,
            "currency_name": get_currency_name(settings.currency, locale=current_locale()),
        }
        if form.is_valid():
            new, rate = form.cleaned_data["new"], form.cleaned_data["rate"]
            terms = f"{new} {rate}"
            try:
                currency.check_change(settings, **form.cleaned_data)
                if request.POST.get("reviewed") == terms:
                    count = currency.change_currency(**form.cleaned_data, user=request.user)
                    done = _("Converted %(count)d prices to %(new)s.")
                    messages.success(request, done % {"count": count, "new": new})
                    return redirect(request.path)
            except ValidationError as error:
                form.add_error(None, error.messages)
            else:
                priced = Part.objects.exclude(price=None).order_by("-price")[:_EXAMPLES]
                examples = [(p, converted(p.price, rate, new)) for p in priced]
                context["review"] = {"terms": terms, "new": new, "examples": examples}
        return render(request, "admin/catalog/currency.html", context)
