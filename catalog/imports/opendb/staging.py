"""Sets OpenDB against the catalog. Parts that a person keeps are never changed or doubled."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from itertools import product
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.text import Truncator, slugify
from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.imports.job_run import JobRun
from catalog.imports.match_keys import code_key, maker_key
from catalog.imports.models import PreviewRow
from catalog.imports.opendb.attribution import OPENDB_LICENCE, OPENDB_URL
from catalog.imports.opendb.duplicates import DuplicateFinder, part_numbers
from catalog.imports.opendb.edits import SHOP_OWNED_COLUMNS, deleted_by_people, edited_by_people
from catalog.imports.opendb.gpus import drop_doubtful_power
from catalog.imports.opendb.links import model_of
from catalog.imports.opendb.mapping import CATEGORIES
from catalog.imports.opendb.record import OpenDbRecord
from catalog.imports.opendb.source import OpenDbFile, opendb_files
from catalog.imports.parts.publishing import staged_row
from catalog.kinds import COMMON_COLUMNS
from catalog.models import Part
from catalog.records.loading import records
from catalog.records.spellings import full_name
from catalog.records.validation import clean_record
from catalog.search.gpu_models import catalog_models
from planner.common.text import excerpt

ID_LENGTH = 12
SIZES = ("capacity_gb", "module_gb", "modules", "vram_gb", "output_230v_w", "chipset", "cores")


@dataclass
class IncomingPart:
    """`key` ends the part's id, and knows the record again after OpenDB renames it."""

    file: str
    key: str = ""
    record: Record = field(default_factory=dict)
    numbers: list[str] = field(default_factory=list)
    fault: str = ""


def stage_opendb(run: JobRun, path: Path, today: date) -> None:
    entries = opendb_files(path, run.job.name, lambda share: run.progress(share * 0.3))
    candidates = sorted(map(_candidate, entries), key=lambda candidate: candidate.file)
    drop_doubtful_power(c.record for c in candidates if not c.fault and c.record["kind"] == "gpu")
    _choose_part_numbers(candidates)
    catalog = _Catalog()
    rows = []
    for line, candidate in enumerate(candidates, 1):
        run.progress(0.3 + 0.6 * line / len(candidates))
        rows.append(catalog.row_for(line, candidate))
        rows[-1].data["code"] = candidate.file
    run.stage(rows)
    run.job.found["total"] = len(rows)


def _candidate(entry: OpenDbFile) -> IncomingPart:
    candidate = IncomingPart(f"{entry.category}/{excerpt(entry.file)}")
    try:
        facts = OpenDbRecord(json.loads(entry.content or b""))
    except (ValueError, RecursionError):
        candidate.fault = _("The file is not JSON, or is too large to be a record.")
        return candidate
    kind, columns_of = CATEGORIES[entry.category]
    candidate.key = _key(facts.text("opendb_id"))
    candidate.numbers = part_numbers(facts.texts("metadata.part_numbers"))
    maker, name = facts.text("metadata.manufacturer"), Truncator(facts.name).chars(250)
    candidate.record = {
        "kind": kind,
        "maker": maker,
        "name": name,
        "mpn": "",
        "sources": [f"{OPENDB_URL}/blob/main/open-db/{candidate.file}", OPENDB_LICENCE],
    }
    try:
        if not (candidate.key and name):
            raise ValidationError(_("The record has no id or no name."))
        candidate.record |= columns_of(facts)
    except ValidationError as error:
        candidate.fault = " ".join(error.messages)
    return candidate


def _choose_part_numbers(candidates: list[IncomingPart]) -> None:
    """A number on records that differ in size names a range, and would match the wrong prices."""
    seen = defaultdict(set)
    for candidate in candidates:
        for number, column in product(candidate.numbers, SIZES):
            if value := candidate.record.get(column):
                seen[code_key(number), column].add(value)
    shared = {number for (number, _column), values in seen.items() if len(values) > 1}
    for candidate in candidates:
        own = (number for number in candidate.numbers if code_key(number) not in shared)
        candidate.record["mpn"] = next(own, "")


