import json
import random

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.builds import buildfile
from planner.builds.checking import check_document
from planner.builds.drawing import drawing_svg
from planner.builds.report_schema import ReportSchema
from planner.builds.sheets.exports import parts_csv, parts_markdown

FILE = """\
name: Vision lab trainer
site: {volts: 120, amps: 20, circuits: 1}
workload: {task: inference, model: llama-3.1-8b, context: 8192}
mission_critical: true
parts:
- {part: nvidia-rtx-4090-fe, count: 2, power_limit: 350 W}
- {part: nvidia-rtx-a4000, slot: PCIEX16(G5)_7, riser: thermaltake-pcie4-riser-200}
- {part: asus-pro-ws-wrx90e-sage-se, locked: true}
- {part: nvidia-rtx-3090-fe, override: {name: GTX 1080 Ti, vram: 11 GB, slot_width: 2}}
waivers:
  psu-headroom: Inference only
  ram-covers-vram: {reason: Streams from disk, shortfall: 16}
"""


def refusal(text):
    with pytest.raises(ValidationError) as caught:
        buildfile.read(text, "rig.yaml")
    return "\n".join(caught.value.messages)


def test_a_file_is_read_and_written_back_the_same():
    document = buildfile.read(FILE.encode())
    assert document["parts"][0] == {"part": "nvidia-rtx-4090-fe", "count": 2, "power_limit": 350}
    assert document["parts"][2]["count"] == 1
    assert document["waivers"] == {
        "psu-headroom": {"reason": "Inference only"},
        "ram-covers-vram": {"reason": "Streams from disk", "shortfall": 16},
    }
    assert buildfile.dump(document) == FILE
    assert buildfile.read(json.dumps(document, indent="\t")) == document


@pytest.mark.parametrize(
    ("usual", "typed"),
    [
        ("350 W", "350"),
        ("350 W", "0.35 kW"),
        ("350 W", '"0,35kW"'),
        ("power_limit", "Power Limit"),
        ("count: 2", 'count: "2"'),
        ("count: 2", "count: 2.0"),
        ("volts: 120, amps: 20, circuits: 1", "volts: 120 V, amps: 20A"),
        ("8192", '"8,192"'),
        ("inference", "Inference"),
        ("inference", "ｉｎｆｅｒｅｎｃｅ"),
        ("critical: true", "critical: YES"),
        ("nvidia-rtx-a4000", "NVIDIA-RTX-A4000"),
        ("psu-headroom", "psu_headroom"),
        ("locked: true", "locked: true, owned: false, slot: null"),
        ("name: Vision", "version: 1\nname: Vision"),
        ("\n", "\r\n"),
    ],
)
def test_other_spellings_give_the_same_document(usual, typed):
    assert buildfile.read(FILE.replace(usual, typed)) == buildfile.read(FILE)


