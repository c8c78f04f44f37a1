"""Suppliers, how their files are read, and what they offer."""

from datetime import date
from decimal import Decimal

from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from catalog.models import Part
from planner.common.locales import format_number

PRICING_RULES = {
    "markup": _("Markup on the cost"),
    "margin": _("Margin of the selling price"),
    "keep": _("Leave selling prices alone"),
}
DECIMAL_MARKS = {".": _("Point, as in 1,899.90"), ",": _("Comma, as in 1.899,90")}
QUOTING = {"quoted": _("Quotes enclose cells"), "unquoted": _("Quotes are ordinary text")}


class Supplier(models.Model):
    """The profile of a supplier's files. A setting left blank is detected in each file."""

    name = models.CharField(_("name"), max_length=100)
    currency = models.CharField(_("currency"), max_length=3, blank=True)
    rate = models.DecimalField(
        _("exchange rate"), max_digits=20, decimal_places=10, null=True, blank=True
    )
    rule = models.CharField(
        _("selling price rule"), max_length=8, choices=PRICING_RULES, blank=True
    )
    percent = models.DecimalField(
        _("per cent"), max_digits=6, decimal_places=2, null=True, blank=True
    )
    hold_percent = models.PositiveSmallIntegerField(_("hold cost moves over (%)"), default=40)

    decimal_mark = models.CharField(
        _("decimal mark"), max_length=1, choices=DECIMAL_MARKS, blank=True
    )
    separator = models.CharField(_("separator"), max_length=1, blank=True)
    quoting = models.CharField(_("quote marks"), max_length=8, choices=QUOTING, blank=True)
    encoding = models.CharField(_("encoding"), max_length=30, blank=True)
    sheet = models.CharField(_("sheet"), max_length=100, blank=True)
    # Role -> heading, column number from 1, or "" for "not in this file".
    columns = models.JSONField(default=dict, editable=False)

    # What the last applied file was like.
    usual_mark = models.CharField(max_length=1, blank=True, editable=False)
    usual_columns = models.JSONField(default=dict, editable=False)
    usual_rows = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name = _("supplier")
        verbose_name_plural = _("suppliers")
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="supplier_name",
                violation_error_message=_("There is a supplier of this name already."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def rule_text(self) -> str:
        if self.percent is None or self.rule not in ("markup", "margin"):
            return self.get_rule_display()
        text = gettext("%s%% markup") if self.rule == "markup" else gettext("%s%% margin")
        return text % format_number(self.percent)

    def selling_price(self, cost: Decimal) -> Decimal | None:
        """Before rounding; None where the supplier's costs do not set prices."""
        if self.percent is None or self.rule not in ("markup", "margin"):
            return None
        share = self.percent / 100
        return cost * (1 + share) if self.rule == "markup" else cost / (1 - share)


class Offer(models.Model):
    """Costs are in the catalog's currency, at the rate of the load that brought them."""

    supplier = models.ForeignKey(Supplier, models.CASCADE, verbose_name=_("supplier"))
    part = models.ForeignKey(Part, models.CASCADE, related_name="+", verbose_name=_("part"))
    sku = models.CharField(_("supplier’s SKU"), max_length=120, blank=True)
    cost = models.DecimalField(_("cost"), max_digits=14, decimal_places=2)
    promo_cost = models.DecimalField(
        _("promotional cost"), max_digits=14, decimal_places=2, null=True, blank=True
    )
    promo_ends = models.DateField(_("promotion ends"), null=True, blank=True)
    stock = models.PositiveIntegerField(_("stock"), null=True, blank=True)
    seen_on = models.DateField(_("date"))

    class Meta:
        verbose_name = _("offer")
        verbose_name_plural = _("offers")
        constraints = [
            models.UniqueConstraint(fields=["supplier", "part"], name="offer_per_part"),
            models.CheckConstraint(condition=models.Q(cost__gt=0), name="offer_cost_positive"),
        ]

    def __str__(self) -> str:
        return f"{self.part}: {self.supplier}"

    def cost_on(self, day: date) -> Decimal:
        """A promotion runs through its last day or, if it has none, until a file drops it."""
        if self.promo_cost and day <= (self.promo_ends or day):
            return self.promo_cost
        return self.cost


class Link(models.Model):
    """A person has said that this supplier's row is this part."""

    supplier = models.ForeignKey(Supplier, models.CASCADE, verbose_name=_("supplier"))
    key = models.CharField(_("row"), max_length=400)
    part = models.ForeignKey(Part, models.CASCADE, related_name="+", verbose_name=_("part"))

    class Meta:
        verbose_name = _("linked row")
        verbose_name_plural = _("linked rows")
        constraints = [models.UniqueConstraint(fields=["supplier", "key"], name="link_per_row")]

    def __str__(self) -> str:
        return self.key


class MakerAlias(models.Model):
    """A row that names `alias` may also be a part by `maker`, if the part number agrees."""

    alias = models.CharField(_("name in price files"), max_length=120)
    maker = models.CharField(_("maker in the catalog"), max_length=120)

    class Meta:
        ordering = ["alias"]
        verbose_name = _("maker alias")
        verbose_name_plural = _("maker aliases")
        constraints = [models.UniqueConstraint(fields=["alias", "maker"], name="alias_once")]

    def __str__(self) -> str:
        return f"{self.alias} → {self.maker}"
