"""Suppliers' profiles, and what loads have taught the site. Loads themselves are in `views`."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from catalog.imports.models import Link, MakerAlias, Offer, Supplier
from catalog.imports.prices.headings import ROLES
from catalog.imports.profile_form import FORMAT_FIELDS, PRICING_FIELDS, ProfileForm
from catalog.services import state
from planner.common.locales import format_money

PART_SEARCH = ("part__slug", "part__maker", "part__name", "part__mpn")


@admin.register(Supplier)
class SupplierAdmin(admin.ModelAdmin):
    form = ProfileForm
    list_display = ("name", "rule", "percent", "currency", "rate")
    search_fields = ("name",)
    readonly_fields = ("chosen_columns",)
    fieldsets = (
        (None, {"fields": ("name", *PRICING_FIELDS)}),
        (
            _("Files (what is left blank is detected)"),
            {"fields": (*FORMAT_FIELDS, "chosen_columns")},
        ),
    )

    @admin.display(description=_("Columns, as chosen on a preview"))
    def chosen_columns(self, supplier: Supplier) -> str:
        chosen = supplier.columns.items()
        return "; ".join(f"{ROLES[role]}: {column}" for role, column in chosen if column) or "–"


class ImportedRowsAdmin(admin.ModelAdmin):
    """Made by loads, so there is nothing to add or edit; a wrong one is deleted."""

    list_filter = ("supplier",)
    list_select_related = ("supplier", "part")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Offer)
class OfferAdmin(ImportedRowsAdmin):
    search_fields = (*PART_SEARCH, "sku")
    ordering = ("part__slug", "cost")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        currency = state.current().currency

        @admin.display(description=_("cost"), ordering="cost")
        def shown_price(offer: Offer) -> str:
            return format_money(offer.cost, currency)

        @admin.display(description=_("promotional cost"), ordering="promo_cost")
        def promotion(offer: Offer) -> str | None:
            return format_money(offer.promo_cost, currency) if offer.promo_cost else None

        return ["part", "supplier", "sku", shown_price, promotion, "promo_ends", "stock", "seen_on"]


@admin.register(Link)
class LinkAdmin(ImportedRowsAdmin):
    list_display = ("key", "supplier", "part")
    search_fields = (*PART_SEARCH, "key")


@admin.register(MakerAlias)
class MakerAliasAdmin(admin.ModelAdmin):
    list_display = ("alias", "maker")
    search_fields = ("alias", "maker")
