from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class QuotesConfig(AppConfig):
    name = "planner.quotes"
    verbose_name = _("Quotes")

    def ready(self) -> None:
        from catalog import signals
        from planner.builds.catalog_hooks import edit_impact
        from planner.builds.signals import sales_build_changing
        from planner.quotes.drafts import builder_edits, catalog_hooks

        edit_impact.other_sources.add(catalog_hooks.draft_quotes)
        sales_build_changing.connect(builder_edits.record_edit)
        signals.parts_in_use.connect(catalog_hooks.quoted_parts)
        signals.currency_changed.connect(catalog_hooks.record_conversion)
        signals.currency_changed.connect(catalog_hooks.convert_services)
