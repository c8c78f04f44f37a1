"""The forms behind the admin, the starter records and models written out in a build file."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.records.prices import date_fault
from catalog.reference.models import CloudOffer, LanguageModel
from planner.common.fields import CurrencyField

_OF_EVERY_RECORD = ("slug", "note", "sources", "unconfirmed")
# The facts that the engine reads, under the same names.
SHAPE_FIELDS = tuple(
    forms.fields_for_model(LanguageModel, exclude=(*_OF_EVERY_RECORD, "maker", "retired"))
)
CLOUD_OFFER_FIELDS = (*forms.fields_for_model(CloudOffer, exclude=_OF_EVERY_RECORD), "note")
_COMPRESSED_LAYERS = ("layers_compressed_4_to_1", "layers_compressed_128_to_1")
_CACHING_LAYERS = ("full_attention_layers", "sliding_window_layers", *_COMPRESSED_LAYERS)
_STATE_LAYERS = ("linear_attention_layers", "mamba_layers")
_AT_MOST = (
    ("active_params", "total_params"),
    ("embedding_params", "total_params"),
    ("expert_params", "total_params"),
    ("kv_heads", "attention_heads"),
    ("full_attention_kv_heads", "attention_heads"),
    ("routed_experts_per_token", "routed_experts"),
    *((name, "layers") for name in (*_CACHING_LAYERS, *_STATE_LAYERS, "expert_layers")),
)
# Each field, and the others that make no sense without it.
_NEEDED_BY = {
    "active_experts": ("expert_params",),
    "expert_params": ("active_experts", "routed_experts", "expert_layers"),
    "routed_experts": ("routed_experts_per_token",),
    "routed_experts_per_token": ("routed_experts",),
    "sliding_window_tokens": ("sliding_window_layers",),
    "state_values_per_layer": _STATE_LAYERS,
}


class ShapeForm(forms.ModelForm):
    class Meta:
        model = LanguageModel
        fields = SHAPE_FIELDS

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = dict(self.cleaned_data)
        for small, large in _AT_MOST:
            if data.get(small) and data.get(large) and data[small] > data[large]:
                self._refuse(small, _("This cannot be more than “%(other)s”."), large)
        needed_by = dict(_NEEDED_BY)
        if not any(data.get(name) for name in _COMPRESSED_LAYERS):
            needed_by["sliding_window_layers"] = ("sliding_window_tokens",)
        for this, others in needed_by.items():
            for other in others:
                if data.get(other) and not data.get(this) and this not in self.errors:
                    self._refuse(this, _("This is needed together with “%(other)s”."), other)
        if not self.errors:
            self._check_total(data)
            self._check_layers(data)
        return self.cleaned_data

    def _check_total(self, data: dict[str, Any]) -> None:
        """A dropped digit in the total would make the model fit cards that cannot hold it."""
        layers = data["layers"]
        if data["full_attention_layers"] is not None:
            # Not every layer of such a model has a feed-forward block of the full width.
            layers = layers // 2
        feed_forward = 2 * layers * data["hidden_size"] * data["intermediate_size"]
        least = data["embedding_params"] + (data["expert_params"] or feed_forward)
        if data["total_params"] < least:
            message = _("The layers and embeddings alone have %(least)s parameters.")
            self.add_error("total_params", message % {"least": f"{least:,}"})

    def _check_layers(self, data: dict[str, Any]) -> None:
        """Too many layers of other kinds would leave none with a cache that grows."""
        kinds = list(_CACHING_LAYERS)
        if data["full_attention_layers"] is None:
            kinds += _STATE_LAYERS
        if (counted := sum(data[name] or 0 for name in kinds)) > data["layers"]:
            self.add_error("layers", _("The layers of each kind add up to %d.") % counted)

    def _refuse(self, field: str, message: str, other: str) -> None:
        self.add_error(field, message % {"other": self.fields[other].label})


class LanguageModelForm(ShapeForm):
    class Meta:
        model = LanguageModel
        fields = ("slug", "maker", *SHAPE_FIELDS, "retired", "note", "sources", "unconfirmed")


class CloudOfferForm(forms.ModelForm):
    class Meta:
        model = CloudOffer
        fields = ("slug", *CLOUD_OFFER_FIELDS, "sources", "unconfirmed")
        field_classes = {"currency": CurrencyField}

    def clean_price_date(self) -> str:
        text: str = self.cleaned_data["price_date"]
        if text:
            try:
                day = date.fromisoformat(text + {4: "-01-01", 7: "-01", 10: ""}.get(len(text), "?"))
            except ValueError:
                raise ValidationError(_("Write it as 2026-07-16, 2026-07 or 2026.")) from None
            if cause := date_fault(day, timezone.localdate()):
                raise ValidationError(cause)
        return text


def validated(form_class: type[forms.ModelForm], record: Mapping[str, Any], where: str) -> Any:
    """The unsaved row for a plain record, or a `ValidationError` that names `where` and the key."""
    fields = form_class.base_fields
    problems = [
        _("%(key)s: unknown key. Known keys: %(known)s.") % {"key": key, "known": ", ".join(fields)}
        for key in record
        if key not in fields
    ]
    data = {name: field.initial for name, field in fields.items()}
    for key, value in record.items():
        data[key] = "\n".join(map(str, value)) if isinstance(value, list) else value
    form = form_class({key: str(value) for key, value in data.items() if value is not None})
    problems += [f"{key}: {text}" for key, texts in form.errors.items() for text in texts]
    if problems:
        raise ValidationError([f"{where}: {problem}" for problem in problems])
    return form.instance
