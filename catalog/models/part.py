"""What every part has."""

import secrets
from typing import Any, ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.models import choices
from catalog.models.columns import Amount, Boolean, Date, ListOf, LongText, OneOf, Text
from catalog.models.settings import CatalogSettings
from catalog.records import spellings


def new_stamp() -> int:
    return secrets.randbits(63)


class Part(models.Model):
    """Write through `catalog.services`, which validates and keeps the history."""

    KIND: ClassVar[str] = ""

    slug = Text(
        _("id"),
        120,
        spellings.part_id,
        blank=False,
        unique=True,
        help_text=_("Builds and files name the part by this, so it never changes."),
    )
    kind = models.CharField(_("kind"), max_length=16, editable=False)
    maker = Text(_("maker"), 80, default="")
    name = Text(_("name"), 250, blank=False)
    mpn = Text(_("maker's part number"), 120, default="")
    barcode = Text(_("barcode"), 24, spellings.barcode, default="", help_text=_("EAN or UPC."))
    state = OneOf(
        _("state"),
        choices.STATES,
        default="active",
        help_text=_("Pickers offer active parts only."),
    )
    successor = models.ForeignKey(
        "self",
        models.PROTECT,
        to_field="slug",
        null=True,
        blank=True,
        related_name="predecessors",
        verbose_name=_("successor"),
    )
    price = Amount(_("selling price"), help_text=_("Blank means price on request."))
    price_date = Date(_("price date"))
    price_basis = OneOf(_("price basis"), choices.PRICE_BASES)
    price_method = Text(
        _("price method"), 500, default="", help_text=_("How it was found. An estimate needs one.")
    )
    starter_price = Boolean(_("starter price"), default=False)
    sources = ListOf(
        _("sources"), Text("", 500), lines=True, default=list, help_text=_("One on each line.")
    )
    unconfirmed = ListOf(_("unconfirmed facts"), Text("", 60), default=list)
    notes = LongText(_("notes"), default="")

    origin = OneOf(_("origin"), choices.ORIGINS, default="admin", editable=False)
    version = models.PositiveIntegerField(default=1, editable=False)
    # New on every write. Unlike the version it never repeats after a restore, so caches use it.
    stamp = models.BigIntegerField(default=new_stamp, editable=False)

    class Meta:
        verbose_name = _("part")
        verbose_name_plural = _("all parts")
        indexes = [
            models.Index(fields=["kind", "state", "price"], name="part_price"),
            models.Index(fields=["kind", "maker", "name"], name="part_name"),
            models.Index(fields=["origin", "kind"], name="part_origin"),
            models.Index(fields=["price_date"], name="part_price_date"),
        ]
        constraints = [
            models.CheckConstraint(condition=models.Q(price__gt=0), name="part_price_positive")
        ]

    def __str__(self) -> str:
        return self.full_name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.kind = self.KIND or self.kind
        self.stamp = new_stamp()
        if not self._state.adding:
            self.version += 1
        super().save(*args, **kwargs)
        CatalogSettings.touch()

    @property
    def full_name(self) -> str:
        return spellings.full_name(self.maker, self.name)
