"""The forms for a pasted list: the text, then each line beside its match, to confirm or change."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import BadRequest, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.kinds import KINDS
from catalog.search import search
from planner import workers
from planner.builds.adapter import described_line, parts_by_slug, to_build
from planner.builds.buildfile import MAX_BUILD_NAME, MAX_LINE_COUNT, Document
from planner.builds.kinds import spec_line
from planner.builds.lists.document import document_of
from planner.builds.lists.line import ItemData, ListLine
from planner.builds.lists.reader import item_from_words, read_list
from planner.builds.lists.structure.source import MAX_LIST_BYTES
from planner.common.uploads import KeepsUploads, KeptFileField, KeptFileInput
from planner.engine.parts import Memory, Part

NEAR_MATCHES = 4
# Django takes 1,000 fields in one form. Rows past this many keep their reading.
MAX_ROWS_WITH_CONTROLS = 480
AS_READ, LEFT_OUT, AS_TYPED = "read", "out", "typed"
_CHOICE = re.compile(rf"^({AS_READ}|{LEFT_OUT}|{AS_TYPED}|part:[\w-]+|kind:({'|'.join(KINDS)}))\Z")
_SALT = "builds.list"
_EXAMPLE = "2 x RTX 3090\nX570 ATX board\nRyzen 9 5950X\n128 GB DDR4\n1600 W Gold"

Choices = list[tuple[str, str]]


class PasteForm(KeepsUploads, forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Your parts list"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "placeholder": _EXAMPLE, "spellcheck": "false"}),
    )
    list_file = KeptFileField(
        label=gettext_lazy("Or a text, CSV or spreadsheet file"),
        required=False,
        widget=KeptFileInput({"accept": ".txt,.md,.csv,.tsv,.xlsx,.xls,.ods"}),
        max_bytes=MAX_LIST_BYTES,
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        text, upload = given.get("text", ""), given.get("list_file")
        if self.errors:
            return given
        if bool(text.strip()) == bool(upload):
            both = _("Give the list as text or as a file, not both.")
            raise ValidationError(both if upload else _("Paste a list, or choose a file."))
        if upload:
            try:
                content = upload.read(MAX_LIST_BYTES + 1)
                given["lines"] = workers.run(read_list, content, upload.name)
            except ValidationError as error:
                self.add_error("list_file", error.messages)
        else:
            given["lines"] = workers.run(read_list, text)
        return given


@dataclass(frozen=True)
class ReviewRow:
    line: ListLine
    kind: str
    specs: str
    groups: list[tuple[str, Choices]]  # the choices, under their headings
    choice: forms.BoundField | None
    count: forms.BoundField | None


class ReviewForm(forms.Form):
    """It carries the lines, signed, so that a file need not be sent again."""

    name = forms.CharField(label=gettext_lazy("Name"), max_length=MAX_BUILD_NAME, required=False)
    owned = forms.BooleanField(
        label=gettext_lazy("I own these parts already, so leave them out of the price"),
        required=False,
    )

    def __init__(self, lines: Sequence[ListLine], data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.lines = lines
        parts_first = sorted(range(len(lines)), key=lambda index: lines[index].item is None)
        for index in parts_first[:MAX_ROWS_WITH_CONTROLS]:
            line = lines[index]
            self.fields[f"choice-{index}"] = forms.RegexField(
                _CHOICE, initial=AS_READ if line.taken else LEFT_OUT
            )
            if line.item:
                self.fields[f"count-{index}"] = forms.IntegerField(
                    min_value=1, max_value=MAX_LINE_COUNT, initial=line.item.get("count", 1)
                )

    @classmethod
    def resumed(cls, data: Any) -> "ReviewForm":
        try:
            read = signing.loads(data.get("lines", ""), salt=_SALT)
        except signing.BadSignature:
            raise BadRequest(_("This form is damaged. Paste the list again.")) from None
        return cls([ListLine(**line) for line in read], data)

    def signed_lines(self) -> str:
        return signing.dumps([asdict(line) for line in self.lines], salt=_SALT, compress=True)

    def rows(self) -> list[ReviewRow]:
        return [
            ReviewRow(
                line,
                KINDS[line.kind].label if line.kind and line.item else "",
                spec_line(part) if (part := _part_of(line.item)) else "",
                list(_choices(line)) if f"choice-{index}" in self.fields else [],
                self._field(f"choice-{index}"),
                self._field(f"count-{index}"),
            )
            for index, line in enumerate(self.lines)
        ]

    def _field(self, name: str) -> forms.BoundField | None:
        return self[name] if name in self.fields else None

    def document(self) -> Document:
        """The build that the confirmed lines make. Raises ValidationError if they make none."""
        return workers.run(_confirmed, self.lines, self.cleaned_data)


def _confirmed(lines: Sequence[ListLine], given: dict[str, Any]) -> Document:
    items = []
    for index, line in enumerate(lines):
        choice = given.get(f"choice-{index}", AS_READ if line.taken else LEFT_OUT)
        if item := _chosen(line, choice):
            count = given.get(f"count-{index}", item.get("count", 1))
            if line.item and count == line.count and choice != AS_READ:
                count = _count_instead(line.item, item)
            items.append({**item, "count": count, "owned": given["owned"]})
    if not items:
        raise ValidationError(_("Every line is left out."))
    return document_of(items, given["name"])


def _choices(line: ListLine) -> Iterator[tuple[str, Choices]]:
    read = [(AS_READ, line.name or line.text)] if line.item else []
    yield _("As read"), [*read, (LEFT_OUT, _("Leave it out"))]
    if line.kind and line.item:
        if parts := _alternatives(line, line.kind):
            yield _("From the catalog"), [(f"part:{s}", p.full_name) for s, p in parts.items()]
        if line.match == "exact" and line.kind != "accessory":
            yield _("Not this product"), [(AS_TYPED, _("Keep the words, and ask me about it"))]
    others = (kind for kind in KINDS.values() if kind.key != line.kind or not line.item)
    yield _("Read it as"), [(f"kind:{kind.key}", str(kind.label)) for kind in others]


def _alternatives(line: ListLine, kind: str) -> dict[str, Part]:
    """The reader's candidates, then the products whose names come nearest to the words."""
    own = line.part if line.match == "exact" or not line.override else None
    near = _nearest(kind, line.text)
    if kind == "memory" and (generation := _generation(_part_of(line.item))):
        # Memory of another generation does not fit, however alike its name is.
        kits = (*near, *_nearest(kind, generation))
        near = [kit for kit in kits if _generation(kit) == generation][:NEAR_MATCHES]
    parts = (*parts_by_slug(line.candidates).values(), *near)
    return {part.id: part for part in parts if part.id != own}


