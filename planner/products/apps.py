from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ProductsConfig(AppConfig):
    name = "planner.products"
    verbose_name = _("Products")

    def ready(self) -> None:
        from catalog import signals
        from planner.builds.catalog_hooks import edit_impact
        from planner.products import catalog_hooks

        edit_impact.offer_sources.add(catalog_hooks.products_with)
        signals.parts_in_use.connect(catalog_hooks.parts_in_products)
        signals.currency_changed.connect(catalog_hooks.convert_prices)
