"""Writes the import log. Call these under the catalog's write lock, after the logged writes."""

from datetime import date
from decimal import Decimal
from typing import Any

from django.utils import timezone

from catalog.imports.models import ImportJob, ImportLogEntry, Supplier
from catalog.services.history import newest_change


def log_load(*, job: ImportJob, currency: str, today: date) -> None:
    suppliers = Supplier.objects.values_list("pk", "name", "rule", "percent")
    rules = {key: rule for key, *rule in suppliers}
    ImportLogEntry.objects.create(
        job=job, last_change=newest_change(), day=today, currency=currency, rules=rules
    )


def log_conversion(*, new: str, rate: Decimal, **signal: Any) -> None:
    ImportLogEntry.objects.create(
        last_change=newest_change(), day=timezone.localdate(), currency=new, rate=str(rate)
    )
