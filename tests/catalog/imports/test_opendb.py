"""OpenDB, by small records of our own in its shape."""

import io
import itertools
import json
import tarfile

import pytest

from catalog.imports import limits
from catalog.imports.opendb.duplicates import DuplicateFinder
from catalog.models import Part
from catalog.records.loading import records
from catalog.services import editing
from catalog.services.starter import load_starter_parts
from planner.builds.buildfile import normalise
from planner.builds.checking import check_document
from tests.catalog import factories
from tests.catalog.imports.files import zipped

_ids = itertools.count(1)
CARD = {
    "chipset": "Chip 9000",
    "chipset_manufacturer": "NVIDIA",
    "memory": 24,
    "tdp": 300,
    "length": 300,
    "total_slot_width": 3,
    "cooling": "3 Fans",
    "interface": "PCIe 4.0 x16",
    "power_connectors": {"pcie_6_pin": 0, "pcie_8_pin": 2, "pcie_12VHPWR": 0},
}
KIT = {"ram_type": "DDR5", "registered": "Unbuffered", "ecc": "Non-ECC", "capacity": 64}
KIT["modules"] = {"quantity": 2, "capacity_gb": 32}


def entry(category, name, facts, numbers=(), maker="Brand"):
    key = f"{next(_ids):08x}-0000-4000-8000-000000000000"
    metadata = {"name": name, "manufacturer": maker, "part_numbers": list(numbers)}
    return {f"open-db/{category}/{key}.json": {"opendb_id": key, "metadata": metadata, **facts}}


@pytest.fixture
def opendb(db, rigplan, write):
    def run(*entries):
        files = {name: json.dumps(record) for one in entries for name, record in one.items()}
        status, out, err = rigplan("import-opendb", write(zipped(files), "db.zip"), "--json")
        assert status == 0, err
        assert "ODC-By" in err
        return json.loads(out)

    return run


def loaded():
    return records(Part.objects.filter(origin="opendb").order_by("slug"))


def test_a_sound_record_is_loaded_unpriced_unconfirmed_and_credited(opendb):
    opendb(entry("GPU", "Brand Card 24GB", CARD, ["OC", "BR-9000-24"]))
    (card,) = loaded()
    facts = ("vram_gb", "tdp_w", "slot_width", "cooling", "pcie_gen", "plugs_8pin")
    assert [card[fact] for fact in facts] == [24, 300, 3, "open_air", 4, 2]
    assert (card["mpn"], card["price"], card["height_mm"]) == ("BR-9000-24", None, None)
    assert set(facts) <= set(card["unconfirmed"])
    assert "ODC-By" in card["sources"][1]


@pytest.mark.parametrize(
    ("category", "name", "facts", "unknown"),
    [
        ("GPU", "Card", CARD | {"tdp": 0, "length": 0, "memory": 0}, "tdp_w length_mm vram_gb"),
        ("GPU", "Card", CARD | {"tdp": "300", "length": True, "memory": []}, "tdp_w length_mm"),
        ("GPU", "Card", CARD | {"power_connectors": {"pcie_8_pin": 0}}, "plugs_8pin plugs_16pin"),
        ("GPU", "Card", CARD | {"tdp": 376}, "plugs_8pin"),
        ("GPU", "Card", CARD | {"total_slot_width": 2}, "slot_width"),
        ("GPU", "Card", CARD | {"interface": "PCIe x16"}, "pcie_gen pcie_lanes"),
        ("GPU", "Card 16GB", CARD, "vram_gb"),
        ("GPU", "Card Hybrid", CARD, "cooling"),
        ("RAM", "Kit Registered (2x32GB)", KIT, "module ecc"),
        ("RAM", "Kit DDR4-3200", KIT, "memory_type"),
        ("PSU", "Supply 2000W", {"wattage": 2000}, "output_115v_w plugs_16pin"),
        ("PSU", "Supply 750W", {"wattage": 850}, "output_230v_w"),
        ("CPU", "Chip", {"socket": "LGA 1700", "specifications": {"tdp": 125, "ppt": 0}}, "tdp_w"),
        (
            "PCCase",
            "Box",
            {"form_factor": "ATX Mid Tower", "expansion_slots": 9},
            "expansion_slots",
        ),
        ("PCCase", "Box", {"form_factor": "HTPC", "expansion_slots": 4}, "expansion_slots style"),
        ("CPUCooler", "Water 360", {"water_cooled": False, "height": 50}, "cooling height_mm"),
        (
            "Motherboard",
            "Board",
            {"memory": {"max": 2}, "m2_slots": [{}]},
            "memory_max_gb m2_slots",
        ),
    ],
)
def test_a_doubtful_fact_stays_unknown(opendb, category, name, facts, unknown):
    opendb(entry(category, name, facts))
    (record,) = loaded()
    assert {fact: record[fact] for fact in unknown.split()} == dict.fromkeys(unknown.split())


