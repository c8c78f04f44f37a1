"""A customer's details, as the customer's page, the editor and a quote file all read them."""

from django import forms

from planner.quotes.fields import PlainTextField
from planner.quotes.models import Customer


class CustomerForm(forms.ModelForm):
    class Meta:
        model = Customer
        fields = ["name", "contact", "email", "phone", "tax_id", "address"]
        field_classes = {name: PlainTextField for name in fields if name != "email"}
        widgets = {"address": forms.Textarea({"rows": 3})}
