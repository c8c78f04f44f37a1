"""Validators for model columns."""

from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator


def between(low: float, high: float) -> list[BaseValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]
