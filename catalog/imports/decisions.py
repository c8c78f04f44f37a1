"""Rows that a person holds or releases. The decisions outlast reading the file again."""

from typing import Any

from catalog.imports.models import ImportJob, PreviewRow
from planner.common.bulk import rows_in


def record_decision(job: ImportJob, row: PreviewRow, *, hold: bool) -> None:
    decision = {"hold": hold, **_what_it_takes(row)}
    job.options.setdefault("decisions", {})[f"{row.line} {row.slug}"] = decision


def repeat_decisions(job: ImportJob) -> None:
    """Every hold stands. A release stands while the row would do what it did then."""
    decisions = job.options.get("decisions", {})
    lines = {int(key.split()[0]) for key in decisions}
    rows = [row for row in rows_in(job.rows.all(), "line", lines) if "free" in row.data]
    for row in rows:
        decision = decisions.get(f"{row.line} {row.slug}", {})
        if decision.get("hold"):
            row.status = PreviewRow.Status.HELD
        elif decision == {"hold": False, **_what_it_takes(row)}:
            row.status = row.data["free"]
    PreviewRow.objects.bulk_update(rows, ["status"], batch_size=500)


def _what_it_takes(row: PreviewRow) -> dict[str, Any]:
    if "cost" in row.data:
        return {"cost": row.data["cost"]}
    return {"before": row.data.get("before"), "record": row.data.get("record")}
