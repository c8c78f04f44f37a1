"""One form validates a supplier's profile for the admin, the preview page and the command line."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.imports.models import Supplier
from catalog.imports.models.suppliers import DECIMAL_MARKS, PRICING_RULES, QUOTING
from catalog.services.currency import HIGHEST_RATE, LOWEST_RATE
from planner.common.encodings import EncodingField
from planner.common.fields import CurrencyField, NumberField

PRICING_FIELDS = ("rule", "percent", "hold_percent", "currency", "rate")
FORMAT_FIELDS = ("decimal_mark", "separator", "quoting", "encoding", "sheet")
NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
CHOICES = {"rule": PRICING_RULES, "decimal_mark": DECIMAL_MARKS, "quoting": QUOTING}
MAX_MARKUP = 1000
DECIMAL_INPUT = forms.TextInput({"inputmode": "decimal"})


class SeparatorField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return {"\t": "tab", " ": "space"}.get(value, value)

    def to_python(self, value: Any) -> str:
        text = str(value or "")
        separator = NAMED_SEPARATORS.get(text.strip().lower(), text.strip() or text)
        if len(separator) > 1 or separator.isalnum() or separator in ('"', "\r", "\n"):
            raise ValidationError(_("Give one punctuation mark, or the word tab."))
        return separator


class ProfileForm(forms.ModelForm):
    currency = CurrencyField(
        label=gettext_lazy("Currency"),
        help_text=gettext_lazy("A code such as EUR. Blank is the catalog’s."),
        required=False,
    )
    rate = NumberField(
        label=gettext_lazy("Exchange rate"),
        help_text=gettext_lazy("The catalog’s currency for one unit of the supplier’s."),
        required=False,
        low=LOWEST_RATE,
        high=HIGHEST_RATE,
        places=10,
        widget=DECIMAL_INPUT,
    )
    percent = NumberField(
        label=gettext_lazy("Per cent"),
        help_text=gettext_lazy(
            "A cost of 8,000 sells at 9,600 with 20% markup, 10,000 with 20% margin."
        ),
        required=False,
        unit="%",
        high=MAX_MARKUP,
        places=2,
        widget=DECIMAL_INPUT,
    )
    separator = SeparatorField(
        label=gettext_lazy("Separator"),
        help_text=gettext_lazy("One character, or tab."),
        required=False,
    )
    encoding = EncodingField()

    class Meta:
        model = Supplier
        fields = ("name", *PRICING_FIELDS, *FORMAT_FIELDS)

    def __init__(self, *args: Any, detected_encoding: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        blanks = {"rule": _("Not chosen yet"), "decimal_mark": _("Detect"), "quoting": _("Detect")}
        for name, label in blanks.items():
            if isinstance(field := self.fields.get(name), forms.ChoiceField):
                field.choices = {"": label, **CHOICES[name]}
        if isinstance(field := self.fields.get("encoding"), EncodingField):
            field.offer(chosen=self.initial.get("encoding", ""), detected=detected_encoding)

    def clean(self) -> dict[str, Any]:
        rule, percent = self.cleaned_data.get("rule"), self.cleaned_data.get("percent")
        if rule in ("markup", "margin") and percent is None and "percent" not in self.errors:
            self.add_error("percent", _("Say how many per cent."))
        if rule == "margin" and (percent or 0) >= 100:
            self.add_error("percent", _("A margin is less than 100%."))
        return self.cleaned_data


def part_of_profile(
    fields: tuple[str, ...], supplier: Supplier, data: Any = None, detected_encoding: str = ""
) -> ProfileForm:
    """A form for just these fields. It leaves `supplier` as it is."""
    initial = {name: getattr(supplier, name) for name in fields}
    form = ProfileForm(data, initial=initial, detected_encoding=detected_encoding)
    form.fields = {name: form.fields[name] for name in fields}
    return form
