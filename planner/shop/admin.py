"""The public site's switches in the admin, for administrators."""

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from planner.accounts.single_row_admin import SingleRowAdmin
from planner.common.fields import ListField
from planner.shop.embedding import SiteField
from planner.shop.models import Storefront


class StorefrontForm(forms.ModelForm):
    embedding_sites = ListField(
        label=_("Sites that may embed the product pages"),
        item=SiteField(required=False, max_length=200),
        lines=True,
        required=False,
        help_text=_("One on each line, such as https://www.example.com. With none, no site may."),
    )


@admin.register(Storefront)
class StorefrontAdmin(SingleRowAdmin):
    form = StorefrontForm
    fieldsets = [
        (
            _("What visitors see"),
            {
                "fields": ["builder", "examples", "rent", "prices", "free_advice"],
                "description": _("Everyone who has signed in sees all of it."),
            },
        ),
        (_("Embedding"), {"fields": ["embedding_sites"]}),
    ]
