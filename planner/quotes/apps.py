from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class QuotesConfig(AppConfig):
    name = "planner.quotes"
    verbose_name = _("Quotes")

    def ready(self) -> None:
        from catalog import signals
        from planner.builds.catalog_hooks import edit_impact
        from planner.builds.signals import sales_build_changing
        from planner.quotes import builder_edits, uses

        edit_impact.register(uses.draft_quotes)
        sales_build_changing.connect(builder_edits.record_edit)
        signals.parts_in_use.connect(uses.quoted_parts)
        signals.currency_changed.connect(uses.record_conversion)
        signals.currency_changed.connect(uses.convert_services)
