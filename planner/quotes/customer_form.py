"""A customer's details, as the customer's page, the editor and a quote file all read them."""

from django import forms
from django.utils.translation import gettext_lazy as _

from planner.common.fields import TextField
from planner.quotes.fields import text_field
from planner.quotes.models import Customer
from planner.quotes.schema.limits import ADDRESS_LENGTH


class CustomerForm(forms.ModelForm):
    address = text_field(
        label=_("Address"), max_length=ADDRESS_LENGTH, widget=forms.Textarea({"rows": 3})
    )

    class Meta:
        model = Customer
        fields = ["name", "contact", "email", "phone", "tax_id", "address"]
        field_classes = dict.fromkeys(["name", "contact", "phone", "tax_id"], TextField)
