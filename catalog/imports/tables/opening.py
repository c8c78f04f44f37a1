"""Tells a file's format from its bytes, since names lie, and unpacks it if need be."""

import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.tables.delimited import read_delimited
from catalog.imports.tables.table import CountHeadings, Dialect, Progress, TableFile
from catalog.imports.tables.workbook import read_workbook

ZIP, GZIP, XLS = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
WORKBOOK_MEMBERS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}
NOT_DATA = {".pdf", ".doc", ".docx", ".md", ".htm", ".html", ".jpg", ".png", ".md5", ".sha256"}
# What zipfile and the decompressors raise for a damaged, encrypted or exotic archive.
ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


@contextmanager
def open_table(
    path: Path,
    name: str,
    *,
    count_headings: CountHeadings,
    dialect: Dialect,
    progress: Progress,
) -> Iterator[TableFile]:
    with unpacked(path, name) as (path, name), tempfile.TemporaryDirectory() as scratch:
        if suffix := _workbook_suffix(path, name):
            yield read_workbook(
                path, name, suffix, Path(scratch), count_headings, dialect.sheet, progress
            )
        else:
            yield read_delimited(path, name, count_headings, dialect)


@contextmanager
def unpacked(path: Path, name: str) -> Iterator[tuple[Path, str]]:
    """The file and its name, or those of the one file that it packs."""
    limits.check_file_size(name, path.stat().st_size)
    if not _starts_with(path, (ZIP, GZIP)) or _workbook_suffix(path, name):
        yield path, name
        return
    with tempfile.TemporaryDirectory() as scratch:
        inner = Path(scratch) / "unpacked"
        with archive_errors(name):
            if _starts_with(path, GZIP):
                inner_name = name.removesuffix(".gz")
                with gzip.open(path) as packed:
                    _copy(packed, inner, name)
            else:
                with zipfile.ZipFile(path) as archive:
                    member = _data_member(archive, name)
                    inner_name = f"{name}/{PurePosixPath(member.filename).name}"
                    with archive.open(member) as entry:
                        _copy(entry, inner, name)
        yield inner, inner_name


@contextmanager
def archive_errors(name: str) -> Iterator[None]:
    try:
        yield
    except ARCHIVE_ERRORS as error:
        raise ValidationError(
            _("%s is damaged, cut off or has a password, and cannot be unpacked.") % name
        ) from error


def _starts_with(path: Path, magic: bytes | tuple[bytes, ...]) -> bool:
    with path.open("rb") as file:
        return file.read(8).startswith(magic)


def _workbook_suffix(path: Path, name: str) -> str:
    if _starts_with(path, XLS):
        return "xls"
    if not _starts_with(path, ZIP):
        return ""
    with archive_errors(name), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    limits.check_unpacked_size(name, sum(member.file_size for member in members))
    names = {member.filename for member in members}
    return next((suffix for member, suffix in WORKBOOK_MEMBERS.items() if member in names), "")


def _data_member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    members = [member for member in archive.infolist() if _may_be_data(member)]
    if len(members) == 1:
        return members[0]
    if not members:
        raise ValidationError(_("%s holds no table.") % name)
    raise ValidationError(
        _("%(file)s holds several files (%(names)s). Load them one at a time.")
        % {"file": name, "names": ", ".join(member.filename for member in members[:5])}
    )


def _may_be_data(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename.lower())
    return not (
        not member.filename
        or member.is_dir()
        or "__macosx" in path.parts
        or path.name.startswith((".", "readme", "license", "thumbs.db"))
        or path.suffix in NOT_DATA
    )


def _copy(source: IO[bytes] | gzip.GzipFile, target: Path, name: str) -> None:
    with target.open("wb") as file:
        while chunk := source.read(limits.MB):
            file.write(chunk)
            limits.check_unpacked_size(name, file.tell())
