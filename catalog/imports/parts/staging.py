"""Reads a file of parts into a job's preview. An update touches only the columns given."""

from collections import Counter
from datetime import date
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.lease import Lease
from catalog.imports.models import Row
from catalog.imports.parts.reading import Entry, entries_of
from catalog.imports.parts.review import Reviewer
from catalog.models import Gpu
from catalog.services.batch_write import link_faults

ENTRIES_AT_ONCE = 2000


def stage_parts(lease: Lease, path: Path, today: date) -> None:
    job = lease.job
    reviewer = Reviewer(job.options.get("kind", ""), today)
    rows: list[Row] = []
    waiting: list[Entry] = []
    for entry in entries_of(path, job, lease.progress):
        waiting.append(entry)
        limits.check_count(job.name, len(rows) + len(waiting), limits.PARTS)
        if len(waiting) == ENTRIES_AT_ONCE:
            rows += reviewer.review(waiting)
            waiting = []
    rows += reviewer.review(waiting)
    if not rows:
        raise ValidationError(_("%(file)s has no parts in it.") % {"file": job.name})
    _reject_repeats(rows)
    _reject_lost_successors(rows, reviewer.finder.kinds)
    _reject_broken_links(rows)
    lease.stage(rows)
    job.found |= {"total": len(rows), "catalog_currency": reviewer.currency}


def _reject_lost_successors(rows: list[Row], kinds: dict[str, str]) -> None:
    arriving = {row.slug: row.data["kind"] for row in rows if row.status == Row.Status.NEW}
    for row in rows:
        successor = row.data.get("record", {}).get("successor")
        if successor and kinds.get(successor, arriving.get(successor)) != row.data["kind"]:
            _reject(row, _("successor: “%s” is not a part of the same kind.") % successor)


def _reject_broken_links(rows: list[Row]) -> None:
    writing = (Row.Status.NEW, Row.Status.CHANGED)
    gpus = {r.slug: r for r in rows if r.status in writing and "model" in r.data["record"]}
    links = {slug: row.data["record"]["model"] for slug, row in gpus.items()}
    linked = {slug: model for slug, model in links.items() if model}
    stored = dict(Gpu.objects.values_list("slug", "model")) if linked else {}
    for slug, cause in link_faults(linked, stored | links).items():
        _reject(gpus[slug], f"model: {cause}")


def _reject_repeats(rows: list[Row]) -> None:
    counts = Counter(row.slug for row in rows)
    for row in rows:
        if row.slug and counts[row.slug] > 1:
            _reject(row, _("The id %s is in the file more than once.") % row.slug)


def _reject(row: Row, reason: str) -> None:
    row.status, row.reason, row.data = Row.Status.REJECTED, reason, {}
