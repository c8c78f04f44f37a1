"""Language models and cloud offers as plain values, under the engine's field names."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.reference.forms import CLOUD_OFFER_FIELDS, SHAPE_FIELDS, ShapeForm, validated
from catalog.reference.models import CloudOffer, LanguageModel
from planner.common.text import nearest


def _shape(model: LanguageModel) -> Record:
    return {"id": model.slug} | {name: getattr(model, name) for name in SHAPE_FIELDS}


def model_records() -> list[Record]:
    return [_shape(model) for model in LanguageModel.objects.filter(retired=False)]


def model_record(model: str | Mapping[str, Any]) -> Record:
    """The shape of a catalog model, by id or name, or of one that is written out in full."""
    if isinstance(model, Mapping):
        return _shape(validated(ShapeForm, model, "model"))
    records = [_shape(row) for row in LanguageModel.objects.all()]
    known = {r["name"].casefold(): r for r in records} | {r["id"]: r for r in records}
    wanted = model.strip().casefold()[:200]
    if wanted in known:
        return known[wanted]
    message = _("There is no model “%(model)s”.") % {"model": model[:80]}
    ids = [record["id"] for record in records]
    hint = nearest(wanted, ids) or " " + _("Known: %s.") % ", ".join(ids[:40])
    raise ValidationError(message + hint)


def cloud_records() -> list[Record]:
    return [
        {"id": offer.slug, "unconfirmed": tuple(offer.unconfirmed.splitlines())}
        | {name: getattr(offer, name) for name in CLOUD_OFFER_FIELDS}
        for offer in CloudOffer.objects.all()
    ]
