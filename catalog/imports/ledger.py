"""Writes the ledger. Call these under the catalog's write lock, after the writes that they log."""

from datetime import date
from decimal import Decimal
from typing import Any

from django.utils import timezone

from catalog.imports.models import Job, LedgerEntry, Supplier
from catalog.services.history import newest_change


def log_load(*, job: Job, currency: str, today: date) -> None:
    suppliers = Supplier.objects.values_list("pk", "name", "rule", "percent")
    rules = {key: rule for key, *rule in suppliers}
    LedgerEntry.objects.create(
        job=job, last_change=newest_change(), day=today, currency=currency, rules=rules
    )


def log_conversion(*, new: str, rate: Decimal, **signal: Any) -> None:
    LedgerEntry.objects.create(
        last_change=newest_change(), day=timezone.localdate(), currency=new, rate=str(rate)
    )