def test_a_tdp_that_the_cards_siblings_put_in_doubt_stays_unknown(opendb):
    cards = {"A": 300, "B": 300, "C slip": 150, "D OC": 300, "E OC": 340}
    opendb(*(entry("GPU", name, CARD | {"tdp": tdp}) for name, tdp in cards.items()))
    assert [card["tdp_w"] for card in loaded()] == [300, 300, None, None, 340]


def test_bad_records_are_listed_with_the_reason(opendb):
    result = opendb(
        entry("GPU", "Thick", CARD | {"total_slot_width": 77}),
        entry("GPU", "", CARD),
        {"open-db/GPU/list.json": [1]},
        entry("RAM", "Kit", KIT | {"capacity": 32}),
        entry("Storage", "Disk", {"interface": "SAS 12.0 Gb/s", "form_factor": '3.5"'}),
    )
    causes = ["77 mm is 3.79 slots, so it blocks 4", "no name", "no id", "contradict", "SAS"]
    for row, cause in zip(result["rows"], causes, strict=True):
        assert (row["status"], cause in row["reason"]) == ("rejected", True), row
    assert loaded() == []


def test_dirty_parts_never_make_a_build_valid(opendb):
    kinds = ("Gpu", "Motherboard", "Cpu", "Cooler", "Memory", "Storage", "Psu", "Case")
    sound = {kind.lower(): getattr(factories, f"{kind}Factory")().slug for kind in kinds}
    slots = [{"gen": "4.0", "quantity": 7, "lanes": 16}]
    opendb(
        entry("GPU", "No plugs", CARD | {"power_connectors": {"pcie_8_pin": 0}}),
        entry("GPU", "No length", CARD | {"length": 0}),
        entry("GPU", "No power", CARD | {"tdp": 0}),
        entry(
            "Motherboard", "Board", {"socket": "sTR5", "form_factor": "ATX", "pcie_slots": slots}
        ),
        entry("RAM", "Kit Registered", KIT),
        entry(
            "PSU",
            "Supply",
            {"wattage": 2000, "connectors": {"eps_8_pin": 2, "pcie_6_plus_2_pin": 8}},
        ),
    )

    def verdict(slugs):
        lines = [{"part": slug, "count": 2 if kind == "gpu" else 1} for kind, slug in slugs.items()]
        document = normalise({"site": {"volts": 120, "amps": 20}, "parts": lines}, "test")
        return check_document(document).verdict.value

    assert verdict(sound) == "valid"
    verdicts = {r["name"]: verdict(sound | {r["kind"]: r["slug"]}) for r in loaded()}
    assert verdicts == dict.fromkeys(verdicts, "unverified")
    assert len(verdicts) == 6


