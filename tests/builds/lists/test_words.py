"""Counts, kinds and the facts that words settle. None of it needs the catalog."""

import pytest

from planner.builds.lists.facts import facts_in
from planner.builds.lists.facts.memory import kits_in
from planner.builds.lists.facts.vram import vram_in
from planner.builds.lists.products.shown_names import shown_name
from planner.builds.lists.words.counts import split_count
from planner.builds.lists.words.labels import label_of
from planner.builds.lists.words.patterns import normalised
from planner.builds.lists.words.remarks import reason_to_leave_out
from planner.builds.lists.words.segments import segments_of


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("2x RTX 4070", 2),
        ("3 × RTX 4070", 3),
        ("4x4070", 4),
        ("RTX 4070 x2", 2),
        ("4070x3", 3),
        ("RTX 4070 Ti ×4", 4),
        ("RTX 4070 (2)", 2),
        ("(5) Tesla P4", 5),
        ("RTX 4070 (x3)", 3),
        ("RTX 4070, qty: 6", 6),
        ("Dual RTX 4070", 2),
        ("three A4000s", 3),
        ("2 pcs Tesla P4", 2),
        ("NVIDIA 8x L4", 8),
        ("For inference 3x RTX 4070", 3),
        ("RTX 4070 12Gx3张", 3),
        ("4TB SATAx6块", 6),
        ("Tesla P4 x16块", 16),
        ("RTX 4070, 2 Stück", 2),
        ("RTX 4070 — 3 шт.", 3),
        ("PCIe x16 riser, 2 pcs", 2),
        ("Phanteks 614PC", None),
        ("RTX 4070", None),
        ("MSI Ventus 3X GeForce RTX 4070", None),
        ("Frame for 6x RTX 4070", None),
        ("Open frame (6x RTX 4070)", None),
        ("RTX 4070 #2", None),
        ("RTX 4070 PCIe x16", None),
        ("RTX 4070 @ x4", None),
        ("MSI RTX 4070 Ventus 2X", None),
        ("Inno3D RTX 4070 X3", None),
        ("ASUS Dual RTX 4070", None),
        ("Dual-port 25 GbE card", None),
        ("X570 Taichi", None),
        ("Core i9-7900X 3 GHz", None),
        ("Noctua NF-A12x25", None),
        ("4 TB NVMe", None),
        ("3 year warranty", None),
        ("Board with 7x PCIe slots", None),
    ],
)
def test_counts(text, count):
    assert split_count(normalised(text))[0] == count


@pytest.mark.parametrize(
    ("text", "quantity", "count", "shape"),
    [
        ("8x32GB", None, 1, {"modules": 8, "module_gb": 32}),
        ("256GB (8x32GB)", None, 1, {"modules": 8, "module_gb": 32}),
        ("256GB (8x32GB)", 8, 1, {"modules": 8, "module_gb": 32}),
        ("64 GB (2 x 32 GB)", 2, 2, {"modules": 2, "module_gb": 32}),
        ("2 × 96 GB (2x48)", None, 2, {"modules": 2, "module_gb": 48}),
        ("128 GB (2 x 32 GB kits)", None, 2, {"modules": 2, "module_gb": 32}),
        ("16G * 4", None, 1, {"modules": 4, "module_gb": 16}),
        ("16+16GB", None, 1, {"modules": 2, "module_gb": 16}),
        ("64 GB", 12, 12, {"modules": 1, "module_gb": 64}),
        ("64 GB kit", 2, 2, {"total_gb": 64}),
        ("512 GB", 8, 8, {"modules": 1, "module_gb": 64}),
        ("1.5 TB", None, 1, {"total_gb": 1536}),
        ("64 GB, expandable to 256 GB", None, 1, {"total_gb": 64}),
        ("16 GB sticks, 96 GB total", None, 1, {"total_gb": 96}),
        ("125Gi total, 90Gi available", None, 1, {"total_gb": 128}),
        ("3100MiB / 64200MiB", None, 1, {"total_gb": 64}),
    ],
)
def test_memory_kits(text, quantity, count, shape):
    kits = kits_in(normalised(text), quantity)
    assert (kits.count, kits.facts) == (count, shape)


