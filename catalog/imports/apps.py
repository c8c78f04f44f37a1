from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ImportsConfig(AppConfig):
    name = "catalog.imports"
    verbose_name = _("Suppliers")

    def ready(self) -> None:
        from catalog.imports.costs import convert_costs
        from catalog.imports.import_log import log_conversion
        from catalog.imports.opendb.links import link_loaded_cards
        from catalog.signals import currency_changed, starter_parts_loaded

        currency_changed.connect(convert_costs)
        currency_changed.connect(log_conversion)
        starter_parts_loaded.connect(link_loaded_cards)
