"""The parts list as CSV and Markdown. What people typed stays text in both."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from django.http import HttpResponse
from django.utils.translation import gettext as _

from planner.builds import buildfile
from planner.builds.sheets import wording
from planner.builds.sheets.parts_list import SheetTable, line_note, parts_list_of
from planner.common.downloads import attachment
from planner.common.hidden_prices import prices_are_hidden
from planner.common.rounding import rounded
from planner.common.spreadsheet_text import safe_cell
from planner.engine.findings import Finding
from planner.engine.report import Report

MEDIA_TYPES = {"csv": "text/csv", "md": "text/markdown", "yaml": "application/yaml"}
CSV_COLUMNS = (
    *("kind", "part", "name", "mpn", "quantity", "unit_price", "total", "currency"),
    *("slots", "note", "verdict"),
)


def download_of(document: buildfile.Document, report: Report, format: str) -> HttpResponse:
    if format == "csv":
        # The byte order mark makes Excel read the file as UTF-8.
        content = "\ufeff" + parts_csv(report)
    else:
        content = parts_markdown(report) if format == "md" else buildfile.dump(document)
    name = f"{wording.file_stem(report.build.name)}.{format}"
    return attachment(content, name, f"{MEDIA_TYPES[format]}; charset=utf-8")


def parts_csv(report: Report) -> str:
    """One row for each part and nothing else, so that a column can be summed."""
    out, currency = io.StringIO(), report.price.currency
    writer = csv.writer(out)
    writer.writerow(CSV_COLUMNS)
    items = report.build.items
    for line in report.bom:
        part = line.part
        slots = [
            seat.slot
            for seat in report.layout.seats
            if seat.slot and seat.part == part and items[seat.item].owned == line.owned
        ]
        total = None if prices_are_hidden() else line.total
        note = line_note(line) if total is not None else _("price on request")
        writer.writerow(
            [
                *map(safe_cell, (part.kind, part.id, part.full_name, part.mpn)),
                line.count,
                None if line.owned or total is None else rounded(total / line.count, currency),
                None if total is None else rounded(total, currency),
                *map(safe_cell, (currency, "; ".join(slots), note, report.verdict.value)),
            ]
        )
    return out.getvalue()


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    text = re.sub(r"([\\`*_\[\]<>|&~$#!])", r"\\\1", wording.one_line(text))
    return re.sub(r"^(\d*)([-+.)])(?= |$)", r"\1\\\2", text)


def markdown_table(table: SheetTable) -> Iterator[str]:
    if table.rows:
        yield f"\n## {markdown_text(table.title)}\n"
        rule = ["---:" if index in table.numeric else "---" for index in range(len(table.columns))]
        head, *rows = (list(map(markdown_text, row)) for row in (table.columns, *table.rows))
        yield from (f"| {' | '.join(row)} |" for row in (head, rule, *rows))


def markdown_list(title: str, entries: Iterable[str]) -> Iterator[str]:
    if lines := [f"- {markdown_text(entry)}" for entry in entries]:
        yield f"\n## {markdown_text(title)}\n"
        yield from lines


def parts_markdown(report: Report) -> str:
    sheet = parts_list_of(report)
    name = report.build.name
    lines = [
        f"# {markdown_text(f'{sheet.heading}: {name}' if name else sheet.heading)}\n",
        markdown_text(sheet.verdict),
        *markdown_table(sheet.parts),
        *markdown_list(
            _("Totals"),
            [*(f"{label}: {value}" for label, value in sheet.totals), *sheet.price_caveats],
        ),
        *markdown_list(_("Findings and waivers"), map(_finding_text, sheet.findings)),
        *markdown_table(sheet.slots),
        *(line for title, entries in sheet.lists for line in markdown_list(title, entries)),
        *markdown_table(sheet.load),
        *markdown_table(sheet.cables),
        *markdown_list(_("Checks passed"), (finding.message for finding in sheet.passed)),
    ]
    return "\n".join(lines) + "\n"


def _finding_text(finding: Finding) -> str:
    text = f"{wording.level_word(finding)} ({finding.rule}): {finding.message}"
    return f"{text} {_('Reason: %s') % finding.waiver}" if finding.waiver else text