class _Catalog:
    def __init__(self) -> None:
        loaded = Part.objects.filter(origin="opendb")
        self.versions = dict(loaded.values_list("slug", "version"))
        self.loaded = {_key_of(record["slug"]): record for record in records(loaded)}
        self.edited, self.deleted = edited_by_people(), set(map(_key_of, deleted_by_people()))
        self.gpu_models = catalog_models()
        curated = Part.objects.exclude(origin="opendb").order_by("slug")
        # A GPU model is no product, so no card is its duplicate.
        products = curated.exclude(gpu__generic=True)
        columns = ("slug", "kind", "maker", "name", "mpn", "motherboard__chipset")
        self.duplicates = DuplicateFinder(products.values_list(*columns))
        # A part may cite its OpenDB record, or have come from one by way of an export.
        self.curated = {
            _key(cited[1]): slug
            for slug, sources in products.values_list("slug", "sources")
            for source in sources
            if (cited := re.search(r"(?:^opendb:|/open-db/\w+/)([\w-]+)", source))
        }
        # Parts loaded earlier come first, so that of two equal records the same one stays.
        self.products = {_product(record): key for key, record in self.loaded.items()}
        self.seen: set[str] = set()

    def row_for(self, line: int, candidate: IncomingPart) -> PreviewRow:
        record = candidate.record
        label = full_name(record.get("maker", ""), record.get("name", "")) or candidate.file
        row = PreviewRow(line=line, label=label, status=PreviewRow.Status.SKIPPED)
        before = self.loaded.get(candidate.key)
        try:
            if duplicate := self._kept_part(candidate, before):
                row.slug = duplicate
                row.reason = _("The catalog keeps its own record of this part.")
            elif before is None and candidate.key in self.deleted:
                row.reason = _("Someone has deleted this part from the catalog.")
            elif self._is_repeat(candidate, after := self._cleaned(candidate, before), before):
                row.reason = _("Another record has the same part number, or name.")
            else:
                return staged_row(line, before, after, self.versions.get(after["slug"], 0))
        except ValidationError as error:
            row.status, row.reason = PreviewRow.Status.REJECTED, " ".join(error.messages)
        return row

    def _kept_part(self, candidate: IncomingPart, before: Record | None) -> str | None:
        if before:
            return before["slug"] if before["slug"] in self.edited else None
        if not candidate.key:
            return None
        record = candidate.record
        return self.curated.get(candidate.key) or self.duplicates.find(
            record["kind"], record["maker"], record["name"], candidate.numbers
        )

    def _cleaned(self, candidate: IncomingPart, before: Record | None) -> Record:
        if candidate.fault:
            raise ValidationError(candidate.fault)
        record = candidate.record
        if before and before["kind"] != record["kind"]:
            raise ValidationError(_("The id belongs to a part of another kind."))
        stem = slugify(full_name(record["maker"], record["name"]))[:60].strip("-_") or "part"
        facts = [
            column
            for column, value in record.items()
            if value not in (None, "") and column not in (*COMMON_COLUMNS, "kind")
        ]
        kept = {column: before[column] for column in SHOP_OWNED_COLUMNS} if before else {}
        own = {"slug": f"{stem}-{candidate.key}", "unconfirmed": facts}
        if record["kind"] == "gpu":
            own["model"] = model_of(record, self.gpu_models)
        return clean_record(record["kind"], record | own | kept)

    def _is_repeat(self, candidate: IncomingPart, record: Record, before: Record | None) -> bool:
        if candidate.key in self.seen:
            return True
        self.seen.add(candidate.key)
        if before:
            return False
        return self.products.setdefault(_product(record), candidate.key) != candidate.key


def _key(opendb_id: str) -> str:
    return re.sub("[^0-9a-z]", "", opendb_id.lower())[:ID_LENGTH]


def _key_of(slug: str) -> str:
    return slug.rpartition("-")[2]


def _product(record: Record) -> tuple[str, ...]:
    identity = code_key(record["mpn"]) or record["name"].casefold()
    return record["kind"], maker_key(record["maker"]), identity
