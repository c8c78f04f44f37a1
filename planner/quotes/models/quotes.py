"""Every revision of every quote, and the requests that lead to them."""

from datetime import date

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from planner.builds.models import KEY_LENGTH, SavedBuild
from planner.common.validators import between
from planner.quotes.models.parties import Customer
from planner.quotes.schema.limits import MAX_SYSTEM_UNITS, NAME_LENGTH, REASON_LENGTH


class QuoteStatus(models.TextChoices):
    DRAFT = "draft", _("Draft")
    ISSUED = "issued", _("Issued")
    ACCEPTED = "accepted", _("Accepted")
    DECLINED = "declined", _("Declined")
    EXPIRED = "expired", _("Expired")  # never stored: an issued quote past its last day
    SUPERSEDED = "superseded", _("Superseded")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class Quote(models.Model):
    """One revision. Lists stay fast on a narrow row, so `Step` and `Issue` hold the rest."""

    number = models.CharField(max_length=30, blank=True, db_index=True)
    revision = models.PositiveSmallIntegerField(default=1)
    previous = models.OneToOneField(
        "self", null=True, on_delete=models.PROTECT, related_name="successor"
    )
    state = models.CharField(max_length=10, choices=QuoteStatus.choices, default=QuoteStatus.DRAFT)
    version = models.PositiveIntegerField(default=1)
    customer = models.ForeignKey(
        Customer, null=True, on_delete=models.PROTECT, related_name="quotes"
    )
    # The name that it was issued to, whatever the customer's record says later.
    issued_to = models.CharField(max_length=NAME_LENGTH, blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    title = models.CharField(max_length=NAME_LENGTH, blank=True)
    search = models.TextField()
    currency = models.CharField(max_length=3)
    # Each option's total by its id, as text; `None` while it lacks a price.
    # An upgrade empties the whole column of a draft, for `drafts.storage.fill_totals` to work out.
    totals = models.JSONField(default=dict, null=True)
    issued_on = models.DateField(null=True)
    valid_until = models.DateField(null=True)
    link_key = models.CharField(max_length=KEY_LENGTH, unique=True, null=True, blank=True)
    accepted_option = models.CharField(max_length=KEY_LENGTH, blank=True)
    # The optional lines that were accepted, by number, and the option's `Totals` with them.
    accepted_lines = models.JSONField(default=list)
    accepted_totals = models.JSONField(null=True)
    order_number = models.CharField(max_length=NAME_LENGTH, blank=True)
    answer_is_new = models.BooleanField(default=False)  # until someone in sales opens the quote
    answered_by = models.CharField(max_length=NAME_LENGTH, blank=True)
    answered_at = models.DateTimeField(null=True)
    answer_note = models.CharField(max_length=REASON_LENGTH, blank=True)
    # The revision before had been accepted already when this one began.
    revises_accepted = models.BooleanField(default=False)
    withdrawn_by = models.CharField(max_length=NAME_LENGTH, blank=True)
    withdrawn_at = models.DateTimeField(null=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["state", "-id", "valid_until"], name="quote_by_state"),
            models.Index(fields=["id"], condition=models.Q(answer_is_new=True), name="new_answers"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["number", "revision"], condition=~models.Q(number=""), name="one_number"
            ),
            models.CheckConstraint(
                condition=models.Q(state=QuoteStatus.DRAFT) | ~models.Q(number=""),
                name="issued_has_number",
            ),
        ]

    def __str__(self) -> str:
        if not self.number:
            return gettext("Draft %d") % self.pk
        if self.revision == 1:
            return self.number
        values = {"number": self.number, "revision": self.revision}
        return gettext("%(number)s, revision %(revision)d") % values

    def get_absolute_url(self) -> str:
        return reverse("quotes:quote", args=[self.pk])

    def delete(self, *args: object, **kwargs: object) -> tuple[int, dict[str, int]]:
        if not self.is_draft:
            raise ValidationError(gettext("An issued quote is never deleted."))
        return super().delete(*args, **kwargs)  # type: ignore[arg-type]

    @property
    def is_draft(self) -> bool:
        return self.state == QuoteStatus.DRAFT

    @property
    def file_stem(self) -> str:
        revision = f"-r{self.revision}" if self.revision > 1 else ""
        return f"{self.number or 'quote'}{revision}{'-draft' if self.is_draft else ''}"

    @property
    def customer_name(self) -> str:
        return self.issued_to or (self.customer.name if self.customer else "")

    def status_on(self, today: date) -> QuoteStatus:
        lapsed = self.valid_until is not None and self.valid_until < today
        if self.state == QuoteStatus.ISSUED and lapsed:
            return QuoteStatus.EXPIRED
        return QuoteStatus(self.state)


