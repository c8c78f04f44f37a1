"""The seller, with its logo, fonts and services, and its customers."""

from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MinValueValidator, RegexValidator
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from planner.common.text import search_text
from planner.common.validators import between
from planner.quotes.schema.document import Party
from planner.quotes.schema.limits import ADDRESS_LENGTH, NAME_LENGTH, TEXT_LENGTH

PAPERS = [("a4", _("A4")), ("letter", _("Letter"))]


class Logo(models.Model):
    """Never changed or deleted, because issued quotes name it."""

    digest = models.CharField(primary_key=True, max_length=64)
    png = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class Font(models.Model):
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    data = models.BinaryField()

    class Meta:
        verbose_name = _("font")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Addressee(models.Model):
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    contact = models.CharField(_("contact person"), max_length=NAME_LENGTH, blank=True)
    email = models.EmailField(_("email"), blank=True)
    phone = models.CharField(_("phone"), max_length=50, blank=True)
    tax_id = models.CharField(_("tax ID"), max_length=50, blank=True)
    address = models.TextField(_("address"), max_length=ADDRESS_LENGTH, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def party(self) -> Party:
        return Party(**{field: getattr(self, field) for field in vars(Party())})


class Company(Addressee):
    """One row: who is selling, and what a new quote starts with."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    logo = models.ForeignKey(Logo, null=True, editable=False, on_delete=models.PROTECT)
    accent = models.CharField(
        _("accent colour"),
        max_length=30,
        blank=True,
        help_text=_("Such as #0f766e. It is made darker or lighter where text needs the contrast."),
    )
    time_zone = models.CharField(
        _("time zone"),
        max_length=64,
        blank=True,
        help_text=_("A quote expires at the end of its last day in this zone."),
    )
    number_prefix = models.CharField(
        _("number prefix"),
        max_length=10,
        default="Q",
        validators=[RegexValidator(r"\A[A-Za-z0-9]+\Z", _("Use letters and digits only."))],
    )
    paper = models.CharField(_("paper"), max_length=10, choices=PAPERS, default="a4")
    taxes = models.CharField(
        _("usual tax"),
        max_length=NAME_LENGTH,
        blank=True,
        help_text=_("Such as VAT 21, or GST 5 + QST 9.975."),
    )
    valid_days = models.PositiveSmallIntegerField(
        _("days that a quote is valid"), default=30, validators=between(1, 730)
    )
    lead_time = models.CharField(_("usual lead time"), max_length=NAME_LENGTH, blank=True)
    payment_terms = models.CharField(_("usual payment terms"), max_length=NAME_LENGTH, blank=True)
    terms = models.TextField(_("usual terms"), max_length=TEXT_LENGTH, blank=True)
    sales_email = models.EmailField(
        _("address for requests and answers"),
        blank=True,
        help_text=_("If it is empty, mail goes to everyone in Sales who has an address."),
    )
    margin_floor = models.DecimalField(
        _("margin floor (%)"),
        max_digits=4,
        decimal_places=2,
        default=Decimal(10),
        validators=[MinValueValidator(0)],
        help_text=_("Sales are warned about an option whose margin is lower."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("company details")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_company")]

    def __str__(self) -> str:
        return self.name or gettext("Company details")

    @classmethod
    def current(cls) -> "Company":
        return cls.objects.first() or cls()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    def today(self, now: datetime | None = None) -> date:
        return (now or timezone.now()).astimezone(self.zone).date()


class Service(models.Model):
    """A line that sales add with one click. Its figures are in the catalog's currency."""

    description = models.CharField(_("description"), max_length=NAME_LENGTH, unique=True)
    price = models.DecimalField(
        _("price"),
        max_digits=12,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("In the catalog’s currency. Leave it empty to type a price on each quote."),
    )
    cost = models.DecimalField(
        _("cost"),
        max_digits=12,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
    )
    once = models.BooleanField(_("once per order, not per machine"), default=False)

    class Meta:
        verbose_name = _("service")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.description


class Customer(Addressee):
    archived = models.BooleanField(_("archived"), default=False)
    search = models.TextField(editable=False)

    class Meta:
        verbose_name = _("customer")

    def save(self, *args: object, **kwargs: object) -> None:
        self.search = search_text(self.name, self.contact, self.email)
        super().save(*args, **kwargs)  # type: ignore[arg-type]

    def get_absolute_url(self) -> str:
        return reverse("quotes:customer", args=[self.pk])

    @classmethod
    @transaction.atomic
    def with_details(cls, **details: str) -> "Customer":
        """The customer on file with these details, or else a new one."""
        known = cls.objects.filter(archived=False, **details).first()
        return known or cls.objects.create(**details)
