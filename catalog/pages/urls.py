from django.urls import path

from catalog.pages import photos, views

app_name = "catalog"
urlpatterns = [
    path("", views.index, name="index"),
    path("parts/<slug:slug>/", views.part_page, name="part"),
    path("parts/<slug:slug>/<slug:digest>.webp", photos.photo, name="photo"),
    path("<slug:kind>/", views.kind_list, name="kind"),
    path("<slug:kind>/compare/", views.compare, name="compare"),
]
