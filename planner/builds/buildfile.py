"""Build files: their schema, and reading and writing them.

A *document* is a build file as a plain, normalised, JSON-safe dict. What needs the catalog (ids,
slots, overrides) is checked by the adapter.
"""

import math
from collections.abc import Mapping
from decimal import Decimal
from operator import not_
from pathlib import Path
from typing import Annotated, Any

import yaml
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    TypeAdapter,
    field_validator,
    model_validator,
)

from planner.common import safe_yaml
from planner.common.schema import (
    Flag,
    InputError,
    InputSchema,
    error_at,
    errors_at,
    expected,
    key_spelling,
    number,
    one_of,
    read_keys,
    read_text,
    text,
)
from planner.engine.rules import RULES
from planner.engine.workloads.runtimes import RUNTIMES
from planner.engine.workloads.workload import (
    FIELDS,
    KV_CACHES,
    MAX_BATCH,
    PRECISIONS,
    SPLITS,
    TASKS,
)

Document = dict[str, Any]

FORMAT_VERSION = 1
MAX_BUILD_FILE_BYTES = 256 * 1024
MAX_BUILD_NAME = 200
MAX_WAIVER_REASON = 500
MAX_WAIVERS = 64  # of one rule
MAX_WAIVED_CARDS = 256
MAX_BUILD_LINES = 100
MAX_LINE_COUNT = 64
MAX_ID = 200
MAX_FACT_VALUES = 1000
# A sharing rule's effect lists ports: override > sharing > rule > effects > effect > ports.
MAX_FACT_DEPTH = 6


def _read_facts(facts: object) -> dict[str, Any]:
    """Plain values only. What they mean is for the catalog's forms to say."""
    if not isinstance(facts, Mapping):
        raise expected(_("a mapping of keys to values"), facts)
    values_left = MAX_FACT_VALUES

    def plain(value: object, path: tuple[str, ...], depth: int) -> Any:
        nonlocal values_left
        values_left -= 1
        if values_left < 0 or depth > MAX_FACT_DEPTH:
            raise InputError(_("is too large or too deeply nested."))
        if isinstance(value, list | tuple):
            return [plain(item, path, depth + 1) for item in value]
        with errors_at(*path):
            if not isinstance(value, Mapping):
                return _read_fact(value)
            keys = [key_spelling(read_text(key, 60)) for key in value]
            given = read_keys(value, keys, _("key"))
        return {key: plain(item, (*path, key), depth + 1) for key, item in given.items()}

    return dict(plain(facts, (), 0))


def _read_fact(value: object) -> object:
    if isinstance(value, int | float) and not (abs(value) < 10**15 and math.isfinite(value)):
        raise expected(_("an ordinary number"), value)
    if value is None or isinstance(value, int | float):
        return value
    return read_text(str(value) if isinstance(value, Decimal) else value, 500, required=False)


def _read_model(model: object) -> str | dict[str, Any]:
    return _read_facts(model) if isinstance(model, Mapping) else read_text(model, MAX_ID).lower()


OMIT_IF_EMPTY = Field(exclude_if=not_)
PartId = Annotated[str, text(MAX_ID), AfterValidator(str.lower)]
CardKey = Annotated[str, text(MAX_ID + MAX_BUILD_NAME)]
Facts = Annotated[dict[str, Any], BeforeValidator(_read_facts), OMIT_IF_EMPTY]


class SiteSchema(InputSchema):
    volts: Annotated[int, number(90, 277, "V")]
    amps: Annotated[int, number(1, 200, "A")]
    circuits: Annotated[int, number(1, 16)] = 1
    ups_w: Annotated[int | None, number(100, 200_000, "W")] = None
    other_load_w: Annotated[int | None, number(0, 100_000, "W")] = None