def _nearest(kind: str, words: str) -> list[Part]:
    return list(parts_by_slug(hit.slug for hit in search(kind, words, limit=NEAR_MATCHES)).values())


def _generation(part: Part | None) -> str | None:
    return part.memory_type if isinstance(part, Memory) else None


def _chosen(line: ListLine, choice: str) -> ItemData | None:
    how, _colon, what = choice.partition(":")
    words = line.text[:MAX_BUILD_NAME]
    if how == "part":
        return {"part": what}
    if how == "kind":
        read = item_from_words(what, words)
        kind = "other" if what == "accessory" else what
        return read.item if read and read.item else described_line(kind, {"name": words})
    if how == AS_TYPED and line.kind:
        return described_line(line.kind, {"name": words})
    return line.item if how == AS_READ else None


def _count_instead(read: ItemData, chosen: ItemData) -> int:
    """As many as were read or, of another memory kit, as many as give the same total."""
    count: int = read.get("count", 1)
    before, after = _part_of(read), _part_of(chosen)
    if not (isinstance(before, Memory) and isinstance(after, Memory)):
        return count
    if not (before.size_gb and after.size_gb):
        return count
    return min(math.ceil(count * before.size_gb / after.size_gb), MAX_LINE_COUNT)


def _part_of(item: ItemData | None) -> Part | None:
    """`None` too for a part that has left the catalog since the list was read."""
    try:
        return to_build({"parts": [item]}).items[0].part if item else None
    except ValidationError:
        return None
