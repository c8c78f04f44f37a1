"""The rule policy in the admin, for administrators."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext

from planner.accounts.single_row_admin import SingleRowAdmin
from planner.builds.models import ShopPolicy
from planner.builds.outlet_form import OutletForm
from planner.builds.policy import current_policy
from planner.engine.build import Threshold
from planner.engine.rules.registry import thresholds


def _field(threshold: Threshold[Any], value: Any) -> forms.Field:
    common: dict[str, Any] = {"label": capfirst(gettext(threshold.label)), "initial": value}
    if threshold.choices:
        choices = list(threshold.choices.items())
        coerce: Any = type(threshold.default)
        return forms.TypedChoiceField(choices=choices, coerce=coerce, **common)
    least, most = threshold.between or (None, None)
    field: Any = forms.FloatField if isinstance(threshold.default, float) else forms.IntegerField
    return field(min_value=least, max_value=most, **common)


@admin.register(ShopPolicy)
class ShopPolicyAdmin(SingleRowAdmin):
    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        """A field for each threshold that a rule declares."""
        policy = current_policy()
        fields = {each.name: _field(each, policy[each]) for each in thresholds()}
        form = type("PolicyForm", (OutletForm, forms.ModelForm), fields)
        return super().get_form(request, obj, change, form=form, **kwargs)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        about = gettext(
            "New builds and the advisor start from this outlet. Leave it empty to use the usual "
            "one in each visitor's country."
        )
        return [
            (gettext("Outlet"), {"fields": list(OutletForm.base_fields), "description": about}),
            (gettext("Guidelines"), {"fields": [each.name for each in thresholds()]}),
        ]

    def save_model(self, request: HttpRequest, obj: ShopPolicy, form: Any, change: bool) -> None:
        given = form.cleaned_data
        obj.thresholds |= {each.name: given[each.name] for each in thresholds()}
        obj.save()
