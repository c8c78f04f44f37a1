"""Reads a file of parts into a job's preview. An update touches only the columns given."""

from collections import Counter
from datetime import date
from itertools import islice
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.job_run import JobRun
from catalog.imports.models import PreviewRow
from catalog.imports.parts.reading import read_parts
from catalog.imports.parts.review import PartReviewer
from catalog.records.loading import records
from catalog.records.spellings import full_name
from catalog.services.batch_write import link_faults
from catalog.services.successors import successor_fault

PARTS_AT_ONCE = 2000


def stage_parts(run: JobRun, path: Path, today: date) -> None:
    job = run.job
    reviewer = PartReviewer(job.options.get("kind", ""), today)
    rows: list[PreviewRow] = []
    entries = read_parts(path, job, run.progress)
    while some := list(islice(entries, PARTS_AT_ONCE)):
        limits.check_count(job.name, len(rows) + len(some), limits.MAX_IMPORTED_PARTS)
        rows += reviewer.review(some)
    if not rows:
        raise ValidationError(_("%s has no parts in it.") % job.name)
    _reject_repeats(rows)
    _reject_lost_successors(rows, reviewer.finder.kinds)
    _reject_broken_links(rows)
    _hold_successors_not_on_sale(rows)
    run.stage(rows)
    job.found |= {"total": len(rows), "catalog_currency": reviewer.currency}


def _reject_lost_successors(rows: list[PreviewRow], kinds: dict[str, str]) -> None:
    arriving = {row.slug: row.data["kind"] for row in rows if row.status == PreviewRow.Status.NEW}
    for row in rows:
        successor = row.data.get("record", {}).get("successor")
        if successor and kinds.get(successor, arriving.get(successor)) != row.data["kind"]:
            _reject(row, _("successor: “%s” is not a part of the same kind.") % successor)


def _hold_successors_not_on_sale(rows: list[PreviewRow]) -> None:
    written = {row.slug: row for row in rows if "record" in row.data}
    named = {slug: row.data["record"].get("successor") for slug, row in written.items()}
    known = {
        part["slug"]: (full_name(part["maker"], part["name"]), part["state"])
        for part in records(filter(None, named.values()), details=False)
    }
    for slug, row in written.items():
        if "state" in row.data["record"]:
            known[slug] = row.label, row.data["record"]["state"]
    for slug, row in written.items():
        is_doubted = named[slug] in known and not row.data.get("exported")
        if is_doubted and (cause := successor_fault(*known[named[slug]])):
            row.status = PreviewRow.Status.HELD
            row.reason = f"successor: {cause} {row.reason}".strip()


def _reject_broken_links(rows: list[PreviewRow]) -> None:
    writing = (PreviewRow.Status.NEW, PreviewRow.Status.CHANGED)
    gpus = {r.slug: r for r in rows if r.status in writing and "model" in r.data["record"]}
    links = {slug: row.data["record"]["model"] for slug, row in gpus.items()}
    for slug, cause in link_faults(links).items():
        _reject(gpus[slug], f"model: {cause}")


def _reject_repeats(rows: list[PreviewRow]) -> None:
    counts = Counter(row.slug for row in rows)
    for row in rows:
        if row.slug and counts[row.slug] > 1:
            _reject(row, _("The id %s is in the file more than once.") % row.slug)


def _reject(row: PreviewRow, reason: str) -> None:
    row.status, row.reason, row.data = PreviewRow.Status.REJECTED, reason, {}
