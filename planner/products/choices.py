"""What a product lets its buyer choose, as it is stored."""

from dataclasses import dataclass
from decimal import Decimal

from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter

MAX_ALTERNATIVES = 150
SERVICE_GROUPS = ("os", "warranty")
# The keys are the parameters of a product's address.
GROUP_LABELS = {
    "gpu": _("Graphics card"),
    "cards": _("Number of cards"),
    "cpu": _("Processor"),
    "memory": _("Memory"),
    "storage": _("Drives"),
    "os": _("Operating system"),
    "warranty": _("Warranty"),
}


@dataclass(frozen=True)
class PartChoice:
    part: str
    count: int = 1  # of kits or drives


@dataclass(frozen=True)
class ServiceChoice:
    """For one machine, in the catalog's currency."""

    name: str
    price: Decimal

    @property
    def key(self) -> str:
        return slugify(self.name, allow_unicode=True) or self.name


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The build's own parts are standard, and so is the first of each kind of service."""

    parts: tuple[PartChoice, ...] = ()
    counts: tuple[int, ...] = ()  # of cards
    os: tuple[ServiceChoice, ...] = ()
    warranty: tuple[ServiceChoice, ...] = ()

    @property
    def services(self) -> dict[str, tuple[ServiceChoice, ...]]:
        return {group: offered for group in SERVICE_GROUPS if (offered := getattr(self, group))}

    def __len__(self) -> int:
        return len(self.parts) + len(self.counts) + len(self.os) + len(self.warranty)


CHOICES_JSON = TypeAdapter(Choices)