@pytest.mark.parametrize(
    ("text", "count", "usual", "size"),
    [
        ("RTX 3090 24GB", 2, [24], 24),
        ("RTX 3090 48GB", 2, [24], 24),
        ("RTX 3090 (96 GB total)", 4, [24], 24),
        ("RTX 3060 (24 GB)", 2, [8, 12], 12),
        ("V100 (32 GB total)", 2, [16, 32], 16),
        ("RTX 4090 48GB", 2, [24], 48),
        ("RTX 4090 (48GB)", 2, [24], 24),
        ("RTX 3070 16GB", 1, [8], 16),
        ("RTX 3090 with 128 GB RAM", 1, [24], None),
        ("RTX 3060 | 12288 MiB", 1, [8, 12], 12),
    ],
)
def test_memory_of_one_card(text, count, usual, size):
    assert vram_in(text, count, usual)[0] == size


AM4 = ["ryzen-2000", "ryzen-3000", "ryzen-5000", "ryzen-5000g"]
DESKTOP = {"sockets": 1, "memory_modules": ["udimm"]}
CORE = ["core-12th-gen", "core-13th-gen", "core-14th-gen"]
LGA1700 = {"socket": "LGA1700", "cpu_families": CORE, **DESKTOP}
X570 = {"chipset": "X570", "socket": "AM4", "cpu_families": AM4, "memory_type": "ddr4", **DESKTOP}


@pytest.mark.parametrize(
    ("part_type", "text", "facts"),
    [
        ("motherboard", "X570 ATX board", {**X570, "form_factor": "atx"}),
        ("motherboard", "Z790 board", {"chipset": "Z790", **LGA1700}),
        ("motherboard", "Z790 D4", {"chipset": "Z790", **LGA1700, "memory_type": "ddr4"}),
        ("motherboard", "X570 or Z790", {}),
        ("motherboard", "some SP3 board", {"socket": "SP3"}),
        ("motherboard", "AM5 board", {"socket": "AM5", "memory_type": "ddr5", **DESKTOP}),
        ("motherboard", "AM4, SO-DIMM", {"socket": "AM4", "memory_type": "ddr4", "sockets": 1}),
        ("psu", "1200 W ATX 3.1", {"output_230v_w": 1200, "atx_version": "3.1"}),
        ("psu", "one ATX and one SFX", {}),
        ("psu", "Flex ATX", {"form_factor": "flex_atx"}),
        ("cooler", "140mm water cooler", {"cooling": "aio", "radiator_mm": 140}),
        ("psu", "1600 W Gold", {"output_230v_w": 1600, "efficiency": "gold"}),
        ("psu", "2.2 kW", {"output_230v_w": 2200}),
        ("psu", "1,000-1,200W", {}),
        ("psu", "20 kW", {}),
        ("psu", "SFX-L, ATX 3.1", {"form_factor": "sfx_l", "atx_version": "3.1"}),
        ("cpu", "EPYC 7K62", {"family": "epyc-7002", "socket": "SP3"}),
        ("cpu", "Xeon Gold 6330N", {"family": "xeon-scalable-3", "socket": "LGA4189"}),
        ("cpu", "Xeon Gold 6328H", {}),
        ("cpu", "Ryzen 9 7945HX", {}),
        ("cpu", "EPYC 7302 or 9124", {}),
        ("cpu", "Threadripper, 24 cores", {"cores": 24}),
        ("gpu", "2-slot blower", {"slot_width": 2.0, "cooling": "blower"}),
        ("gpu", "9-slot", {}),
        ("cooler", "360 mm AIO", {"cooling": "aio", "radiator_mm": 360}),
        ("case", "open frame", {"style": "open_frame"}),
        ("case", "4U", {"style": "rack", "rack_units": 4}),
        ("storage", "2 TB NVMe", {"capacity_gb": 2000, "medium": "ssd", "interface": "m2_nvme"}),
        ("storage", "7.68 TB NVMe", {"capacity_gb": 7680, "medium": "ssd"}),
        ("storage", "1 TB M.2 SATA", {"capacity_gb": 1000, "medium": "ssd"}),
        ("storage", "18 TB SAS HDD", {"capacity_gb": 18000, "medium": "hdd", "interface": "sas"}),
        ("storage", "18 TB SAS/SATA HDD", {"capacity_gb": 18000, "medium": "hdd"}),
        ("storage", "8 TB HDD", {"capacity_gb": 8000, "medium": "hdd"}),
        ("accessory.riser", "Gen4, 30 cm", {"purpose": "riser", "pcie_gen": 4, "length_mm": 300}),
    ],
)
def test_words_settle_these_facts_and_no_others(part_type, text, facts):
    assert facts_in(part_type, normalised(text)) == facts


