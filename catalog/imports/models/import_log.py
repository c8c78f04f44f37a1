"""The order in which loads and currency changes took effect, which an undo replays."""

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from catalog.imports.models.jobs import ImportJob


class ImportLogEntry(models.Model):
    """An applied load or, with no job, a change of the catalog's currency."""

    job = models.OneToOneField(ImportJob, models.CASCADE, null=True, related_name="+")
    # Places it among the edits: the newest Change once it had taken effect.
    last_change = models.PositiveBigIntegerField()
    day = models.DateField()
    # The catalog's currency afterwards, and how much of that one unit of the former was.
    currency = models.CharField(max_length=3)
    rate = models.TextField(default="1")
    # Every supplier's name, rule and per cent at the time, by its key.
    rules = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        db_table = "imports_ledgerentry"
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.day}: {self.job or self.currency}"
