"""Keeps a job's upload, and its many rows that are not ours, as compressed blocks."""

import json
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports.models import Block, Job
from catalog.imports.prices.suggestions import UnmatchedRow
from catalog.imports.tables.table import Progress


def block_of(job: Job, role: str, content: bytes) -> Block:
    return Block(job=job, role=role, content=zlib.compress(content, level=1))


def contents(job: Job, role: str) -> Iterator[bytes]:
    """One block in memory at a time, and no cursor left open between them."""
    for key in list(job.blocks.filter(role=role).order_by("pk").values_list("pk", flat=True)):
        for content in Block.objects.filter(pk=key).values_list("content", flat=True):
            yield zlib.decompress(content)


def store_upload(job: Job, chunks: Iterable[bytes], progress: Progress) -> None:
    for chunk in chunks:
        block_of(job, Block.UPLOAD, chunk).save()
        progress(0)
    job.options["stored"] = True
    job.save(update_fields=["options"])


@contextmanager
def upload_of(job: Job) -> Iterator[Path]:
    if not job.options.get("stored"):
        raise ValidationError(_("%(file)s is no longer here. Load it again.") % {"file": job.name})
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "upload"
        with path.open("wb") as file:
            file.writelines(contents(job, Block.UPLOAD))
        yield path


def strangers_block(job: Job, rows: list[UnmatchedRow]) -> Block:
    return block_of(job, Block.STRANGERS, json.dumps(rows).encode())


def strangers_of(job: Job) -> Iterator[UnmatchedRow]:
    for content in contents(job, Block.STRANGERS):
        yield from map(UnmatchedRow._make, json.loads(content))
