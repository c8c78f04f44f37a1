"""Reads a price file into a job's preview. The catalog is not touched."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.job_run import JobRun
from catalog.imports.models import ImportJob, Link, MakerAlias, Offer, PreviewRow, Supplier
from catalog.imports.prices.currencies import (
    currency_of,
    hinted_currencies,
    rate_of,
    stated_currencies,
)
from catalog.imports.prices.headings import count_headings
from catalog.imports.prices.layout import (
    find_decimal_mark,
    find_layout,
    header_of,
    unknown_headings,
)
from catalog.imports.prices.lines import PriceLine, lines_of, quoted_by
from catalog.imports.prices.links import pending_links
from catalog.imports.prices.matching import PartIdentity, PartMatcher, UnmatchedRow
from catalog.imports.prices.profile import profile_of
from catalog.imports.prices.review import PriceReviewer
from catalog.imports.prices.suggestions import Suggester
from catalog.imports.prices.warnings import length_warnings, no_match_warning, stock_warnings
from catalog.imports.stored_files import unmatched_chunk
from catalog.imports.tables.opening import open_table
from catalog.imports.tables.table import HEAD_ROWS, Dialect, TableRow
from catalog.models import Part
from catalog.services import state
from planner.common.text import first_few

UNMATCHED_PER_CHUNK = 5000
SAMPLE_ROWS = 5
SUGGESTED_PARTS = 300


def stage_prices(run: JobRun, path: Path, today: date) -> None:
    """What it learns goes in `job.found` as it goes, so that a question can show the file."""
    job, found = run.job, run.job.found
    supplier = profile_of(job)
    matcher = _matcher(job, supplier)
    dialect = Dialect(supplier.encoding, supplier.separator, supplier.quoting, supplier.sheet)
    with open_table(
        path, job.name, count_headings=count_headings, dialect=dialect, progress=run.progress
    ) as table:
        head = list(islice(table.rows(), HEAD_ROWS))
        found |= _sample(head, supplier) | {"encoding": table.encoding}
        layout = find_layout(
            table.name,
            head,
            named=supplier.columns,
            usual=supplier.usual_columns,
            is_ours=matcher.is_ours,
        )
        found["columns"] = layout.by_name()
        found["mark"] = supplier.decimal_mark or find_decimal_mark(
            table, layout, supplier.usual_mark, lambda share: run.progress(0)
        )
        found["catalog_currency"] = state.current().currency
        stated = stated_currencies(head, layout)
        shown = stated or hinted_currencies(head, layout, table)
        found["currency"] = currency_of(supplier, shown, found["catalog_currency"])
        found["rate"] = rate_of(table.name, supplier, stated, found)
        reviewer = PriceReviewer(
            supplier, rate=found["rate"], currency=found["catalog_currency"], today=today
        )
        lines = lines_of(layout.rows(table, run.progress), layout, usual_rows=supplier.usual_rows)
        suggester = _suggester(matcher)
        rows, unmatched = _sort_lines(run, lines, matcher, reviewer, suggester)
    total = len(rows) + unmatched
    if not total:
        raise ValidationError(_("%s has no rows of prices.") % job.name)
    _hold_duplicates(rows)
    run.stage(rows)
    likely = suggester.likely_rows({row.data["part"] for row in rows if row.slug})
    warnings = length_warnings(supplier, total, rows)
    warnings += stock_warnings(supplier, layout, rows)
    warnings += table.warnings
    if shown and found["currency"] not in shown:
        mismatch = _(
            "The file shows %(shown)s, but was read as %(currency)s, this supplier’s currency."
        )
        warnings.append(mismatch % {"shown": shown[0], "currency": found["currency"]})
    if not rows and "mpn" not in layout.columns:
        warnings.append(no_match_warning(layout, head, matcher.is_ours))
    found |= {
        "total": total,
        "unmatched": unmatched,
        "warnings": warnings,
        "likely": [
            [matcher.parts[part].slug, its_rows]
            for part, its_rows in islice(likely.items(), SUGGESTED_PARTS)
        ],
    }


def _sample(head: list[TableRow], supplier: Supplier) -> dict[str, Any]:
    """The file's first rows, from which a person can choose its columns."""
    widest = max((len(row.cells) for row in head), default=0)
    wide = [row for row in head if 2 * len(row.cells) > widest]
    # Headings that are not known still name their columns better than numbers do.
    header = header_of(head, supplier.columns) or (wide[0] if unknown_headings(head) else None)
    rows = [row.cells for row in wide if header is None or row.line > header.line]
    return {
        "headings": header.cells[: limits.MAX_FILE_COLUMNS] if header else [],
        "sample": [
            [cell[:60] for cell in cells[: limits.MAX_FILE_COLUMNS]] for cells in rows[:SAMPLE_ROWS]
        ],
    }


