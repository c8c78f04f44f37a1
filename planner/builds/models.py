"""Saved builds with their undo history, and the shop's rule thresholds."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from planner.builds.buildfile import Document
from planner.builds.stated_prices import without_hidden_prices

NAME_LENGTH = 200
KEY_LENGTH = 32


def new_key() -> str:
    """128 random bits, in letters and digits so that a double click selects them all."""
    return secrets.token_hex(KEY_LENGTH // 2)


class SavedBuild(models.Model):
    """A build file, who may edit it, and where it stands in its history."""

    key = models.CharField(max_length=KEY_LENGTH, unique=True, default=new_key, editable=False)
    share_key = models.CharField(max_length=KEY_LENGTH, unique=True, null=True, blank=True)
    # When the share link lapses, for a build that no account can revoke it from.
    shared_until = models.DateTimeField(null=True, blank=True)
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    search = models.CharField(max_length=NAME_LENGTH, blank=True, editable=False)
    document = models.JSONField()
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        blank=True,
        on_delete=models.SET_NULL,
        related_name="builds",
        db_index=False,
    )
    visitor = models.CharField(max_length=KEY_LENGTH, blank=True)
    kept = models.BooleanField(default=False)
    # A draft quote's build has no owner: everyone in sales edits it, and it goes with the draft.
    for_sales = models.BooleanField(default=False)
    # `version` only ever grows, while `step` moves back and forth with undo and redo.
    version = models.PositiveIntegerField(default=1)
    step = models.PositiveIntegerField(default=0)
    # The browser tab that made every change after version `tab_since`.
    tab = models.CharField(max_length=KEY_LENGTH, blank=True)
    tab_since = models.PositiveIntegerField(default=1)
    # For each recent version, what the next one did to the names of its lines and cards.
    renumberings = models.JSONField(default=dict, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    # Set by `access` for one reader.
    url_key: str = ""
    editable: bool = False

    class Meta:
        indexes = [
            # With the searched text in it, a search reads this index and not the documents.
            models.Index(fields=["owner", "-updated_at", "search"], name="build_by_owner"),
            models.Index(fields=["visitor", "-updated_at"], name="build_by_visitor"),
            models.Index(fields=["-updated_at"], name="build_by_date"),
        ]

    def __str__(self) -> str:
        return self.name or gettext("Untitled build")

    def get_absolute_url(self) -> str:
        return reverse("builds:build", args=[self.url_key or self.key])

    @property
    def readers_document(self) -> Document:
        return self.document if self.editable else without_hidden_prices(self.document)

    @property
    def is_shared(self) -> bool:
        lapsed = self.shared_until is not None and self.shared_until <= timezone.now()
        return bool(self.share_key) and not lapsed


class Revision(models.Model):
    """The build as it was after one edit."""

    build = models.ForeignKey(
        SavedBuild, on_delete=models.CASCADE, related_name="revisions", db_index=False
    )
    step = models.PositiveIntegerField()
    label = models.CharField(max_length=NAME_LENGTH, blank=True)
    document = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["build", "step"], name="one_per_step")]

    def __str__(self) -> str:
        return self.label


class PartUse(models.Model):
    """Finds the builds that hold a part without reading every document."""

    build = models.ForeignKey(SavedBuild, on_delete=models.CASCADE, related_name="part_uses")
    slug = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["slug", "build"], name="one_per_part")]

    def __str__(self) -> str:
        return self.slug


class UnlistedPart(models.Model):
    """A part that a build names and the catalog lacks. It goes when its build does."""

    build = models.ForeignKey(SavedBuild, on_delete=models.CASCADE, related_name="unlisted_parts")
    kind = models.CharField(max_length=16)
    key = models.CharField(max_length=NAME_LENGTH)  # the name, without case or punctuation
    name = models.CharField(max_length=NAME_LENGTH)
    line = models.JSONField()
    facts = models.PositiveSmallIntegerField()

    class Meta:
        indexes = [models.Index(fields=["kind", "key"], name="unlisted_by_name")]

    def __str__(self) -> str:
        return self.name


class ShopPolicy(models.Model):
    """One row. Each rule declares its own thresholds, so a new one needs no migration."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    thresholds = models.JSONField(default=dict, editable=False)  # each value, by its name
    # The outlet that new builds start from. Without one, it is the visitor's country's.
    volts = models.PositiveSmallIntegerField(null=True)
    amps = models.PositiveSmallIntegerField(null=True)

    class Meta:
        verbose_name = verbose_name_plural = _("rule policy")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_policy")]

    def __str__(self) -> str:
        return gettext("Rule policy")