class WorkloadSchema(InputSchema):
    """`model` is the id of a language model, or the shape of one that the catalog lacks."""

    task: Annotated[str | None, one_of(TASKS, gettext_lazy("task"))] = None
    field: Annotated[str | None, one_of(FIELDS, gettext_lazy("field of work"))] = None
    model: Annotated[str | dict[str, Any], BeforeValidator(_read_model), OMIT_IF_EMPTY] = ""
    precision: Annotated[str | None, one_of(PRECISIONS, gettext_lazy("precision"))] = None
    context: Annotated[int | None, number(1, 100_000_000)] = None
    batch: Annotated[int | None, number(1, MAX_BATCH)] = None
    vram_gb: Annotated[int | None, number(1, 100_000, "GB")] = None
    runtime: Annotated[str | None, one_of(RUNTIMES, gettext_lazy("runtime"))] = None
    split: Annotated[str | None, one_of(SPLITS, gettext_lazy("split"))] = None
    kv_cache: Annotated[str | None, one_of(KV_CACHES, gettext_lazy("cache format"))] = None
    offload_layers: Annotated[int | None, number(0, 1000)] = None
    tokens_per_s: Annotated[int | float | None, number(1, 100_000, whole=False)] = None


class WaiverSchema(InputSchema):
    """With `finding` it covers one finding of that kind, and without it all of its rule's."""

    shorthand_key = "reason"

    reason: Annotated[str, text(MAX_WAIVER_REASON)]
    shortfall: Annotated[int | float | None, number(0, 10_000_000, whole=False)] = None
    finding: Annotated[str | None, text(MAX_ID)] = None
    cards: Annotated[list[CardKey] | None, Field(max_length=MAX_WAIVED_CARDS)] = None


_WAIVER_LIST = TypeAdapter(list[WaiverSchema])


def _read_waivers(given: object) -> WaiverSchema | list[WaiverSchema]:
    """A rule's waiver, or its list of several."""
    if not isinstance(given, list):
        return WaiverSchema.model_validate(given)
    if not 0 < len(given) <= MAX_WAIVERS:
        raise InputError(_("a rule takes 1 to %d waivers.") % MAX_WAIVERS)
    waivers = _WAIVER_LIST.validate_python(given)
    return waivers if len(waivers) > 1 else waivers[0]


_GivenWaivers = str | WaiverSchema | list[str | WaiverSchema]
Waivers = Annotated[WaiverSchema | list[WaiverSchema], BeforeValidator(_read_waivers)]


class BuildLineSchema(InputSchema):
    shorthand_key = "part"

    part: Annotated[PartId, Field(examples=["nvidia-rtx-6000-ada"])]
    count: Annotated[int, number(1, MAX_LINE_COUNT)] = 1
    slot: Annotated[str | None, text(100)] = None
    riser: PartId | None = None
    riser_override: Facts = {}
    power_limit: Annotated[int | None, number(1, 5000, "W")] = None
    mode: Annotated[str | None, text(40), AfterValidator(str.lower)] = None
    locked: Annotated[Flag, OMIT_IF_EMPTY] = False
    owned: Annotated[Flag, OMIT_IF_EMPTY] = False
    override: Facts = {}