def test_curated_parts_are_neither_changed_nor_doubled(opendb):
    cited = entry("GPU", "Unlike name", CARD)
    factories.GpuFactory(maker="NVIDIA", name="RTX A6000", mpn="VCNRTXA6000-PB")
    factories.GpuFactory(maker="NVIDIA", name="NVIDIA GeForce RTX 3090 Founders Edition")
    factories.GpuFactory(sources=[f"opendb:{next(iter(cited.values()))['opendb_id']}"])
    before = records(Part.objects.all())
    result = opendb(
        cited,
        entry("GPU", "PNY Quadro", CARD, ["OTHER-1", "vcnrtxa6000pb"], maker="PNY"),
        entry("GPU", "NVIDIA Founders Edition GeForce RTX 3090 24GB GDDR6X", CARD, maker="NVIDIA"),
        entry("GPU", "NVIDIA Founders Edition GeForce RTX 3090 Ti 24GB", CARD, maker="NVIDIA"),
    )
    assert [row["status"] for row in result["rows"]] == ["skipped"] * 3 + ["new"]
    assert records([record["slug"] for record in before]) == before


def test_repeats_are_skipped_but_a_ranges_number_does_not_merge_its_sizes(opendb):
    result = opendb(
        entry("Storage", "Disk 1TB", {"capacity": 1000}, ["DISK-100"]),
        entry("Storage", "Disk 2TB", {"capacity": 2000}, ["DISK-100", "DISK-100/2T"]),
        entry("Storage", "Disk 2 TB again", {"capacity": 2000}, ["disk-100/2t"]),
    )
    assert [row["status"] for row in result["rows"]] == ["new", "new", "skipped"]
    assert [disk["mpn"] for disk in loaded()] == ["", "DISK-100/2T"]


def test_a_later_load_updates_only_what_nobody_has_touched(opendb):
    entries = [entry("GPU", name, CARD) for name in ("Edited", "Gone", "Priced")]
    opendb(*entries)
    assert opendb(*entries)["counts"] == {"unchanged": 3}
    edited, gone, priced = loaded()
    editing.save_record(record=edited | {"length_mm": 310})
    editing.delete_part(slug=gone["slug"])
    editing.save_record(record=priced | {"price": "900.00"})
    for one in entries:
        next(iter(one.values()))["length"] = 320
    assert [row["status"] for row in opendb(*entries)["rows"]] == ["skipped", "skipped", "changed"]
    assert [(r["length_mm"], r["price"]) for r in loaded()] == [(310, None), (320, "900.00")]


def test_a_load_can_be_undone_and_made_again(opendb, rigplan):
    card = entry("GPU", "Card", CARD)
    assert rigplan("undo-import", opendb(card)["batch"])[0] == 0
    assert loaded() == []
    assert opendb(card)["counts"] == {"new": 1}


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_a_folder_and_a_tar_archive_read_alike(rigplan, write, tmp_path):
    ((name, record),) = entry("GPU", "Card", CARD).items()
    files = {name: json.dumps(record).encode(), "open-db/GPU/broken.json": b"{"}
    for member, content in files.items():
        (tmp_path / "db" / member).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "db" / member).write_bytes(content)
    for path in (tmp_path / "db", tmp_path / "db" / "open-db", write(tar_of(files), "db.tar.xz")):
        assert "1 new, 1 rejected" in rigplan("import-opendb", path, "--no-apply")[1]
    assert loaded() == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"words", "holds no OpenDB records"),
        (zipped({"a/b.json": "{}"}), "holds no OpenDB records"),
        (tar_of({"GPU/a.json": b"{}", "GPU/b.json": bytes(range(256)) * 3})[:-60], "damaged"),
        (tar_of({"GPU/a.json": b" " * 5000}), "unpacks to more"),
    ],
    ids=["text", "other-zip", "cut-off", "too-large"],
)
def test_unusable_archives(rigplan, write, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 4000)
    status, _, err = rigplan("import-opendb", write(content, "db.bin"))
    assert (status, "db.bin" in err, cause in err) == (2, True, True), err


