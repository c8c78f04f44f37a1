from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import pre_delete
from django.utils.translation import gettext_lazy as _


class BuildsConfig(AppConfig):
    name = "planner.builds"
    verbose_name = _("Builds")

    def ready(self) -> None:
        from catalog import signals
        from planner.builds.catalog_hooks import events
        from planner.builds.services import adopt_visitor_builds, limit_links_of

        user_logged_in.connect(adopt_visitor_builds)
        pre_delete.connect(limit_links_of, sender=settings.AUTH_USER_MODEL)
        signals.parts_in_use.connect(events.parts_in_builds)
        signals.currency_changed.connect(events.convert_stated_prices)
