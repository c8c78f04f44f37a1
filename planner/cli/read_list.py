"""`rigplan read-list`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.builds import buildfile
from planner.builds.lists.line import ListLine
from planner.builds.lists.reader import read_list
from planner.builds.lists.schema import ReadListSchema
from planner.builds.lists.structure.source import MAX_LIST_BYTES
from planner.common.encodings import EncodingField

_INDENT = " " * 16


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="text, Markdown, CSV or a workbook; - is standard input"
    )
    parser.add_argument("--encoding", help="such as cp1250; default: detect")
    parser.add_argument("--out", type=Path, metavar="BUILD.yaml", help="write the build file")
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def run(args: Namespace) -> int:
    if args.file == "-":
        content, source, name = sys.stdin.buffer.read(MAX_LIST_BYTES + 1), _("standard input"), ""
    else:
        path = Path(args.file)
        if args.out and args.out.exists() and args.out.samefile(path):
            raise ValidationError(_("%s: --out would replace the list itself.") % args.out)
        with path.open("rb") as file:
            content, source, name = file.read(MAX_LIST_BYTES + 1), args.file, path.stem
    lines = read_list(content, source, EncodingField().clean(args.encoding))
    answer = ReadListSchema.of(lines, name)
    if args.out:
        args.out.write_text(buildfile.dump(answer.build), encoding="utf-8")
    if args.json:
        print(answer.to_json())
        return 0
    for line in lines:
        print(*_shown(line), sep="\n")
    if args.out:
        print("", _("Wrote %(file)s. Next: rigplan check %(file)s") % {"file": args.out}, sep="\n")
    return 0


def _shown(line: ListLine) -> Iterator[str]:
    start = f"{line.line:>4}  {line.match:<10}"
    if not line.taken:
        yield f"{start}{line.text}  ({line.note})"
        return
    yield f"{start}{line.count} × {line.name}  [{line.part or line.kind}]"
    if line.note:
        yield _INDENT + line.note
    yield from (f"{_INDENT}- {candidate}" for candidate in line.candidates)