def test_a_registered_modules_part_number_outweighs_the_word_unbuffered(opendb):
    registered = ["KSM48R40BD8KMM-32HMR", "KF556R28RBE2-32", "M321R4GA3BB6-CQK", "F5-6400R3239G32"]
    unbuffered = ["KF556C40BBK2-64", "KVR48U40BD8-32", "M323R4GA3BB0-CQK", "F5-6400J3239G32"]
    opendb(*(entry("RAM", f"Kit {n}", KIT, [mpn]) for n, mpn in enumerate(registered + unbuffered)))
    assert [kit["module"] for kit in loaded()] == [None] * 4 + ["udimm"] * 4


def test_a_card_is_linked_to_its_model_which_is_not_its_twin(opendb):
    factories.GpuFactory(slug="model", maker="NVIDIA", name="GeForce RTX 3090", generic=True)
    factories.GpuFactory(slug="ti", maker="NVIDIA", name="GeForce RTX 3090 Ti", generic=True)
    card = CARD | {"chipset": "GeForce RTX 3090"}
    opendb(
        entry("GPU", "NVIDIA GeForce RTX 3090", card, maker="NVIDIA"),
        entry("GPU", "Brand RTX 3090 Ti, filed under the wrong chip", card),
        entry("GPU", "Brand RTX 3090 12GB", card | {"memory": 12}),
    )
    assert [card["model"] for card in loaded()] == ["", "", "model"]


def test_cards_loaded_earlier_are_linked_as_nobodys_edit(opendb, rigplan, settings, tmp_path):
    card = CARD | {"chipset": "GeForce RTX 3090"}
    entries = [entry("GPU", f"{name} RTX 3090", card) for name in ("Edited", "Plain")]
    batch = opendb(*entries)["batch"]
    edited = loaded()[0]["slug"]
    editing.publish(records=[{"slug": edited, "length_mm": 301}])
    settings.FIXTURES_DIR = tmp_path
    (tmp_path / "parts").mkdir()
    model = "- {slug: model, name: GeForce RTX 3090, generic: true}"
    (tmp_path / "parts" / "gpu.yaml").write_text(model)
    load_starter_parts()
    assert [card["model"] for card in loaded()] == ["", "model"]
    again = opendb(*entries)
    assert again["counts"] == {"skipped": 1, "unchanged": 1}
    rigplan("undo-import", again["batch"])
    rigplan("undo-import", batch)
    assert [card["slug"] for card in loaded()] == [edited]


def test_a_cpu_keeps_both_its_memory_types(opendb):
    opendb(entry("CPU", "Core", {"specifications": {"memory": {"types": ["DDR4", "DDR5"]}}}))
    assert [(cpu["memory_type"], cpu["second_memory_type"]) for cpu in loaded()] == [
        ("ddr5", "ddr4")
    ]


@pytest.mark.parametrize(
    ("kind", "maker", "name", "twin"),
    [
        ("motherboard", "Brand", "Brand X570 Summit AM4 DDR4 ATX", "summit"),
        ("motherboard", "Brand", "Brand X399 Summit", None),
        ("motherboard", "Brand", "Brand X570 Hero VIII ATX", "hero"),
        ("cpu", "", "AMD Ryzen 5 5600G 3.9 GHz 6-Core AM4", "apu"),
        ("cpu", "AMD", "AMD Ryzen 5 5600", None),
    ],
)
def test_a_chipset_or_a_letter_tells_twins_apart(kind, maker, name, twin):
    curated = [
        ("summit", "motherboard", "Brand", "X570 Summit", "", "X570"),
        ("hero", "motherboard", "Brand", "Hero VIII", "", "X570"),
        ("apu", "cpu", "AMD", "Ryzen 5 5600G", "", None),
    ]
    assert DuplicateFinder(curated).find(kind, maker, name, []) == twin
