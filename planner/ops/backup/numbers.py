"""Numbers that the site has given out stay used, even when a restore takes their rows away."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import AutoField, Max, Model

from planner.quotes.models import Counter, LostRevision, Quote, QuoteStatus


@contextmanager
def quote_numbers_kept() -> Iterator[None]:
    """Wraps a restore, so that quote numbers and revisions continue from the highest seen."""
    counts = list(Counter.objects.values_list("year", "last"))
    revisions = _last_revisions()
    yield
    for year, last in counts:
        Counter.objects.get_or_create(year=year)
        Counter.objects.filter(year=year, last__lt=last).update(last=last)
    restored = _last_revisions()
    for number, revision in revisions.items():
        if revision > restored.get(number, 0):
            LostRevision.objects.update_or_create(number=number, defaults={"revision": revision})
            Quote.objects.filter(number=number, state=QuoteStatus.DRAFT).update(
                revision=revision + 1
            )


def _last_revisions() -> dict[str, int]:
    """The last revision of each quote number that has had more than one."""
    issued = Quote.objects.filter(revision__gt=1).exclude(state=QuoteStatus.DRAFT)
    last = dict(issued.order_by().values_list("number").annotate(Max("revision")))
    for number, revision in LostRevision.objects.values_list("number", "revision"):
        last[number] = max(revision, last.get(number, 0))
    return last


def advance_ids(models: Iterable[type[Model]]) -> None:
    """Moves PostgreSQL's sequences past every id, so that an old URL never opens a new row."""
    if connection.vendor != "postgresql":
        return
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for model in models:
            if isinstance(model._meta.pk, AutoField):
                table, column = quote(model._meta.db_table), str(model._meta.pk.column)
                highest = f"(SELECT max({quote(column)}) FROM {table})"
                cursor.execute(
                    f"SELECT setval(ids, greatest(nextval(ids), {highest} + 1), false) "
                    "FROM pg_get_serial_sequence(%s, %s) AS ids",
                    [table, column],
                )
