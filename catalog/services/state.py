"""The catalog as a whole: its currency, and a token that is new after every write."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from catalog.models import CatalogSettings


def current() -> CatalogSettings:
    """One query. Key a cache on `.token`."""
    return CatalogSettings.objects.get_or_create(pk=1)[0]


@contextmanager
def writing() -> Iterator[CatalogSettings]:
    """A transaction that other catalog writers wait for, in any process."""
    with transaction.atomic():
        CatalogSettings.touch()
        yield current()
