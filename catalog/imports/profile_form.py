"""One form validates a supplier's profile for the admin, the preview page and the command line."""

import codecs
from decimal import Decimal
from typing import Any

from babel.numbers import is_currency
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.imports.models import Supplier
from catalog.imports.models.suppliers import DECIMAL_MARKS, QUOTING, RULES
from catalog.services.currency import HIGHEST_RATE, LOWEST_RATE
from planner.common.numbers import parse_number

TERMS = ("rule", "percent", "hold_percent", "currency", "rate")
FORMAT = ("decimal_mark", "separator", "quoting", "encoding", "sheet")
NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
CHOICES = {"rule": RULES, "decimal_mark": DECIMAL_MARKS, "quoting": QUOTING}
MOST_MARKUP = 1000


class FigureField(forms.DecimalField):
    """Takes either decimal mark. A point is never a grouping here: 1.085 is a usual rate."""

    widget = forms.TextInput(attrs={"inputmode": "decimal"})

    def prepare_value(self, value: Any) -> Any:
        return f"{value.normalize():f}" if isinstance(value, Decimal) else value

    def to_python(self, value: Any) -> Any:
        if not (text := str("" if value is None else value).strip().removesuffix("%")):
            return None
        if isinstance(value, Decimal):
            return value
        return parse_number(text, "." if "," not in text else None)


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
    rate = FigureField(
        label=gettext_lazy("Exchange rate"),
        help_text=gettext_lazy("The catalog’s currency for one unit of the supplier’s."),
        required=False,
        min_value=LOWEST_RATE,
        max_value=HIGHEST_RATE,
        decimal_places=10,
    )
    percent = FigureField(
        label=gettext_lazy("Per cent"),
        help_text=gettext_lazy(
            "A cost of 8,000 sells at 9,600 with 20% markup, 10,000 with 20% margin."
        ),
        required=False,
        min_value=0,
        max_value=MOST_MARKUP,
        decimal_places=2,
    )
    separator = SeparatorField(
        label=gettext_lazy("Separator"),
        help_text=gettext_lazy("One character, or tab."),
        required=False,
    )

    class Meta:
        model = Supplier
        fields = ("name", *TERMS, *FORMAT)
        help_texts = {
            "currency": gettext_lazy("A code such as EUR. Blank is the catalog’s."),
            "encoding": gettext_lazy("Such as utf-8 or cp1250."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        blanks = {"rule": _("Not chosen yet"), "decimal_mark": _("Detect"), "quoting": _("Detect")}
        for name, label in blanks.items():
            if isinstance(field := self.fields.get(name), forms.ChoiceField):
                field.choices = {"": label, **CHOICES[name]}

    def clean_currency(self) -> str:
        code = self.cleaned_data["currency"].upper()
        if code and not is_currency(code):
            raise ValidationError(_("“%s” is not a currency code.") % code)
        return code

    def clean_encoding(self) -> str:
        name = self.cleaned_data["encoding"]
        try:
            b"\n\n\n\n".decode(name or "ascii", "replace")
        except (LookupError, UnicodeError):
            raise ValidationError(_("“%s” is not an encoding.") % name) from None
        return codecs.lookup(name).name if name else ""

    def clean(self) -> dict[str, Any]:
        rule, percent = self.cleaned_data.get("rule"), self.cleaned_data.get("percent")
        if rule in ("markup", "margin") and percent is None and "percent" not in self.errors:
            self.add_error("percent", _("Say how many per cent."))
        if rule == "margin" and (percent or 0) >= 100:
            self.add_error("percent", _("A margin is less than 100%."))
        return self.cleaned_data


def part_of_profile(fields: tuple[str, ...], supplier: Supplier, data: Any = None) -> ProfileForm:
    """A form for just these fields. It leaves `supplier` as it is."""
    initial = {name: getattr(supplier, name) for name in fields}
    form = ProfileForm(data, initial=initial)
    form.fields = {name: form.fields[name] for name in fields}
    return form
