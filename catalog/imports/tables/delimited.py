"""Delimited text with any separator, quoted or not.

The separator is the one that reveals known headings. `csv.Sniffer` and CleverCSV know none, and
pick the wrong one under a few title lines, or where prices hold commas or spaces.
"""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.tables.table import (
    HEAD_ROWS,
    CountHeadings,
    Dialect,
    Progress,
    TableFile,
    TableRow,
)
from planner.common.encodings import encoding_label, encoding_of

# On a tie the earlier wins: a comma may be a decimal mark, a tab never is.
SEPARATORS = "\t;|~^\x1f,"
RARE_SEPARATORS = ":#!*@=¦§ "
NOT_A_TABLE = re.compile(r"\s*(%PDF|<[?!a-zA-Z]|\{\s*\"|\[\s*\{)|[^\n]*[\x00-\x08]")
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def read_delimited(
    path: Path, name: str, count_headings: CountHeadings, said: Dialect
) -> TableFile:
    _check_length(path, name)
    with path.open("rb") as file:
        encoding = said.encoding or encoding_of(file, name)
    head = list(islice(text_lines(path, name, encoding), HEAD_ROWS))
    if head and NOT_A_TABLE.match(head[0]):
        raise ValidationError(_("%s is not a table. Save it as CSV, XLSX, XLS or ODS.") % name)
    hint = EXCEL_HINT.fullmatch(head[0]) if head else None
    separator = said.separator or (hint[1] if hint else _separator_of(head, count_headings))
    width = _usual_width(head, separator)[0]
    warnings: list[str] = []

    def read(progress: Progress) -> Iterator[TableRow]:
        lines = _lines(path, name, encoding, progress, warnings)
        rows = _rows(lines, separator, width, said.quoting)
        return islice(rows, 1 if hint else 0, None)

    return TableFile(name, read, encoding=encoding, warnings=warnings)


def text_lines(path: Path, name: str, encoding: str) -> Iterator[str]:
    """The lines of any text file, within the same limit on length as a table's."""
    return _lines(path, name, encoding, lambda share: None, [])


def _check_length(path: Path, name: str) -> None:
    lines = 0
    with path.open("rb") as file:
        while chunk := file.read(limits.MB):
            lines += chunk.count(b"\n") or chunk.count(b"\r")
            limits.check_count(name, lines - 1, limits.MAX_ROWS)


def _lines(
    path: Path, name: str, encoding: str, progress: Progress, warnings: list[str]
) -> Iterator[str]:
    """A stray byte in one of a million rows adds to `warnings`, and does not stop the rest."""
    size = path.stat().st_size
    with path.open("rb") as raw, io.TextIOWrapper(raw, encoding, errors="replace") as file:
        try:
            lines = iter(partial(file.readline, limits.LINE_CHARACTERS), "")
            for number, line in enumerate(lines, 1):
                if len(line) == limits.LINE_CHARACTERS:
                    raise ValidationError(
                        _("%(file)s, line %(line)d is past the limit of %(limit)d characters.")
                        % {"file": name, "line": number, "limit": limits.LINE_CHARACTERS}
                    )
                if not number % 2000:
                    progress(raw.tell() / size)
                if "\ufffd" in line and not warnings:
                    warnings.append(
                        _("Line %(line)d is not all %(encoding)s. Check the file’s encoding.")
                        % {"line": number, "encoding": encoding_label(encoding)}
                    )
                yield line
        except UnicodeError as error:
            raise ValidationError(
                _("%(file)s is not in the encoding %(encoding)s.")
                % {"file": name, "encoding": encoding}
            ) from error


def _separator_of(head: list[str], count_headings: CountHeadings) -> str:
    """The one that reveals a header, or else the one that cuts most lines to one width."""

    def merit(separator: str) -> tuple[int, bool, int]:
        rows = [_split(line, separator) for line in head if separator in line]
        headings = max((count_headings(cells) for cells in rows if len(cells) > 1), default=0)
        even_rows = _usual_width(head, separator)[1]
        common = separator in SEPARATORS and even_rows > 0
        if separator == " " and even_rows < sum(bool(line.strip()) for line in head):
            return 0, False, -1
        return (headings if headings > 1 else 0), common, even_rows

    best = max(SEPARATORS + RARE_SEPARATORS.strip(), key=merit)
    return " " if not merit(best)[2] and merit(" ")[0] else best


def _usual_width(head: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of cells above one, and how many lines have it."""
    widths = Counter(len(_split(line, separator)) for line in head if separator in line)
    del widths[1]
    return widths.most_common(1)[0] if widths else (1, 0)


def _split(line: str, separator: str) -> list[str]:
    return _quoted_cells(line, separator) or line.split(separator)


def _quoted_cells(text: str, separator: str) -> list[str] | None:
    """The cells of one well-formed record, or None."""
    for candidate in (text, _without_padding(text, separator)) if '" ' in text else (text,):
        with suppress(csv.Error):
            return next(
                csv.reader([candidate], delimiter=separator, strict=True, skipinitialspace=True)
            )
    return None


def _without_padding(text: str, separator: str) -> str:
    """People who line columns up leave spaces after the closing quote."""
    return re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text)


def _rows(lines: Iterable[str], separator: str, width: int, quoting: str) -> Iterator[TableRow]:
    """A quote mark that does not open a well-formed cell is text, as in `3.5" tray`."""
    source = iter(lines)
    ahead: deque[str] = deque()

    def following() -> str:
        return ahead.popleft() if ahead else next(source, "")

    number = records = 0
    while line := following():
        number, records = number + 1, records + 1
        start, cells = number, None
        if "\x00" in line or "\x1a" in line or "\ufeff" in line:
            line = re.sub("[\x00\x1a\ufeff]", "", line)
        if quoting != "unquoted" and '"' in line:
            cells = _quoted_cells(line, separator)
            if cells is None:
                more = _rest_of_cell(line, following)
                if cells := _joined(line, more, separator, 0 if quoting else width):
                    number, line = number + len(more), more[-1]
                else:
                    ahead.extendleft(reversed(more))
        cells = list(map(str.strip, cells or line.split(separator)))
        if any(cells):
            yield TableRow(start, cells, not line.endswith("\n"), start - records)


def _rest_of_cell(first: str, following: Callable[[], str]) -> list[str]:
    """The next lines, up to the one that closes the quote which `first` leaves open."""
    more = []
    quotes, length = first.count('"'), len(first)
    while quotes % 2 and length < limits.LINE_CHARACTERS and (line := following()):
        more.append(line)
        quotes, length = quotes + line.count('"'), length + len(line)
    return more


def _joined(first: str, more: list[str], separator: str, width: int) -> list[str] | None:
    """The cells of a record that runs over several lines, if that is what these are."""
    # Two whole rows, one with a stray quote and one with an inch mark, look like one record.
    if not more or all(
        line.count(separator) == width - 1 and line.count('"') == 1 for line in (first, more[-1])
    ):
        return None
    return _quoted_cells("".join([first, *more]).replace("\x00", ""), separator)
