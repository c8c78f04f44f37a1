"""An import and what it has staged. Nothing here is part of the catalog until it is applied."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from catalog.imports.models.suppliers import Supplier
from planner.common.bulk import rows_in

# A worker reports about once a second; only the publishing transaction keeps it silent for long.
DEAD_AFTER = timedelta(minutes=3)


class ImportJob(models.Model):
    class Kind(models.TextChoices):
        PRICES = "prices", _("Price file")
        PARTS = "parts", _("Parts")
        OPENDB = "opendb", "OpenDB"
        STARTER = "starter", _("Starter prices")

    class State(models.TextChoices):
        READING = "reading", _("Reading")
        QUESTION = "question", _("Needs an answer")
        READY = "ready", _("Ready to apply")
        APPLYING = "applying", _("Applying")
        APPLIED = "applied", _("Applied")
        UNDONE = "undone", _("Undone")
        FAILED = "failed", _("Failed")

    kind = models.CharField(max_length=8, choices=Kind)
    state = models.CharField(max_length=8, choices=State, default=State.READING, db_index=True)
    name = models.CharField(max_length=200)
    supplier = models.ForeignKey(Supplier, models.SET_NULL, null=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=20, blank=True)
    # What the person chose, and what reading found: counts, warnings, a sample, likely rows.
    options = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    found = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    message = models.TextField(blank=True)
    # The worker that holds the job; empty while it waits for one.
    claim = models.CharField(max_length=32, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    heard_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "imports_job"
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("imports:job", args=[self.pk])

    @property
    def batch(self) -> str:
        return f"import-{self.pk}"

    @property
    def source(self) -> str:
        """The supplier, which is not saved until its first load is applied; or else the kind."""
        return str(self.supplier or self.options.get("supplier") or self.get_kind_display())

    @property
    def is_dead(self) -> bool:
        return self.state in BUSY_STATES and timezone.now() - self.heard_at > DEAD_AFTER

    @property
    def is_busy(self) -> bool:
        return self.state in BUSY_STATES and not self.is_dead

    @property
    def has_rows(self) -> bool:
        return self.state in (self.State.READY, self.State.APPLIED, self.State.UNDONE)

    def hold_overtaken(self, row_keys: Iterable[int]) -> None:
        reason = gettext("The part was changed after the preview, so this row was not applied.")
        rows = list(rows_in(self.rows.all(), "pk", row_keys))
        for row in rows:
            row.status, row.reason = PreviewRow.Status.HELD, reason
            row.data.pop("stock_only", None)
        PreviewRow.objects.bulk_create(
            rows,
            update_conflicts=True,
            update_fields=["status", "reason", "data"],
            unique_fields=["id"],
        )


BUSY_STATES = (ImportJob.State.READING, ImportJob.State.APPLYING)


class PreviewRow(models.Model):
    """One line of a preview: what the catalog has, and what it would have."""

    class Status(models.TextChoices):
        NEW = "new", _("new")
        CHANGED = "changed", _("changed")
        HELD = "held", _("held")
        REJECTED = "rejected", _("rejected")
        SKIPPED = "skipped", _("skipped")
        UNCHANGED = "unchanged", _("unchanged")

    job = models.ForeignKey(ImportJob, models.CASCADE, related_name="rows", db_index=False)
    line = models.PositiveIntegerField()
    status = models.CharField(max_length=9, choices=Status)
    slug = models.CharField(max_length=120, blank=True)
    label = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    below_cost = models.BooleanField(default=False)
    data = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        db_table = "imports_row"
        ordering = ["line"]
        indexes = [models.Index(fields=["job", "status", "line"], name="row_by_status")]

    def __str__(self) -> str:
        return f"{self.line}: {self.label}"


class StoredChunk(models.Model):
    """A compressed piece of the upload, or of its rows that are not ours.

    They are in the database so that any app process can take the job up.
    """

    UPLOAD, UNMATCHED = "upload", "strangers"

    job = models.ForeignKey(ImportJob, models.CASCADE, related_name="chunks")
    role = models.CharField(max_length=9)
    content = models.BinaryField()

    class Meta:
        db_table = "imports_block"

    def __str__(self) -> str:
        return self.role
