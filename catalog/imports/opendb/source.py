"""Reads OpenDB's JSON files from a folder, a tar archive or a zip, without extracting them."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.opendb.mapping import CATEGORIES
from catalog.imports.tables.opening import archive_errors
from catalog.imports.tables.table import Progress

RECORD_BYTES = limits.MB
ArchiveMember = tuple[str, int, Callable[[], bytes]]


class OpenDbFile(NamedTuple):
    """`content` is None for a file too large to be a record."""

    category: str
    file: str
    content: bytes | None


def opendb_files(path: Path, name: str, progress: Progress) -> Iterator[OpenDbFile]:
    """The records of the categories that Rigplan has a kind for."""
    found = unpacked = 0
    with archive_errors(name):
        for count, (member, size, read) in enumerate(_members(path, name, progress), 1):
            unpacked += size
            limits.check_unpacked_size(name, unpacked)
            limits.check_count(name, count, limits.MAX_ROWS)
            file = PurePosixPath(member)
            if file.parent.name in CATEGORIES and file.suffix == ".json" and file.name[0] != ".":
                found += 1
                limits.check_count(name, found, limits.MAX_IMPORTED_PARTS)
                content = read() if size <= RECORD_BYTES else None
                yield OpenDbFile(file.parent.name, file.name, content)
    if not found:
        raise ValidationError(_("%s holds no OpenDB records, such as open-db/GPU/….json.") % name)


def _members(path: Path, name: str, progress: Progress) -> Iterator[ArchiveMember]:
    """A file that is no archive has none."""
    if path.is_dir():
        files = sorted(
            file
            for pattern in ("*.json", "*/*.json", "open-db/*/*.json", "*/open-db/*/*.json")
            for file in path.resolve().glob(pattern)
            if file.is_file()
        )
        for done, file in enumerate(files):
            progress(done / len(files))
            yield file.as_posix(), file.stat().st_size, file.read_bytes
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            limits.check_unpacked_size(name, sum(member.file_size for member in members))
            for done, member in enumerate(members):
                progress(done / len(members))
                yield member.filename, member.file_size, partial(archive.read, member)
    elif tarfile.is_tarfile(path):
        yield from _tar_members(path, name, progress)


def _tar_members(path: Path, name: str, progress: Progress) -> Iterator[ArchiveMember]:
    size = path.stat().st_size
    with path.open("rb") as raw:
        try:
            with tarfile.open(fileobj=raw) as archive:
                for member in archive:
                    progress(raw.tell() / size)
                    file = archive.extractfile(member) if member.isfile() else None
                    yield member.name if file else "", member.size, file.read if file else bytes
                # tarfile takes a cut for the end. A whole archive ends in a block of zeros.
                assert archive.fileobj
                archive.fileobj.seek(archive.offset)
                if archive.fileobj.read(limits.MB)[: tarfile.BLOCKSIZE] != bytes(tarfile.BLOCKSIZE):
                    raise EOFError(name)
        except tarfile.TarError as error:
            raise EOFError(name) from error
