"""Company details, fonts and services, for administrators."""

from string import hexdigits
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from PIL import ImageColor

from planner.accounts.single_row_admin import SingleRowAdmin
from planner.common.pictures import PictureField
from planner.common.uploads import KeepsUploads
from planner.quotes.exports.fonts import MAX_FONT_BYTES, read_font
from planner.quotes.exports.logo import logo_address
from planner.quotes.fields import TaxesField
from planner.quotes.models import Company, Font, Logo, Service


def _time_zones() -> list[tuple[str, Any]]:
    return [("", _("The site’s own")), *((zone, zone) for zone in sorted(available_timezones()))]


class CompanyForm(KeepsUploads, forms.ModelForm):
    # Over 300 dpi at the size that it prints.
    new_logo = PictureField(label=_("New logo"), required=False, size=(900, 300), format="PNG")
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_time_zones,
        required=False,
        help_text=Company._meta.get_field("time_zone").help_text,
    )

    def clean_accent(self) -> str:
        if not (typed := self.cleaned_data["accent"].lower()):
            return ""
        try:
            colour = ImageColor.getrgb(f"#{typed}" if set(typed) <= set(hexdigits) else typed)
        except ValueError:
            raise ValidationError(_("Give a colour such as #0f766e.")) from None
        return "#" + bytes(min(channel, 255) for channel in colour[:3]).hex()

    def clean_taxes(self) -> str:
        field = TaxesField()
        return field.prepare_value(field.clean(self.cleaned_data["taxes"]))


@admin.register(Company)
class CompanyAdmin(SingleRowAdmin):
    form = CompanyForm
    readonly_fields = ["current_logo"]
    fieldsets = [
        (None, {"fields": ["name", "address", "contact", "email", "phone", "tax_id"]}),
        (_("Logo and colour"), {"fields": ["current_logo", "new_logo", "remove_logo", "accent"]}),
        (
            _("New quotes"),
            {"fields": ["taxes", "valid_days", "lead_time", "payment_terms", "terms", "paper"]},
        ),
        (_("Mail"), {"fields": ["sales_email"]}),
        (_("Policy"), {"fields": ["margin_floor", "number_prefix", "time_zone"]}),
    ]

    @admin.display(description=_("Logo"))
    def current_logo(self, company: Company) -> str:
        if company.logo_id is None:
            return "–"
        address = logo_address(company.logo_id)
        return format_html('<img src="{}" alt="{}" height="60">', address, _("Logo"))

    def save_model(self, request: HttpRequest, obj: Company, form: Any, change: bool) -> None:
        if logo := form.cleaned_data["new_logo"]:
            obj.logo = Logo.objects.get_or_create(
                digest=logo.digest, defaults={"png": logo.content}
            )[0]
        elif form.cleaned_data["remove_logo"]:
            obj.logo = None
        obj.save()


class FontForm(forms.ModelForm):
    file = forms.FileField(
        label=_("Font file"),
        help_text=_(
            "TrueType or OpenType, up to 50 MB. PDFs use it for the characters that their own "
            "font lacks, such as Chinese, Japanese, Korean or Thai."
        ),
    )

    def clean_file(self) -> Font:
        font = read_font(self.cleaned_data["file"].read(MAX_FONT_BYTES + 1))
        if Font.objects.filter(digest=font.digest).exists():
            raise ValidationError(_("This font has been added already."))
        self.instance = font
        return font


@admin.register(Font)
class FontAdmin(admin.ModelAdmin):
    form = FontForm

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["name"] if obj else ["file"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Font]:
        return super().get_queryset(request).defer("data")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Service)
class ServiceAdmin(admin.ModelAdmin):
    list_display = ["description", "price", "cost", "once"]
