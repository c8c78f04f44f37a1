"""The site's routes."""

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

from catalog.pages.photos import change_photo
from planner.accounts.views import admin_sign_in
from planner.ops.health import health
from planner.quotes import branding
from planner.shop.views import keep_currency

favicon = login_not_required(RedirectView.as_view(url="/static/icon.svg"))
api_index = login_not_required(RedirectView.as_view(pattern_name="api:openapi-view"))

urlpatterns = [
    path("", include("planner.builds.urls")),
    path("", include("planner.builds.sheets.urls")),
    path("", include("planner.handover.urls")),
    path("", include("planner.products.urls")),
    path("accounts/", include("planner.accounts.urls")),
    path("advisor/", include("planner.advisor.urls")),
    path("api/v1/", api_index, name="api-index"),
    path("api/v1/", include("planner.api.urls")),
    path("catalog/", include("catalog.pages.urls")),
    path("quotes/", include("planner.quotes.urls")),
    path("brand/<slug:digits>.css", branding.style_sheet, name="brand-style"),
    path("brand/<slug:digest>.png", branding.logo, name="brand-logo"),
    path("favicon.ico", favicon, name="favicon"),
    path("healthz", health, name="health"),
    path("admin/login/", admin_sign_in, name="admin-sign-in"),
    path("admin/files/", include("catalog.imports.urls")),
    path("admin/photos/<slug:slug>/", change_photo, name="part-photo"),
    path("admin/keep-currency/", keep_currency, name="keep-currency"),
    path("admin/", admin.site.urls),
]