def _matcher(job: ImportJob, supplier: Supplier) -> PartMatcher:
    pending = pending_links(job)
    links = dict(Link.objects.filter(supplier=supplier.pk).values_list("key", "part"))
    aliases = list(MakerAlias.objects.values_list("alias", "maker"))
    offers = Offer.objects.filter(supplier=supplier.pk).order_by("seen_on", "pk")
    return PartMatcher(
        map(PartIdentity._make, Part.objects.values_list(*PartIdentity._fields)),
        links=links | {link.key: part.pk for link, part in pending},
        skus=dict(offers.values_list("sku", "part")),
        aliases=aliases + [(link.alias, link.maker) for link, _part in pending if link.alias],
    )


def _suggester(matcher: PartMatcher) -> Suggester:
    # A GPU model's name is inside that of every partner's card, whose price is not the model's.
    active = Part.objects.filter(state="active").exclude(gpu__generic=True)
    keys = dict(active.values_list("pk", "origin").order_by("pk"))
    parts = [matcher.parts[key] for key in keys if key in matcher.parts]
    # OpenDB's thousands of names would crowd out the parts that the shop really sells.
    return Suggester(parts, [part for part in parts if keys[part.id] != "opendb"])


def _sort_lines(
    run: JobRun,
    lines: Iterable[PriceLine],
    matcher: PartMatcher,
    reviewer: PriceReviewer,
    suggester: Suggester,
) -> tuple[list[PreviewRow], int]:
    """Gives the rows for the preview, and how many others it has stored as unmatched."""
    job, count = run.job, 0
    rows: list[PreviewRow] = []
    unmatched: list[UnmatchedRow] = []
    for line in lines:
        match = matcher.match(line)
        if line.broken or (match.problem and not match.part):
            rows.append(_rejected(line, match.part, line.broken or match.problem))
        elif match.part:
            quoted = quoted_by(line, job.found["mark"], job.found["currency"], reviewer.today)
            rows.append(reviewer.review(line, match, quoted))
        else:
            codes = line.sku, line.maker, line.mpn, line.barcode
            row = UnmatchedRow(line.number, *codes, line.description, line.cost)
            suggester.consider(row)
            unmatched.append(row)
            count += 1
            if len(unmatched) == UNMATCHED_PER_CHUNK:
                run.keep(unmatched_chunk(job, unmatched))
                unmatched = []
        if len(rows) > limits.MAX_PREVIEW_ROWS:
            raise ValidationError(
                _("%(file)s has more than the limit of %(limit)s rows that are ours or rejected.")
                % {"file": job.name, "limit": f"{limits.MAX_PREVIEW_ROWS:,}"}
            )
    if unmatched:
        run.keep(unmatched_chunk(job, unmatched))
    return rows, count


def _rejected(line: PriceLine, part: PartIdentity | None, reason: str) -> PreviewRow:
    return PreviewRow(
        line=line.number,
        status=PreviewRow.Status.REJECTED,
        slug=part.slug if part else "",
        label=part.full_name if part else f"{line.maker} {line.description}".strip()[:200],
        reason=reason,
        data={
            "part": part and part.id,
            "code": line.sku or line.mpn or line.barcode,
            "text": line.cost,
        },
    )


def _hold_duplicates(rows: list[PreviewRow]) -> None:
    by_part = defaultdict(list)
    for row in rows:
        if row.status != PreviewRow.Status.REJECTED:
            by_part[row.slug].append(row)
    for duplicates in by_part.values():
        if len(duplicates) == 1:
            continue
        for row in duplicates:
            row.data.pop("stock_only", None)
        # A row for used goods or for a quantity is held anyway, and casts no doubt on the others.
        new = [row for row in duplicates if not row.data["side_offer"]]
        if len(new) > 1:
            lines = first_few([str(row.line) for row in new], 5)
            reason = _("The part is in the file more than once: lines %s.") % lines
            for row in new:
                row.status, row.reason = PreviewRow.Status.HELD, f"{reason} {row.reason}".strip()
