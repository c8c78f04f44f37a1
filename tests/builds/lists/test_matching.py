import pytest
from django.core.exceptions import ValidationError

from planner.builds.adapter import to_build
from planner.builds.lists.document import document_of
from planner.builds.lists.reader import item_from_words
from tests.builds.lists.reading import facts_of

pytestmark = pytest.mark.usefixtures("starter")

NAMED = [
    ("gpu", "3090 FE", "nvidia-rtx-3090-fe"),
    ("gpu", "RTX 3090 (Founders Edition)", "nvidia-rtx-3090-fe"),
    ("gpu", "Asus ROG STRIX GAMING OC GeForce RTX 4090 24 GB", "asus-rog-strix-rtx-4090-oc"),
    ("gpu", "PNY RTX A6000 48GB", "nvidia-rtx-a6000"),
    ("gpu", "RTX 6000 Ada", "nvidia-rtx-6000-ada"),
    ("gpu", "RTX PRO 6000 Max-Q", "nvidia-rtx-pro-6000-blackwell-max-q"),
    ("cpu", "epyc 7302p (16 cores, 155 W)", "amd-epyc-7302p"),
    ("cpu", "至强铂金8168 24核48线程", "intel-xeon-platinum-8168"),
    ("cpu", "EPYC 7302 or similar", "amd-epyc-7302"),
    ("cpu", "EPYC Rome 7302", "amd-epyc-7302"),
    ("cpu", "Threadripper 7975WX", "amd-threadripper-pro-7975wx"),
    ("motherboard", "Supermicro H12SSLi", "supermicro-h12ssl-i"),
    ("motherboard", "ASRock ROMED8-2T ATX SP3 motherboard", "asrock-rack-romed8-2t"),
    ("storage", "Samsung 990 Pro 4TB M.2 NVMe", "samsung-990-pro-4tb"),
    ("storage", "MZ-V9P2T0B", "samsung-990-pro-2tb"),
    ("cooler", "Artic Liquid Freezer III Pro 360mm", "arctic-liquid-freezer-iii-pro-360"),
    ("psu", "Corsair AX1600i 1600 W 80+ Titanium", "corsair-ax1600i"),
    ("case", "Fractal Define 7 XL, black", "fractal-define-7-xl"),
    ("server", "Dell R760xa (2U)", "dell-poweredge-r760xa"),
    ("memory", "Crucial Pro 96GB (2x48GB) DDR5-5600", "crucial-pro-ddr5-5600-2x48"),
]
ALIKE = [
    ("gpu", "RTX 3090 Ti Founders Edition", "nvidia-rtx-3090-fe"),
    ("gpu", "ASUS RTX 3090 Turbo", "gigabyte-rtx-3090-turbo"),
    ("gpu", "RTX 3090 Turbo", "gigabyte-rtx-3090-turbo"),
    ("gpu", "ASUS ROG Strix RTX 4090", "asus-rog-strix-rtx-4090-oc"),
    ("gpu", "RTX A6000", "nvidia-rtx-6000-ada"),
    ("gpu", "RTX PRO 6000", "nvidia-rtx-6000-ada"),
    ("gpu", "Intel Arc Pro A40", "nvidia-a40"),
    ("gpu", "EVGA 04G-P4-2768-KR GTX 760", "nvidia-tesla-p4"),
    ("gpu", "Gigabyte AI TOP Radeon PRO W7900", "amd-radeon-pro-w7900"),
    ("cpu", "EPYC 7302", "amd-epyc-7302p"),
    ("cpu", "100-000000799 EPYC 9354", "amd-epyc-9534"),
    ("cpu", "Core i9-14900KS", "intel-core-i9-14900k"),
    ("storage", "Samsung 980 Pro 2TB", "samsung-990-pro-2tb"),
    ("storage", "Samsung 870 EVO 1TB", "samsung-870-evo-4tb"),
    ("storage", "Samsung 870 EVO", "samsung-870-evo-4tb"),
    ("cooler", "Noctua NH-U12S TR4-SP3", "noctua-nh-u14s-tr4-sp3"),
    ("cooler", "Noctua NH-D15", "noctua-nh-d15-g2"),
    ("accessory", "Noctua NF-A14", "noctua-nf-a14-ippc-3000"),
    ("accessory", "Arctic P14 (max 1700 rpm)", "arctic-p14-max"),
    ("server", "Dell R750xa", "dell-poweredge-r760xa"),
    ("motherboard", "Supermicro H12SSL-NT", "supermicro-h12ssl-i"),
    ("motherboard", "ASRock X870E Taichi (Lite)", "asrock-x870e-taichi"),
    ("case", "Fractal North XL ATX Full Tower", "fractal-north"),
    ("psu", "Corsair RM1000e", "corsair-rm1000x-2024"),
    ("psu", "Corsair RM1000x (2021)", "corsair-rm1000x-2024"),
    ("psu", "Super Flower Leadex Titanium 1600W", "super-flower-leadex-titanium-2800"),
    ("memory", "Crucial Pro 96GB (4x24GB) DDR5-5600", "crucial-pro-ddr5-5600-2x48"),
    ("memory", "Samsung 128GB DDR4-3200 RDIMM", "samsung-ddr4-3200-128-rdimm"),
]


