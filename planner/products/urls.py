from django.urls import path

from planner.products.views import buyer, editor

app_name = "products"
urlpatterns = [
    path("products/", buyer.index, name="index"),
    path("products/<slug:slug>/", buyer.page, name="product"),
    path("products/<slug:slug>/request/", buyer.ask, name="request"),
    path("products/<slug:slug>/build/", buyer.open_in_builder, name="build"),
    path("products/<slug:slug>/<slug:digest>.webp", buyer.picture, name="picture"),
    path("admin/products/", editor.index, name="manage"),
    path("admin/products/new/", editor.new, name="new"),
    path("admin/products/from/<slug:key>/", editor.new, name="from-build"),
    path("admin/products/<int:pk>/", editor.edit, name="edit"),
    path("admin/products/<int:pk>/delete/", editor.delete, name="delete"),
]