@pytest.mark.parametrize(
    ("text", "sockets", "modules"),
    [
        ("AB350M Gaming 3", 1, ["udimm"]),
        ("X299 Sage", 1, ["udimm"]),
        ("TRX50 Aero", 1, ["rdimm"]),
        ("W790 Ace", 1, ["rdimm"]),
        ("WRX80 Creator", 1, None),
        ("X99 Dual Plus", None, None),
        ("LGA4677 board", None, None),
    ],
)
def test_sockets_and_modules_of_a_board(text, sockets, modules):
    facts = facts_in("motherboard", text)
    assert (facts.get("sockets"), facts.get("memory_modules")) == (sockets, modules)


@pytest.mark.parametrize(
    ("text", "details", "module"),
    [
        ("Trident Z5 64GB", "", "udimm"),
        ("64GB non-ECC", "", "udimm"),
        ("Vengeance 64GB SO-DIMM", "", "sodimm"),
        ("Vengeance 64GB", "SODIMM", "sodimm"),
        ("Ripjaws 32GB laptop memory", "", None),
        ("Fury Renegade Pro 128GB", "", None),
        ("64GB ECC, non-registered", "", None),
    ],
)
def test_desktop_kits_are_unbuffered(text, details, module):
    assert kits_in(text, None, details).facts.get("module") == module


@pytest.mark.parametrize(
    ("text", "part_type"),
    [
        ("M3 screws", "other.misc"),
        ("EPS to 8-pin adapter", "other.misc"),
        ("Bluetooth dongle", "other.misc"),
        ("SlimSAS to U.2 NVMe cable", "other.misc"),
        ("PCIe to M.2 adapter cable", "other.misc"),
        ("Fan hub", "other.internal"),
        ("120mm AIO for the GPU", "other.internal"),
        ("Quad NVMe card", "other.expansion_card"),
        ("M.2 NVMe SSD to PCIe x4 adapter", "other.expansion_card"),
        ("Hyper M.2 bifurcation card", "other.expansion_card"),
        ("3.2TB NVMe PCIe add-in card", "storage"),
        ("M.2 to PCIe x16 riser", "accessory.riser"),
        ("Upright GPU bracket with Gen4 riser", "accessory.riser"),
        ("显卡延长线 20cm", "accessory.riser"),
    ],
)
def test_small_parts(text, part_type):
    assert [segment.guess.part_type for segment in segments_of(text)] == [part_type]