class _Versioned(InputSchema):
    version: Annotated[int, number(1, 1000), Field(exclude=True)] = FORMAT_VERSION

    @field_validator("version")
    @classmethod
    def _not_newer(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            cause = _("this file is from a newer Rigplan. This one reads version %d.")
            raise InputError(cause % FORMAT_VERSION)
        return version


class BuildFileSchema(_Versioned):
    """One machine: its parts, and where and for what it will run."""

    name: Annotated[str, text(MAX_BUILD_NAME, required=False)] = ""
    site: SiteSchema | None = None
    workload: WorkloadSchema | None = None
    mission_critical: Annotated[Flag, OMIT_IF_EMPTY] = False
    parts: Annotated[list[BuildLineSchema], Field(max_length=MAX_BUILD_LINES)]
    waivers: Annotated[dict[str, Waivers], OMIT_IF_EMPTY] = {}

    def document(self) -> Document:
        return self.model_dump(exclude_none=True)

    @model_validator(mode="before")
    @classmethod
    def _is_a_build_file(cls, data: object) -> dict[str, Any]:
        if not isinstance(data, Mapping):
            raise expected(_("a build file, with a list of parts under “parts”"), data)
        # A newer format may have new keys, and the version is the better thing to report.
        _Versioned.parse({"version": data.get("version")})
        given = read_keys(data, cls.model_fields, _("key"))
        if "parts" not in given:
            raise InputError(_("the list of parts is missing. An empty build has “parts: []”."))
        return given | {"parts": []} if given["parts"] is None else given

    @field_validator("site", mode="before")
    @classmethod
    def _empty_site_is_none(cls, site: object) -> object:
        return None if site == {} else site

    @field_validator("workload")
    @classmethod
    def _empty_workload_is_none(cls, workload: WorkloadSchema) -> WorkloadSchema | None:
        return workload if workload.model_dump(exclude_none=True) else None

    @field_validator(
        "waivers",
        mode="before",
        json_schema_input_type=dict[str, _GivenWaivers],
    )
    @classmethod
    def _known_rules(cls, waivers: object) -> dict[str, Any]:
        return read_keys(waivers, RULES, _("rule"))


def normalise(data: object, source: str = "") -> Document:
    """Check a build file against its schema and give it in one spelling, without its defaults."""
    return BuildFileSchema.parse(data, source).document()


def _described_as(schema: type[InputSchema]) -> GetPydanticSchema:
    return GetPydanticSchema(
        get_pydantic_json_schema=lambda _own, describe: describe(TypeAdapter(schema).core_schema)
    )


# For an answer that holds a document, or a line of one. It is written as it is, since a stored
# build must open whatever today's limits are, and OpenAPI describes it by its schema.
DocumentField = Annotated[Document, _described_as(BuildFileSchema)]
LineField = Annotated[dict[str, Any], _described_as(BuildLineSchema)]


def read(content: bytes | str, source: str = "") -> Document:
    if len(content) > MAX_BUILD_FILE_BYTES:
        cause = _("a build file is at most %d KB.") % (MAX_BUILD_FILE_BYTES // 1024)
        raise error_at([source], cause)
    return normalise(safe_yaml.load(content, source=source or _("build file")), source)


def read_path(path: Path | str) -> Document:
    with Path(path).open("rb") as file:
        return read(file.read(MAX_BUILD_FILE_BYTES + 1), str(path))


class _OneLine(dict[str, Any]):
    """A mapping that is written between braces."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def one_line(self, data: _OneLine) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)

    def text(self, data: str) -> yaml.Node:
        # Quotes keep a line break on its line, and text such as 1e3 from being read as a number.
        plain = data.isprintable() and (data[:1].isalpha() or " " in data)
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if plain else '"')


_Dumper.add_representer(_OneLine, _Dumper.one_line)
_Dumper.add_representer(str, _Dumper.text)


def dump(document: Document) -> str:
    """YAML with one part to a line, which `read` turns back into the same document."""
    written = {key: value for key, value in document.items() if value or key == "parts"}
    written["parts"] = [_written_line(line) for line in document["parts"]]
    for key in written.keys() & {"site", "workload"}:
        written[key] = _OneLine(written[key])
    if waivers := written.get("waivers"):
        written["waivers"] = {rule: _written_waiver(given) for rule, given in waivers.items()}
    return yaml.dump(written, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)


def _written_waiver(given: dict[str, Any] | list[dict[str, Any]]) -> object:
    if isinstance(given, list):
        return [_written_waiver(waiver) for waiver in given]
    return given["reason"] if len(given) == 1 else _OneLine(given)


def _written_line(line: dict[str, Any]) -> _OneLine:
    written = _OneLine(line)
    if written.get("count") == 1:
        del written["count"]
    if "power_limit" in written:
        written["power_limit"] = f"{written['power_limit']} W"
    return written