def test_words_that_name_a_product():
    found = [item_from_words(kind, text) for kind, text, _slug in NAMED]
    assert [(line.match, line.part) for line in found] == [("exact", slug) for *_, slug in NAMED]


def test_a_look_alike_is_never_taken():
    taken = [text for kind, text, slug in ALIKE if item_from_words(kind, text).item["part"] == slug]
    assert taken == []


def test_a_bare_model_is_the_model_however_many_cards_there_are(bulk):
    card = {"model": "geforce-rtx-3090", "vram_gb": 24}
    bulk("gpu", "Zotac", "Zotac GeForce RTX 3090 24GB GDDR6X", **card)
    bulk("gpu", "MSI", "MSI GAMING GeForce RTX 3090 24GB GDDR6X", **card)
    assert item_from_words("gpu", "RTX 3090").item == {"part": "geforce-rtx-3090", "count": 1}
    for text in ("Zotac RTX 3090", "MSI RTX 3090"):
        line = item_from_words("gpu", text)
        assert line.item == {"part": "geforce-rtx-3090", "count": 1, "override": {"name": text}}
        assert line.match == "stand-in"


def test_the_curated_record_beats_its_twin_in_bulk(bulk):
    bulk("storage", "Samsung", "Samsung 990 Pro 2TB SSD M.2-2280 NVMe", capacity_gb=2000)
    older = bulk("storage", "Samsung", "Samsung 980 Pro 2TB SSD M.2-2280 NVMe", capacity_gb=2000)
    assert item_from_words("storage", "Samsung 990 Pro 2TB").part == "samsung-990-pro-2tb"
    assert item_from_words("storage", "Samsung 980 Pro 2TB").part == older


def test_a_choice_holds_only_what_the_products_share(bulk):
    same = {"style": "tower", "max_gpu_length_mm": 400}
    black = bulk("case", "Acme", "Acme Vault 9 ATX Mid Tower Black", psu_bays=1, **same)
    white = bulk("case", "Acme", "Acme Vault 9 ATX Mid Tower White", psu_bays=2, **same)
    line = item_from_words("case", "Acme Vault 9")
    assert (line.match, line.part, line.candidates) == ("choose", None, (black, white))
    # A length from a bulk source must not turn into a fact that the person stated.
    assert facts_of(line) == {"style": "tower"}
    assert item_from_words("case", "Acme Vault 9 white").part == white


