"""A worker's run of a job. Each write checks its claim, so a worker that lost it writes nothing."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.imports.models import ImportJob, PreviewRow, StoredChunk
from catalog.imports.models.jobs import BUSY_STATES, DEAD_AFTER
from planner.common.bulk import BulkInsert

ROWS_PER_TRANSACTION = 1000
SECONDS_BETWEEN_REPORTS = 0.5


class JobTakenOver(Exception):
    """The job was discarded, or started again by someone else."""


def new_claim() -> str:
    return secrets.token_hex(16)


def _waiting_jobs() -> QuerySet[ImportJob]:
    alive = ImportJob.objects.filter(heard_at__gte=timezone.now() - DEAD_AFTER)
    return alive.filter(state__in=BUSY_STATES, claim="")


class JobRun:
    def __init__(self, job: ImportJob) -> None:
        self.job = job
        self.reported = time.monotonic()

    @classmethod
    def take_next(cls) -> "JobRun | None":
        """The oldest waiting job. Of two workers that see it, the UPDATE lets one through."""
        waiting = _waiting_jobs()
        for key in list(waiting.order_by("pk").values_list("pk", flat=True)):
            claim = new_claim()
            waiting.filter(pk=key).update(claim=claim, heard_at=timezone.now())
            if job := ImportJob.objects.filter(pk=key, claim=claim).first():
                return cls(job)
        return None

    def update(self, **fields: Any) -> None:
        fields["heard_at"] = timezone.now()
        if not ImportJob.objects.filter(pk=self.job.pk, claim=self.job.claim).update(**fields):
            raise JobTakenOver
        for name, value in fields.items():
            setattr(self.job, name, value)

    def progress(self, share: float) -> None:
        if time.monotonic() - self.reported < SECONDS_BETWEEN_REPORTS:
            return
        self.update(percent=min(int(share * 100), 99))
        # The jobs that wait behind this one are alive too.
        _waiting_jobs().update(heard_at=timezone.now())
        self.reported = time.monotonic()

    def clear(self) -> None:
        with transaction.atomic():
            self.update(percent=0)
            self.job.rows.all().delete()
            self.job.chunks.filter(role=StoredChunk.UNMATCHED).delete()

    def stage(self, rows: Sequence[PreviewRow]) -> None:
        for start in range(0, len(rows), ROWS_PER_TRANSACTION):
            insert = BulkInsert(PreviewRow)
            for row in rows[start : start + ROWS_PER_TRANSACTION]:
                insert.add(vars(row) | {"job": self.job.pk})
            with transaction.atomic():
                self.update()
                insert.run()

    def keep(self, chunk: StoredChunk) -> None:
        with transaction.atomic():
            self.update()
            chunk.save()
