"""The switches of the public site."""

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Storefront(models.Model):
    """One row. Its defaults are also what everyone who has signed in gets."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    builder = models.BooleanField(
        _("the free builder"),
        default=True,
        help_text=_("Without it, the site opens on your products. Shared builds stay readable."),
    )
    examples = models.BooleanField(_("the example builds"), default=True)
    rent = models.BooleanField(
        _("own or rent"),
        default=True,
        help_text=_("It compares a build with the cloud, and may advise renting."),
    )
    prices = models.BooleanField(
        _("prices"),
        default=True,
        help_text=_("Without them, pages, files and the API give none. Quotes keep theirs."),
    )
    free_advice = models.BooleanField(
        _("advice beyond your products"),
        default=True,
        help_text=_("Without this, the builder or prices, the advisor offers only your products."),
    )
    embedding_sites = models.JSONField(default=list, blank=True)
    currency_confirmed = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("public site")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_storefront")]

    def __str__(self) -> str:
        return gettext("Public site")

    @classmethod
    def current(cls) -> "Storefront":
        return cls.objects.first() or cls()

    @property
    def compares_with_rent(self) -> bool:
        """The comparison gives a build's price away."""
        return self.rent and self.prices

    @property
    def advises_freely(self) -> bool:
        """Free advice ranks parts by price, and leads to the builder."""
        return self.free_advice and self.builder and self.prices
