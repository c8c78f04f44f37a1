from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.urls import URLPattern, path

from catalog.imports.views import actions, index, preview

# Previews show costs as well as parts.
_for_editors = permission_required(
    ("catalog.change_part", "imports.change_offer"), raise_exception=True
)


def _path(route: str, view: Callable[..., Any], name: str) -> URLPattern:
    return path(route, admin.site.admin_view(_for_editors(view)), name=name)


app_name = "imports"
urlpatterns = [
    _path("", index.index, "index"),
    _path("export/", index.export, "export"),
    _path("starter-prices/", index.starter_prices, "starter_prices"),
    _path("<int:pk>/", preview.job_page, "job"),
    _path("<int:pk>/rejected.csv", preview.rejected, "rejected"),
    _path("<int:pk>/settings/", actions.change_settings, "settings"),
    _path("<int:pk>/encoding/", actions.change_encoding, "encoding"),
    _path("<int:pk>/decide/", actions.decide, "decide"),
    _path("<int:pk>/link/", actions.link, "link"),
    _path("<int:pk>/unlink/", actions.unlink, "unlink"),
    _path("<int:pk>/again/", actions.again, "again"),
    _path("<int:pk>/apply/", actions.apply, "apply"),
    _path("<int:pk>/undo/", actions.undo, "undo"),
    _path("<int:pk>/discard/", actions.discard, "discard"),
]