@pytest.mark.parametrize(
    ("kind", "text", "name"),
    [
        ("gpu", "Zotac - RTX 2070 Mini Video Card (2-Way SLI)", "Zotac RTX 2070 Mini"),
        ("gpu", "RTX 4070 (Palit JetStream)", "RTX 4070 (Palit JetStream)"),
        ("cpu", "CPU Intel N305 3.8 GHz *soldered on", "Intel N305"),
        ("psu", "Acme P900 (replaced the old one), used", "Acme P900"),
        ("psu", "Acme - P9 900W Certified Semi-Modular ATX Power Supply", "Acme P9 900W"),
        ("case", "联力 O11 (bought in 2021)", "Lian Li O11"),
        ("cooler", "猫头鹰 Noctua D9", "Noctua D9"),
        ("storage", "Acme D7 - 15.36 TB NVMe U.2 SSD", "Acme D7 15.36 TB NVMe U.2 SSD"),
        ("motherboard", "X570 motherboard", "X570 motherboard"),
        ("case", "Big tower (the one called PX620, with wheels)", None),
    ],
)
def test_names_of_stand_ins(kind, text, name):
    assert shown_name(kind, normalised(text)) == (name or text)


@pytest.mark.parametrize(
    ("text", "part_type"),
    [
        ("GPU 2", "gpu"),
        ("Grafikkarte", "gpu"),
        ("显卡1", "gpu"),
        ("Видеокарта", "gpu"),
        ("Carte mère", "motherboard"),
        ("Mémoire vive", "memory"),
        ("Fuente de alimentación", "psu"),
        ("CPU cooler", "cooler"),
        ("Case fan(s)", "accessory.case_fan"),
        ("Boot SSD", "storage"),
        ("GPU memory", "figure.vram"),
        ("Kernel", "software"),
    ],
)
def test_labels(text, part_type):
    assert label_of(text).part_types == (part_type,)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Ryzen 7 5700X, 64GB DDR4, 2x RTX 4070", ["cpu", "memory", "gpu"]),
        ("2x RTX 4070 + 1x Tesla P4", ["gpu", "gpu"]),
        ("1 TB NVMe (system), 2x 8 TB HDD", ["storage", "storage"]),
        ("3x RTX 4070 GPUs 4 TB SATA SSD", ["gpu", "storage"]),
        ("Dell R740 (2x Xeon Gold 6230, 384 GB RAM)", ["server", "cpu", "memory"]),
        ("B650 motherboard, supports up to 256 GB DDR5", ["motherboard"]),
        ("RTX 4070, 12 GB GDDR6X, 200 W", ["gpu"]),
        ("Power cable for RTX 4070", ["other"]),
        ("Tesla P4 fan shroud", ["other"]),
        ("Zotac Twin Fan RTX 4070", ["gpu"]),
        ("Lexar NM790 2 TB SSD with heatsink", ["storage"]),
        ("EVGA 1600 G+ 80+ Gold", ["psu"]),
        ("192GB (4x48GB) DDR5", ["memory"]),
        (
            "2x4070, EPYC 7282, 128GB, H12SSL-i, 1200W",
            ["gpu", "cpu", "memory", "motherboard", "psu"],
        ),
        ("EPYC 7282, 4x RTX 3090, 96GB", ["cpu", "gpu"]),
        ("Hyper M.2 card with 4x 1TB NVMe", ["other", "storage"]),
        ("Dell R740 2x Xeon 6230 192GB RAM 2x 750W PSU rails", ["server", "cpu", "memory", "psu"]),
    ],
)
def test_several_parts_on_a_line(text, kinds):
    assert [segment.guess.kind for segment in segments_of(text)] == kinds


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("RTX 4070 (spare)", True),
        ("RTX 4070, kept as a spare", True),
        ("RTX 4070 - sold", True),
        ("or RTX 4070", True),
        ("4x RTX 4070 (plus 1 spare)", False),
        ("RTX 4070, shroud removed", False),
        ("RTX 4070 (broken fan)", False),
        ("RTX 4070 (sold by a friend)", False),
        ("RTX 4070 (optional)", False),
    ],
)
def test_spares_and_alternatives(text, left_out):
    assert bool(reason_to_leave_out(text)) is left_out
