"""Stages validated records, and publishes them in one transaction."""

from datetime import date

from catalog.forms.base import Record
from catalog.imports.import_log import applying
from catalog.imports.job_run import JobRun
from catalog.imports.models import ImportJob, PreviewRow
from catalog.records.spellings import full_name
from catalog.services.batch_write import BatchWrite, stored


def staged_row(line: int, before: Record | None, after: Record, version: int) -> PreviewRow:
    """`version` is that of the part when `before` was read."""
    row = PreviewRow(line=line, slug=after["slug"], label=full_name(after["maker"], after["name"]))
    row.data = {"kind": after["kind"], "version": version}
    if before is None:
        row.status, row.data["record"] = PreviewRow.Status.NEW, after
    elif changed := {key: value for key, value in after.items() if before[key] != value}:
        row.status = PreviewRow.Status.CHANGED
        row.data |= {"record": changed, "before": {key: before[key] for key in changed}}
    else:
        row.status = PreviewRow.Status.UNCHANGED
        return row
    # What the row is when nothing holds it.
    row.data["free"] = row.status
    return row


def publish_parts(run: JobRun, today: date) -> None:
    """A part that someone has edited or made since the preview is held rather than overwritten."""
    job = run.job
    rows = list(job.rows.filter(status__in=(PreviewRow.Status.NEW, PreviewRow.Status.CHANGED)))
    run.update(percent=20)
    versions = stored((row.slug for row in rows), "version")
    overtaken = {row.pk for row in rows if versions.get(row.slug, 0) != row.data["version"]}
    rows = [row for row in rows if row.pk not in overtaken]
    overtaken |= _no_longer_confirmed(job)
    write = BatchWrite(
        records=({"slug": row.slug, **row.data["record"]} for row in rows),
        user=job.user,
        batch=job.batch,
        origin="opendb" if job.kind == ImportJob.Kind.OPENDB else "import",
        versions={row.slug: row.data["version"] for row in rows},
    )
    run.update(percent=70)
    with applying(run, today):
        job.hold_overtaken(overtaken)
        write.commit()


def _no_longer_confirmed(job: ImportJob) -> set[int]:
    """An undo takes an unchanged row to vouch for the part's values, so they must be those seen."""
    unchanged = job.rows.filter(status=PreviewRow.Status.UNCHANGED)
    seen = list(unchanged.values_list("pk", "slug", "data"))
    versions = stored((slug for _key, slug, _data in seen), "version")
    return {
        key
        for key, slug, data in seen
        if data.get("stated") != [] and versions.get(slug) != data["version"]
    }
