"""A visitor's request for a quote, from the builder or from a product's page."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from planner.builds.buildfile import Document
from planner.quotes.fields import PlainTextField
from planner.quotes.mail import letters
from planner.quotes.models import QuoteRequest
from planner.quotes.views.addresses import site_address


class RequestForm(forms.ModelForm):
    class Meta:
        model = QuoteRequest
        fields = ["contact", "email", "organisation", "units", "message"]
        field_classes = {"contact": PlainTextField, "organisation": PlainTextField}
        widgets = {"message": forms.Textarea({"rows": 4})}

    @transaction.atomic
    def send(
        self, request: HttpRequest, document: Document, services: Sequence[dict[str, Any]] = ()
    ) -> None:
        """Sending the same request again, as a double click does, adds nothing."""
        asked = {"document": document, "services": list(services)}
        same = QuoteRequest.objects.filter(quote=None, dismissed=False, **self.cleaned_data)
        if asked not in same.values(*asked):
            stored = QuoteRequest.objects.create(**asked, **self.cleaned_data)
            letters.tell_of_request(asked=stored, site=site_address(request))
        thanks = _("Thank you. Your request is with our sales team, who will reply to %s.")
        messages.success(request, thanks % self.cleaned_data["email"])
