import io
import json
from decimal import Decimal
from pathlib import Path

import pytest

from planner.builds import buildfile
from planner.cli.main import main
from tests.builds import machines

pytestmark = pytest.mark.usefixtures("starter")


@pytest.fixture
def saved(tmp_path):
    def save(document, name="rig.yaml"):
        (tmp_path / name).write_text(buildfile.dump(document))
        return tmp_path / name

    return save


def short_of_memory(**more):
    """Four 48 GB cards beside 128 GB of RAM."""
    document = machines.blowers(**more)
    document["parts"][4]["part"] = "kingston-fury-renegade-pro-ddr5-5600-4x32"
    return document


def test_json_has_a_line_for_each_file(rigplan, saved):
    files = saved(machines.blowers(), "good.yaml"), saved(short_of_memory())
    status, out, err = rigplan("check", *files, "--json", "--no-fixes")
    good, bad = map(json.loads, out.splitlines())
    assert (status, err, good["verdict"], bad["verdict"]) == (1, "", "valid", "invalid")
    assert [(c["position"], c["lanes"], c["gen"]) for c in good["placement"]] == [
        (position, 16, 4) for position in (1, 3, 5, 7)
    ]
    totals = good["totals"]
    assert (totals["vram_gb"], totals["ram_gb"], totals["capacity_w"]) == (192, 256, 2200)
    assert Decimal(totals["price"]) == sum(
        Decimal(part["unit_price"]) * part["count"] for part in good["parts"]
    )
    expected = {"rule": "ram-covers-vram", "level": "error", "waivable": True, "waived": False}
    expected |= {"needed": 192, "available": 128, "unit": "GB", "fixes": []}
    assert {key: bad["findings"][0][key] for key in expected} == expected


def test_a_fix_is_a_build_file_that_checks_valid(rigplan, saved):
    before = json.loads(rigplan("check", saved(short_of_memory()), "--json")[1])
    fix = before["findings"][0]["fixes"][0]
    status, out, _err = rigplan("check", saved(fix["build"], "fixed.yaml"), "--json", "--no-fixes")
    change = Decimal(json.loads(out)["totals"]["price"]) - Decimal(before["totals"]["price"])
    assert (status, Decimal(fix["price_change"])) == (0, change)
    assert "- Fix: " in rigplan("check", saved(short_of_memory()))[1]


@pytest.mark.parametrize(
    ("waiver", "status"),
    [("Why", 0), ({"reason": "Why", "shortfall": 64}, 0), ({"reason": "Why", "shortfall": 63}, 1)],
)
def test_a_waiver_covers_its_shortfall(rigplan, saved, waiver, status):
    result = rigplan(
        "check", saved(short_of_memory(waivers={"ram-covers-vram": waiver})), "--no-fixes"
    )
    assert result[0] == status
    assert ("Reason: Why" in result[1]) is (status == 0)


def test_the_report_for_people(rigplan, saved):
    status, out, _err = rigplan("check", saved(machines.blowers()), "--verbose")
    assert status == 0
    assert out.startswith("Lab trainer: valid\nValidated parts list.")
    for words in ("PCIEX16(G5)_7  PCIe 4.0 x16", "Passed [slot-fit]", "Cable plan", "192 GB"):
        assert words in out


def test_what_is_not_known_is_null(rigplan, saved):
    line = {"part": "nvidia-l4", "override": {"name": "Prototype", "vram": None, "tdp": None}}
    report = json.loads(rigplan("check", saved({"parts": [line]}), "--json", "--no-fixes")[1])
    unknown = (report["totals"]["vram_gb"], report["totals"]["load_w"])
    assert (*unknown, report["parts"][0]["unit_price"]) == (None, None, None)
    assert report["placement"] == []


def test_an_unusable_file_stops_all_output(rigplan, saved, tmp_path):
    files = saved(machines.blowers(), "good.yaml"), saved({"parts": [{"part": "rtx-4090-fe"}]})
    status, out, err = rigplan("check", *files, "--json")
    assert (status, out) == (2, "")
    assert "rig.yaml: parts item 1, part: unknown part" in err
    assert "Nearest: nvidia-rtx-4090-fe" in err
    assert rigplan("check", tmp_path / "absent.yaml")[:2] == (2, "")


def test_the_manuals_example_is_valid(rigplan, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/build-files.md").read_text(encoding="utf-8")
    (tmp_path / "rig.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
    status, out, _err = rigplan("check", tmp_path / "rig.yaml", "--no-fixes")
    assert (status, "Valid, with 1 error waived." in out) == (0, True)


@pytest.mark.parametrize(
    ("encoding", "printed"),
    [("ascii", b"Cafe 2 x ?: valid"), ("latin-1", b"Caf\xe9 2 \xd7 ?: valid")],
)
def test_a_terminal_gets_the_nearest_letters_that_it_has(saved, monkeypatch, encoding, printed):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr("sys.stdout", terminal)
    assert main(["check", str(saved(machines.blowers() | {"name": "Café 2 × 北"}))]) == 0
    assert terminal.buffer.getvalue().splitlines()[0] == printed
