"""From lines to a build: what it cannot hold, barebones, risers, and what is refused."""

import io
import zipfile

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings, strategies

from planner.builds import buildfile
from planner.builds.adapter import to_build
from planner.builds.checking import check_document
from planner.builds.lists.document import document_of
from planner.builds.lists.reader import read_list
from planner.engine.questions.asking import questions_of
from tests.builds.lists.reading import build_of, facts_of, lines_of, parts_of

pytestmark = pytest.mark.usefixtures("starter")


def test_like_lines_are_joined():
    assert build_of("RTX 4070\nTesla P40\nRTX 4070 x2")["parts"] == [
        {"part": "geforce-rtx-4070", "count": 3},
        {"part": "nvidia-tesla-p40", "count": 1},
    ]


def test_risers_go_to_the_last_cards():
    riser = {"name": "PCIe 4.0 riser", "purpose": "riser", "pcie_gen": 4}
    fitted = {"riser": "described/accessory", "riser_override": riser}
    assert build_of("3x RTX 4070\n2x PCIe 4.0 riser")["parts"] == [
        {"part": "geforce-rtx-4070", "count": 1},
        {"part": "geforce-rtx-4070", "count": 2, **fitted},
    ]
    assert build_of("RTX 4070\n3x PCIe 4.0 riser")["parts"] == [
        {"part": "geforce-rtx-4070", "count": 1, **fitted},
        {"part": "described/accessory", "count": 2, "override": riser},
    ]


def test_the_callers_items_are_left_alone():
    items = [line.item for line in lines_of("RTX 4070\nRTX 4070\nPCIe riser")]
    document_of(items)
    assert [item["count"] for item in items] == [1, 1, 1]


def test_supplies_describe_a_prebuilt_machine():
    server, supply = lines_of("HP Z8 G4 workstation\nPSU: 1125 W")
    assert facts_of(server) == {"output_230v_w": 1125, "supplies_needed": 1, "supplies_spare": 0}
    assert (supply.match, supply.note) == ("skipped", "It is part of the barebone of line 1.")


def test_smaller_supplies_replace_those_of_a_catalog_barebone():
    server = to_build(build_of("Dell R760xa with 2 × 1400 W, 2x L40S")).server
    assert (server.id, server.output_230v_w) == ("dell-poweredge-r760xa", 1400)


@pytest.mark.parametrize(("cpu", "sockets"), [("EPYC 7282", ["sTR4", "SP3"]), ("5950X", None)])
def test_a_coolers_sockets_count_only_if_the_cpu_has_one_of_them(cpu, sockets):
    cooler, _cpu = lines_of(f"Cooler: Acme T4 TR4-SP3\nCPU: {cpu}")
    assert facts_of(cooler).get("sockets") == sockets


def test_a_drive_on_a_card_and_loose_hardware_raise_no_error_or_question():
    text = "Dell R730\nTesla P4\n2 TB NVMe\nM.2 to PCIe adapter\n8x drive caddies\nM3 screws"
    report = check_document(build_of(text))
    assert not [one for one in report.findings if one.rule == "storage" and one.blocks]
    assert not [one for one in questions_of(report) if "screws" in one.text or "cadd" in one.text]


def test_a_machine_on_a_board_is_no_barebone():
    assert parts_of("Server: home-made\nBoard: ROMED8-2T\nPSU: 1200 W") == [
        ("motherboard", 1),
        ("psu", 1),
    ]


@pytest.mark.parametrize(
    ("text", "reason", "refusal"),
    [
        ("Board: X570 Taichi\nBoard: ROMED8-2T", "line 1 gives it", "one motherboard"),
        ("Case: Fractal North\nCase: Fractal Torrent", "line 1 gives it", "one case"),
        ("32x Tesla P4\nRTX 4070", "at most 32 GPUs", "at most 32 GPUs"),
        ("Dell R760xa\nBoard: ROMED8-2T", "barebone of line 1", "one barebone"),
        ("Dell R760xa\nCorsair AX1600i", "barebone of line 1", "has its own"),
        ("RTX 4070\n65x case fan", "at most 64", "count"),
        ("".join(f"SSD: {size} GB\n" for size in range(100, 201)), "at most 100 items", "100"),
    ],
    ids=["boards", "cases", "gpus", "board", "supply", "count", "items"],
)
def test_what_no_build_holds_is_skipped_and_then_refused(text, reason, refusal):
    *held, last = lines = lines_of(text)
    assert all(line.taken for line in held)
    assert not last.taken
    assert reason in last.note
    to_build(build_of(text))
    with pytest.raises(ValidationError, match=refusal):
        document_of([line.item for line in lines])


def packed(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * size)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(" \n", "empty", id="empty"),
        pytest.param("RTX 4070\n" * 501, "at most 500 lines", id="lines"),
        pytest.param("RTX 4070, RTX 4080\n" * 251, "at most 500 parts", id="parts"),
        pytest.param(b"x" * (2**20 + 1), "at most 1 MB", id="bytes"),
        pytest.param(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not text", id="picture"),
        pytest.param(b"%PDF-1.7\nRTX 4070", "not text", id="pdf"),
        pytest.param(b"PK\x03\x04 cut off", "damaged", id="damaged"),
        pytest.param(packed(21 * 2**20), "too large", id="packed"),
        pytest.param("I think that the RTX 4070 is a fine card.", "No parts list", id="prose"),
        pytest.param("Item,Qty\nFlour,2\nEggs,12", "No parts list", id="groceries"),
    ],
)
def test_refusals_name_the_file_and_the_cause(content, cause):
    with pytest.raises(ValidationError, match=f"mine.txt.*{cause}"):
        read_list(content, "mine.txt")


def test_the_most_lines_are_read():
    assert len(read_list("RTX 4070\n" + "a heading:\n" * 499)) == 500


SCRAPS = [
    *("GPU", "RAM", "PSU", "CPU", "Case", "Server", "Qty", "Total", "riser", "fan", "spare"),
    *("RTX 3090", "3060", "A100", "Dell R730", "X570", "EPYC 7302", "DDR4", "NVMe", "990 Pro"),
    *("0x", "2x", "x8", "99x", "0 GB", "24GB", "8x32GB", "99999 TB", "1600W", "0W", "$5", "0"),
    *(": ", " | ", ", ", "(", ")", " + ", "\n", "\n- ", "\n# ", "\n|---|\n", "\t", "~~", "İ", "²"),
    *("or", "with", "NH-U14S TR4-SP3", "cooler", "Arctic P14 Max", "x2块"),
]


@given(strategies.lists(strategies.sampled_from(SCRAPS), max_size=25))
@settings(max_examples=150)
def test_any_list_gives_a_build_that_survives_its_file(scraps):
    text = "Tesla P4\n" + " ".join(scraps)
    lines = read_list(text)
    document = document_of([line.item for line in lines if line.taken])
    assert to_build(buildfile.read(buildfile.dump(document))) == to_build(document)
    filled = {number for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    assert {line.line for line in lines} == filled
