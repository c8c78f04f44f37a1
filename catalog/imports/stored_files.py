"""Keeps a job's upload, and its many rows that are not ours, as compressed chunks."""

import json
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports.models import ImportJob, StoredChunk
from catalog.imports.prices.matching import UnmatchedRow
from catalog.imports.tables.table import Progress


def _compressed_chunk(job: ImportJob, role: str, content: bytes) -> StoredChunk:
    return StoredChunk(job=job, role=role, content=zlib.compress(content, level=1))


def _read_chunks(job: ImportJob, role: str) -> Iterator[bytes]:
    """One chunk in memory at a time, and no cursor left open between them."""
    for key in list(job.chunks.filter(role=role).order_by("pk").values_list("pk", flat=True)):
        for content in StoredChunk.objects.filter(pk=key).values_list("content", flat=True):
            yield zlib.decompress(content)


def store_upload(job: ImportJob, chunks: Iterable[bytes], progress: Progress) -> None:
    for chunk in chunks:
        _compressed_chunk(job, StoredChunk.UPLOAD, chunk).save()
        progress(0)
    job.options["stored"] = True
    job.save(update_fields=["options"])


def upload_chunks(job: ImportJob) -> Iterator[bytes]:
    if not job.options.get("stored"):
        raise ValidationError(_("%s is no longer here. Load it again.") % job.name)
    return _read_chunks(job, StoredChunk.UPLOAD)


@contextmanager
def upload_of(job: ImportJob) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "upload"
        with path.open("wb") as file:
            file.writelines(upload_chunks(job))
        yield path


def unmatched_chunk(job: ImportJob, rows: list[UnmatchedRow]) -> StoredChunk:
    return _compressed_chunk(job, StoredChunk.UNMATCHED, json.dumps(rows).encode())


def unmatched_rows(job: ImportJob) -> Iterator[UnmatchedRow]:
    for content in _read_chunks(job, StoredChunk.UNMATCHED):
        yield from map(UnmatchedRow._make, json.loads(content))
