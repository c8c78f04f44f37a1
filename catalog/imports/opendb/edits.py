"""What people have done to OpenDB's parts, which a load must then leave alone."""

from catalog.imports.models import ImportJob
from catalog.kinds import COMMON_COLUMNS
from catalog.models import Change
from catalog.services.history import edited_parts

# What OpenDB has no say in: a later load keeps the shop's price and whether it sells the part.
SHOP_OWNED_COLUMNS = set(COMMON_COLUMNS) - {"maker", "name", "mpn", "sources", "unconfirmed"}


def edited_by_people() -> set[str]:
    return edited_parts(besides=_batches(), ignoring=SHOP_OWNED_COLUMNS)


def deleted_by_people() -> list[str]:
    deleted = Change.objects.exclude(batch__in=_batches()).filter(action="deleted")
    return list(deleted.values_list("slug", flat=True))


def _batches() -> list[str]:
    loads = [job.batch for job in ImportJob.objects.filter(kind=ImportJob.Kind.OPENDB).only("pk")]
    return loads + [f"undo-{batch}" for batch in loads]
