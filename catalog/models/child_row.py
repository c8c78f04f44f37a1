"""The base of a part's child rows: slots, sharing rules, mounts."""

from django.db import models


class ChildRow(models.Model):
    """Each subclass has a `parent`, whose `related_name` is the rows' key in a record.

    Where the parent has a column `<key>_on_file`, false means that nobody has looked, which is
    not the same as having none.
    """

    order = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        abstract = True
        ordering = ["order"]
