"""Writes the import log: under the catalog's write lock, and after the writes that it logs."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.imports.job_run import JobRun
from catalog.imports.models import ImportJob, ImportLogEntry, Supplier
from catalog.services import state
from catalog.services.history import newest_change


@contextmanager
def applying(run: JobRun, today: date) -> Iterator[None]:
    """The transaction in which a load takes effect."""
    with state.writing() as settings:
        run.update(state=ImportJob.State.APPLIED, percent=100)
        # OpenDB has no prices, and so names no currency.
        if settings.currency != run.job.found.get("catalog_currency", settings.currency):
            raise ValidationError(_("The catalog’s currency has changed. Read the file again."))
        yield
        suppliers = Supplier.objects.values_list("pk", "name", "rule", "percent")
        ImportLogEntry.objects.create(
            job=run.job,
            last_change=newest_change(),
            day=today,
            currency=settings.currency,
            rules={key: rule for key, *rule in suppliers},
        )


def log_conversion(*, new: str, rate: Decimal, **signal: Any) -> None:
    ImportLogEntry.objects.create(
        last_change=newest_change(), day=timezone.localdate(), currency=new, rate=str(rate)
    )