def test_a_model_with_several_sizes_is_a_choice():
    line = item_from_words("gpu", "RTX 4060 Ti")
    assert line.match == "choose"
    assert set(line.candidates) == {"geforce-rtx-4060-ti-8gb", "geforce-rtx-4060-ti-16gb"}
    (card,) = to_build(document_of([line.item])).cards
    assert (card.gpu.vram_gb, card.gpu.pcie_lanes) == (None, 8)


@pytest.mark.parametrize(
    ("text", "vram_gb"), [("RTX 3080 20GB", 20), ("RTX 4090 48GB", 48), ("RTX 3070 16GB mod", 16)]
)
def test_a_stated_size_beats_the_model(text, vram_gb):
    (card,) = to_build(document_of([item_from_words("gpu", text).item])).cards
    assert card.gpu.vram_gb == vram_gb


def test_one_product_that_the_words_fall_short_of_lends_no_facts():
    line = item_from_words("storage", "Seagate Exos X20")
    assert (line.match, line.candidates) == ("stand-in", ("seagate-exos-x20-20tb",))
    assert facts_of(line) == {"medium": "hdd"}


def test_one_or_another_is_a_choice_that_holds_what_both_have():
    both = item_from_words("cpu", "EPYC 7302 or 7402")
    assert (both.match, both.candidates) == ("choose", ("amd-epyc-7302", "amd-epyc-7402"))
    assert (facts_of(both)["socket"], facts_of(both).get("cores")) == ("SP3", None)
    one = item_from_words("case", "Fractal Define 7 XL or Acme Vault 9")
    assert (one.match, one.candidates, facts_of(one)) == ("choose", ("fractal-define-7-xl",), {})


def test_a_code_from_a_part_number_is_only_offered():
    line = item_from_words("case", "Phanteks 620PC")
    assert (line.match, line.name, facts_of(line)) == ("stand-in", "Phanteks 620PC", {})
    assert "phanteks-enthoo-pro-2" in line.candidates
    assert item_from_words("case", "Acme 620PC").candidates == ()


def test_names_as_opendb_writes_them(bulk):
    board = bulk("motherboard", "Acme", "Acme Z170 GA-Z170X-UD5 DDR4 ATX", mpn="GA-Z170X-UD5")
    assert item_from_words("motherboard", "Acme Z170X-UD5").part == board
    assert item_from_words("motherboard", "GA-Z170X-UD5").part == board
    assert item_from_words("motherboard", "Acme Z170-UD5").part is None
    name = "Western Digital WD_BLACK SN7700 w/Heatsink 2TB SSD"
    drive = bulk("storage", "Western Digital", name, capacity_gb=2000)
    assert item_from_words("storage", "SN7700 w/Heatsink 2TB").part == drive
    assert item_from_words("storage", "SN7700 2TB").part is None


def test_a_bulk_drive_has_the_capacity_of_its_name(bulk):
    drive = bulk("storage", "Acme", "Acme 5300 MAX 1.92TB SSD", capacity_gb=1000)
    line = item_from_words("storage", "Acme 5300 Max 1.92TB")
    assert (line.part, facts_of(line)) == (drive, {"capacity_gb": 1920})
    assert item_from_words("storage", "Acme 5300 Max 1TB").part is None


def test_a_class_is_a_described_part():
    facts = {"name": "256 GB DDR4 ECC", "memory_type": "ddr4", "ecc": True, "total_gb": 256}
    line = item_from_words("memory", "256 GB DDR4 ECC")
    assert line.item == {"part": "described/memory", "count": 1, "override": facts}


def test_single_modules_of_a_product_are_counted():
    line = item_from_words("memory", "8x32GB Kingston Server Premier DDR4-3200")
    assert line.item == {"part": "kingston-server-premier-ddr4-3200-32", "count": 8}


def test_words_that_give_no_part():
    assert item_from_words("gpu", " - ") is None
    assert item_from_words("accessory", "something blue") is None
    with pytest.raises(ValidationError, match="not a kind of part"):
        item_from_words("toaster", "two slots")
