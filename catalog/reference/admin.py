from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog.reference.forms import CloudOfferForm, LanguageModelForm
from catalog.reference.models import CloudOffer, LanguageModel
from catalog.services import state


@admin.register(LanguageModel)
class LanguageModelAdmin(admin.ModelAdmin):
    """Builds and quotes name a model by its id, so it is retired, never renamed or deleted."""

    form = LanguageModelForm
    list_display = ["name", "slug", "maker", "total_params", "max_context", "native_precision"]
    list_filter = ["maker", "retired"]
    search_fields = ["name", "slug"]

    def get_readonly_fields(self, request: HttpRequest, obj: object = None) -> list[str]:
        return ["slug"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: LanguageModel, form: Any, change: bool) -> None:
        # A shape bears on verdicts, which are cached until the catalog changes.
        with state.writing():
            super().save_model(request, obj, form, change)


@admin.register(CloudOffer)
class CloudOfferAdmin(admin.ModelAdmin):
    form = CloudOfferForm
    list_display = ["slug", "provider", "gpu", "gpus", "price", "currency", "price_date"]
    list_filter = ["provider", "gpu"]
    search_fields = ["slug", "gpu", "instance"]
    save_as = True
