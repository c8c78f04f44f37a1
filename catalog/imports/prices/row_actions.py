"""What a person decides on a preview: holding or releasing a row, and linking one to a part."""

from collections.abc import Iterable
from itertools import islice

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from catalog.imports.decisions import record_decision
from catalog.imports.jobs import UNAPPLIED_STATES, locked, read_again
from catalog.imports.match_keys import code_key, maker_key
from catalog.imports.models import ImportJob, PreviewRow
from catalog.imports.prices.links import PendingLink
from catalog.imports.prices.matching import UnmatchedRow, link_keys
from catalog.imports.stored_files import unmatched_rows
from catalog.models import Part
from planner.common.text import search_text, search_words

FOUND_ROWS = 20


@transaction.atomic
def decide(*, job: ImportJob, line: int, hold: bool) -> None:
    """Releasing one of a part's rows holds its others."""
    job = locked(job, ImportJob.State.READY)
    row = job.rows.filter(line=line).first()
    if row is None or "free" not in row.data:
        no_cost = _("Line %(line)d has no cost to take.")
        text = no_cost if job.kind == ImportJob.Kind.PRICES else _("Line %(line)d changes nothing.")
        raise ValidationError(text % {"line": line})
    if not hold:
        duplicates = job.rows.filter(slug=row.slug).exclude(status=PreviewRow.Status.REJECTED)
        duplicates.update(status=PreviewRow.Status.HELD)
        for duplicate in duplicates:
            record_decision(job, duplicate, hold=True)
    record_decision(job, row, hold=hold)
    row.status = PreviewRow.Status.HELD if hold else row.data["free"]
    row.save(update_fields=["status"])
    job.save(update_fields=["options"])


def find_unmatched(job: ImportJob, text: str) -> list[UnmatchedRow]:
    """The first unmatched rows that hold every word."""
    words = search_words(text)

    def holds_words(row: UnmatchedRow) -> bool:
        whole = search_text(*row[1:-1])
        return all(word in whole for word in words)

    return list(islice(filter(holds_words, unmatched_rows(job)), FOUND_ROWS))


def link_rows(*, job: ImportJob, pairs: Iterable[tuple[int, str]]) -> None:
    """Take each line to be the part with that id, and read the file again."""
    slugs: dict[int, str] = {}
    for line, slug in pairs:
        if slugs.setdefault(line, slug) != slug:
            raise ValidationError(_("Line %d is chosen for two parts.") % line)
    if not slugs:
        raise ValidationError(_("Choose a row to link."))
    rows = {row.line: row for row in unmatched_rows(job) if row.line in slugs}
    links = [_link(line, rows.get(line), slug) for line, slug in slugs.items()]
    with transaction.atomic():
        job = locked(job, ImportJob.State.READY)
        made = job.options.get("links", {}) | {link.key: link for link in links}
        read_again(job=job, options={"links": made})


@transaction.atomic
def unlink(*, job: ImportJob, key: str) -> None:
    """Take back a link that was made on this preview, and read the file again."""
    job = locked(job, *UNAPPLIED_STATES)
    kept = {other: link for other, link in job.options.get("links", {}).items() if other != key}
    read_again(job=job, options={"links": kept})


def _link(line: int, row: UnmatchedRow | None, slug: str) -> PendingLink:
    part = Part.objects.filter(slug=slug).first() if slug.isprintable() else None
    if part is None:
        raise ValidationError(_("There is no part with the id “%s”.") % slug[:120])
    keys = row and link_keys(row)
    if not row or not keys or len(keys[0]) > 400:
        raise ValidationError(_("Line %d has no SKU, part number or barcode to remember.") % line)
    link = PendingLink(keys[0], slug, f"{row.title[:200]} {(row.mpn or row.sku)[:60]}".strip())
    # The same number under another name, as PNY sells NVIDIA's cards, holds for the whole range.
    same_number = part.mpn and code_key(part.mpn) == code_key(row.mpn)
    if same_number and row.maker and maker_key(row.maker) != maker_key(part.maker):
        return link._replace(alias=row.maker[:120], maker=part.maker)
    return link
