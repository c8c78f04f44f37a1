"""Loads the starter language models and cloud offers."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.forms import ModelForm

from catalog.reference.forms import CloudOfferForm, LanguageModelForm, validated
from catalog.reference.models import StarterMark
from planner.common import safe_yaml

FILES: dict[str, type[ModelForm]] = {"models": LanguageModelForm, "clouds": CloudOfferForm}


def _starter_records() -> dict[str, tuple[str, dict[str, Any]]]:
    folder = settings.FIXTURES_DIR / "reference"
    return {
        f"{name}:{record['slug']}": (name, record)
        for name in FILES
        for record in safe_yaml.load((folder / f"{name}.yaml").read_bytes(), source=f"{name}.yaml")
    }


def load_starter_reference() -> None:
    """Add the starter records that the site has not had yet."""
    records = _starter_records()
    had = set(StarterMark.objects.values_list("key", flat=True))
    if new := sorted(records.keys() - had):
        with transaction.atomic():
            for key in new:
                _add(key, *records[key])


def _add(key: str, name: str, record: dict[str, Any]) -> None:
    # Of two processes that start together, only one creates the mark.
    _mark, ours = StarterMark.objects.get_or_create(key=key)
    form_class = FILES[name]
    if ours and not form_class._meta.model._default_manager.filter(slug=record["slug"]).exists():
        validated(form_class, record, f"{name}.yaml, {record['slug']}").save()