@pytest.mark.parametrize(
    ("usual", "typed", "words"),
    [
        ("count: 2", "count: 0", ["rig.yaml: parts item 1, count:", "1 to 64"]),
        ("count: 2", "count: 10000", ["parts item 1, count:", "1 to 64"]),
        ("count: 2", "count: 1.5", ["parts item 1, count:", "whole"]),
        ("count: 2", "count: true", ["parts item 1, count:", "a number"]),
        ("count: 2", 'count: ""', ["parts item 1, count:"]),
        ("count: 2", "cuont: 2", ["parts item 1:", "cuont", "Nearest: count"]),
        ("count: 2", "count: 2, Count: 3", ["parts item 1:", "twice"]),
        ("350 W", "450 kg", ["parts item 1, power_limit:", "kg"]),
        ("350 W", ".nan", ["parts item 1, power_limit:"]),
        ("part: nvidia-rtx-a4000, ", "", ["parts item 2:", "part is missing"]),
        ("amps: 20, ", "", ["site:", "amps is missing"]),
        ("volts: 120", "volts: 12", ["site, volts:"]),
        ("inference", "infrence", ["workload, task:", "Nearest: inference"]),
        ("psu-headroom", "psu-hedroom", ["waivers:", "Nearest: psu-headroom"]),
        ("Inference only", "", ["waivers, psu-headroom:", "reason is missing"]),
        ("Inference only", '" "', ["waivers, psu-headroom, reason:", "empty"]),
        ("shortfall: 16", "shortfall: -1", ["ram-covers-vram, shortfall:"]),
        ("critical: true", "critical: maybe", ["mission_critical:", "true or false"]),
        ("Vision lab trainer", "x" * 201, ["name:", "200 characters"]),
        ("Vision lab trainer", r'"\e[2J"', ["name:", "control character"]),
        ("name: Vision", "version: 2\nnew: 1\nname: Vision", ["version:", "newer Rigplan"]),
        ("slot_width: 2", "a: [[[[[[[1]]]]]]]", ["item 4, override:", "nested"]),
        ("locked: true}", "locked: true", ["rig.yaml, line"]),
    ],
)
def test_a_refusal_names_place_and_cause(usual, typed, words):
    message = refusal(FILE.replace(usual, typed))
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("", "expected a build file", id="empty"),
        pytest.param("- a", "expected a build file", id="list"),
        pytest.param("name: x", "list of parts is missing", id="no-parts"),
        pytest.param("parts: " + "[" * 100_000, "nest", id="endless"),
        pytest.param("parts: &a [*a]", "alias", id="circular"),
        pytest.param("parts: [" + "a," * 101 + "]", "parts: holds more than 100 items", id="long"),
        pytest.param("#" * 300_000, "at most 256 KB", id="large"),
    ],
)
def test_a_file_past_the_limits_is_refused(text, cause):
    assert cause in refusal(text)


def test_every_faulty_line_is_reported():
    message = refusal("parts: [{part: a, count: 0}, b, {part: c, count: x}]")
    assert [f"item {number}" in message for number in (1, 2, 3)] == [True, False, True]


@settings(max_examples=60)
@given(st.text(max_size=12) | st.sampled_from(["no", "Null", "1e3", "007", "a: b", "a #b", "a, b"]))
def test_any_name_survives_a_download(name):
    line = {"part": "a", "override": {"name": name}}
    try:
        document = buildfile.normalise({"name": name, "parts": [line], "waivers": {"riser": name}})
    except ValidationError:
        return
    assert buildfile.read(buildfile.dump(document).encode()) == document


ODD_VALUES = [
    *(None, True, 0, -1, 1, 3, 64, 2.5, 1e308, float("nan"), 10**5000, "", " ", "1 W", "x", "\0"),
    *("PCIEX16(G5)_1", "PCIEX16(G5)_1/2", "x8x8", "c-payne-slimsas-host-adapter-x16", "\ud800"),
    *("intel-x550-t2", "supermicro-as-4124go-nart", "%(a)s {0}", [], {}, [[]], [{}], {1: 2}),
]
KEYS = ["part", "count", "slot", "riser", "mode", "override", "slots", "tdp", "length", "model"]


def _containers(value):
    if isinstance(value, dict | list):
        yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _containers(inner)


def fuzz(seed):
    """Damages the file or its values. Gives the report if the result is still a build."""
    chance = random.Random(seed)
    if seed % 3 == 0:
        content = bytearray(FILE.encode())
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(content))
            content[start : start + chance.randint(0, 4)] = [
                chance.choice(b"{}[]:,&*!-\n \"'0\xff")
            ]
        return check_document(buildfile.read(bytes(content)), growth=False)
    data = buildfile.read(FILE)
    container = chance.choice(list(_containers(data)))
    keys = [*container, *KEYS] if isinstance(container, dict) else range(len(container))
    container[chance.choice(keys)] = chance.choice(ODD_VALUES)
    return check_document(buildfile.normalise(data), growth=False)


def test_damaged_files_are_checked_or_refused(starter):
    outcomes = set()
    for seed in range(400):
        try:
            report = fuzz(seed)
        except ValidationError as error:
            outcomes.add("refused" if "".join(error.messages).encode() else "silent")
        else:
            outcomes.add("checked")
            json.dumps(ReportSchema.of(report).model_dump(), allow_nan=False)
            assert all(show(report).encode() for show in (drawing_svg, parts_csv, parts_markdown))
    assert outcomes == {"refused", "checked"}