class Remark(models.Model):
    """An order number or a remark that came with a repeat of the quote's answer."""

    quote = models.ForeignKey(Quote, on_delete=models.PROTECT, related_name="remarks")
    name = models.CharField(max_length=NAME_LENGTH)
    note = models.CharField(max_length=REASON_LENGTH)
    made_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.note


class Step(models.Model):
    """A `Draft` as one edit left it. The newest is the quote's content; undo deletes it."""

    quote = models.ForeignKey(Quote, on_delete=models.CASCADE, related_name="steps")
    draft = models.JSONField()
    # The system whose build was edited, if this step came from the builder.
    builder_system = models.CharField(max_length=KEY_LENGTH, blank=True)

    def __str__(self) -> str:
        return str(self.quote)


class Issue(models.Model):
    """Everything that issuing froze."""

    quote = models.OneToOneField(Quote, primary_key=True, on_delete=models.PROTECT)
    issued_by = models.CharField(max_length=NAME_LENGTH, blank=True)
    issued_at = models.DateTimeField(default=timezone.now)
    document = models.JSONField()
    reports = models.JSONField()  # the engine's, by system id
    pdf = models.BinaryField()

    def __str__(self) -> str:
        return str(self.quote)


class FrozenPack(models.Model):
    """A system's hand-over pack as it was on the day of issue, or why it had none."""

    issue = models.ForeignKey(Issue, on_delete=models.PROTECT, related_name="packs")
    system = models.CharField(max_length=KEY_LENGTH)
    zipped = models.BinaryField()
    obstacle = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issue", "system"], name="packed_once")]

    def __str__(self) -> str:
        return f"{self.issue}: {self.system}"


class Counter(models.Model):
    year = models.PositiveSmallIntegerField(primary_key=True)
    last = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.year}: {self.last}"


class LostRevision(models.Model):
    """The last revision of a number that was issued, and that a restore then took away."""

    number = models.CharField(max_length=30, primary_key=True)
    revision = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"{self.number}: {self.revision}"

    @classmethod
    def of(cls, number: str | None) -> int:
        """The next revision comes after this one, which its customer may still hold."""
        return cls.objects.filter(number=number).values_list("revision", flat=True).first() or 0


class Conversion(models.Model):
    """The last time that the catalog left a currency. `rate` is units of `new` for one of `old`."""

    old = models.CharField(primary_key=True, max_length=3)
    new = models.CharField(max_length=3)
    # Text, because SQLite would round a decimal column to 15 digits.
    rate = models.TextField()

    def __str__(self) -> str:
        return f"{self.old} to {self.new} at {self.rate}"


class QuotedPart(models.Model):
    """Finds the quotes that hold a part, and keeps that part from being deleted."""

    quote = models.ForeignKey(Quote, on_delete=models.CASCADE, related_name="quoted_parts")
    slug = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["slug", "quote"], name="quoted_once")]

    def __str__(self) -> str:
        return self.slug


class OpenBuild(models.Model):
    """The one stored build of a draft's system, from the first time that someone opens it."""

    build = models.OneToOneField(SavedBuild, primary_key=True, on_delete=models.PROTECT)
    quote = models.ForeignKey(Quote, on_delete=models.CASCADE, related_name="open_builds")
    system = models.CharField(max_length=KEY_LENGTH)
    # In 0.1.0 the build was one person's own. They get it back when the draft is done with it.
    return_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["quote", "system"], name="opened_once")]

    def __str__(self) -> str:
        return str(self.build)


class QuoteRequest(models.Model):
    """A visitor's request, with the build as it was when they asked."""

    contact = models.CharField(_("Your name"), max_length=NAME_LENGTH)
    email = models.EmailField(_("Email"))
    organisation = models.CharField(_("Organisation"), max_length=NAME_LENGTH, blank=True)
    units = models.PositiveSmallIntegerField(
        _("Number of machines"), default=1, validators=between(1, MAX_SYSTEM_UNITS)
    )
    message = models.TextField(_("Message"), max_length=2000, blank=True)
    document = models.JSONField()
    # What a product adds to each machine: a `description`, and a `price` in the catalog's currency.
    services = models.JSONField(default=list)
    quote = models.ForeignKey(Quote, null=True, on_delete=models.SET_NULL, related_name="requests")
    dismissed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["id"],
                condition=models.Q(quote=None, dismissed=False),
                name="waiting_requests",
            )
        ]

    def __str__(self) -> str:
        return self.organisation or self.contact
