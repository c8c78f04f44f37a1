import pytest

from catalog.models import Part
from catalog.search import index, search
from catalog.search.words import words_of
from catalog.services import editing
from tests.catalog import factories as f

BLANK = {"vram_gb": None, "cooling": None}


@pytest.fixture
def shop(db):
    for slug, name, size in [
        ("3090", "GeForce RTX 3090", 24),
        ("3090-ti", "GeForce RTX 3090 Ti", 24),
        ("4090", "GeForce RTX 4090", 24),
        ("5090", "GeForce RTX 5090", 32),
    ]:
        facts = {"maker": "NVIDIA", "vram_gb": size, "cooling": None, "price": None}
        f.GpuFactory(slug=f"model-{slug}", name=name, generic=True, **facts)
    f.GpuFactory(slug="bulk", name="RTX 3090 Graphics Card", origin="opendb", cooling="open_air")
    founders = "GeForce RTX 3090 Founders Edition"
    f.GpuFactory(slug="founders", maker="NVIDIA", name=founders, model="model-3090", **BLANK)
    f.GpuFactory(slug="turbo", maker="Müller", name="RTX 4090 Turbo", mpn="GV N40-AB")
    f.GpuFactory(slug="l40s", name="L40S", vram_gb=48, cooling="passive", mpn="900-2G133-0080")
    f.CoolerFactory(slug="cooler", maker="Noctua", name="NH-U14S", sockets=["SP6"])
    f.CpuFactory(slug="tr", name="Ryzen Threadripper 7960X")
    f.CpuFactory(slug="epyc", name="EPYC 9354", socket="SP5", family="epyc-9004")
    f.CpuFactory(slug="epyc-p", name="EPYC 9354P", socket="SP5", family="epyc-9004")
    f.MotherboardFactory(slug="board", name="ROMED8-2T")
    f.MemoryFactory(slug="kit", name="Kit", memory_type="ddr4", module="rdimm")
    f.MemoryFactory(slug="desktop-kit", name="Kit", memory_type="ddr4", module="udimm")
    f.StorageFactory(slug="drive", maker="Western Digital", name="SN850X", capacity_gb=2000)
    f.PsuFactory(slug="supply", name="AX", output_230v_w=1600, efficiency="titanium")
    f.CaseFactory(slug="frame", name="Sluice", style="open_frame")
    f.OtherFactory(slug="hba", name="9500-16i")


def found(text, kind=None, **options):
    return [hit.slug for hit in search(kind, text, **options)]


@pytest.mark.parametrize(
    ("spellings", "words"),
    [
        ("rtx4090|RTX 4090|RTX™-4090", "rtx 4090"),
        ("24gb|24 GB|24G|24 GiB", "24gb"),
        ("2tb|2000 GB|2,000 GB|2.0 TB", "2000gb"),
        ("1600w|1600 Watt|1.6 kW|1,600 W", "1600w"),
        ("2x32GB|2 × 32 GB", "2 x 32gb"),
        ("Müller|MULLER", "muller"),
        ("3090FE|3090 Founder's Edition", "3090 founders edition"),
        ("TR3970X|Threadripper 3970X", "threadripper 3970 x"),
        ("WD mobo", "western digital motherboard"),
        ("5600G", "5600 g"),
        ("2 W7900", "2 w 7900"),
        ("TR5", "tr 5"),
        ("SN8100 w/Heatsink", "sn 8100 w heatsink"),
        ("850W/Gold|850 W Gold", "850w gold"),
    ],
)
def test_spellings_of_one_thing_give_the_same_words(spellings, words):
    for spelling in spellings.split("|"):
        assert words_of(spelling) == words.split(), spelling


def test_the_model_leads_then_the_shops_cards_then_imports_then_variants(shop):
    for text in ("3090", "RTX 3090 24GB", "used 3090 graphics card", "2x rtx3090 $700", "3090s"):
        assert found(text, "gpu") == ["model-3090", "founders", "bulk", "model-3090-ti"], text
    assert found("9354") == ["epyc", "epyc-p"]


def test_people_find_what_they_mean(shop):
    firsts = {
        "NVIDIA RTX 5090 32GB": "model-5090",
        "4090 24gb": "model-4090",
        "3090ti": "model-3090-ti",
        "3090 FE": "founders",
        "3090 Founders Editition": "founders",
        "4090 MULLER": "turbo",
        "4090 turbo with a spare bracket": "turbo",
        "Noctau": "cooler",
        "threadriper": "tr",
        "TR 7960x": "tr",
        "wd 2tb": "drive",
        "gv-n40 ab": "turbo",
        "bought 900-2G133-0080 last year": "l40s",
        "desktop-kit": "desktop-kit",
    }
    assert {text: found(text)[0] for text in firsts} == firsts


def test_facts_are_searched_with_those_that_a_card_inherits(shop):
    expected = {
        ("gpu", "blower"): ["turbo"],
        ("gpu", "passive"): ["l40s"],
        ("gpu", "48gb"): ["l40s"],
        ("gpu", "founders 24gb"): ["founders"],
        ("memory", "ddr4 rdimm"): ["kit"],
        ("cpu", "sp5"): ["epyc", "epyc-p"],
        ("psu", "1600w titanium"): ["supply"],
        ("case", "open frame"): ["frame"],
        ("other", "raid"): ["hba"],
    }
    assert {(kind, text): found(text, kind) for kind, text in expected} == expected


def test_a_model_number_is_never_corrected_and_nonsense_finds_nothing(shop):
    wrong = ["RTX 3080", "rtx 3009 24gb", "4090 ti", "EPYC 9355 SP5", "7960WX", "ROMED6", "L41S"]
    for text in [*wrong, "asdf qwer", "purple monkey turbo", "", "%_\x00", "x" * 100_000]:
        assert found(text) == [], text


@pytest.mark.parametrize(
    ("text", "slug"),
    [("geforce rtx 4090", "model-4090"), ("romed8-2t", "board"), ("noctua nh-u14s", "cooler")],
)
def test_every_keystroke_keeps_the_part_in_the_list(shop, text, slug):
    for length in range(1, len(text) + 1):
        assert slug in found(text[:length]), text[:length]


def test_any_piece_of_a_name_part_number_or_id_is_found(shop):
    assert found("ripper 960") == ["tr"]
    assert found("2g133") == ["l40s"]
    assert found("top-ki")[0] == "desktop-kit"


def test_a_hit_says_whether_it_has_every_word(shop):
    assert [hit.has_every_word for hit in search("gpu", "5090")] == [True]
    assert [hit.has_every_word for hit in search("gpu", "5090 vanguard")] == [False]


def test_an_edit_rereads_only_the_part_and_its_cards(shop, monkeypatch):
    assert found("20gb", "gpu") == []
    read, add = [], index.SearchIndex._add

    def spy(self, row, stamp):
        read.append(row["slug"])
        add(self, row, stamp)

    monkeypatch.setattr(index.SearchIndex, "_add", spy)
    editing.publish(records=[{"slug": "model-3090", "vram_gb": 20}])
    editing.delete_part(slug="l40s")
    assert found("20gb", "gpu") == ["model-3090", "founders"]
    assert sorted(read) == ["founders", "model-3090"]
    assert found("passive", "gpu") == []


def test_only_the_states_asked_for_are_found(shop):
    editing.retire(slugs=["l40s"])
    assert found("l40s") == []
    assert found("l40s", states=["retired"]) == ["l40s"]


def test_pages_and_the_api_rank_unless_a_sort_is_asked_for(shop, client):
    ranked = ["model-3090", "founders", "bulk", "model-3090-ti"]
    for path in ("/catalog/?q=3090", "/catalog/gpu/?q=3090"):
        assert [part.slug for part in client.get(path).context["page"]] == ranked
    by_name = client.get("/catalog/gpu/?q=3090&sort=-price&cooling=open_air").context["page"]
    assert [part.slug for part in by_name] == ["bulk"]
    by_price = client.get("/catalog/gpu/?q=3090&sort=price").context["page"]
    assert [part.slug for part in by_price] == ["bulk", "founders", "model-3090", "model-3090-ti"]
    answer = client.get("/api/v1/parts?q=3090&limit=2&offset=1").json()
    assert ([item["id"] for item in answer["items"]], answer["next_offset"]) == (ranked[1:3], 3)


def test_words_that_stand_together_in_a_name_rank_it_higher(db):
    f.CaseFactory(slug="three", name="Mesh 3 USB 2")
    f.CaseFactory(slug="two", name="Mesh 2 with a long name")
    f.MemoryFactory(slug="small", name="32GB (4x8GB)", modules=4, module_gb=8)
    f.MemoryFactory(slug="large", name="A kit with a much longer name", modules=8, module_gb=32)
    assert found("mesh 2") == ["two", "three"]
    assert found("8x32gb") == ["large", "small"]


def test_every_starter_part_is_the_first_hit_for_its_id(starter):
    for kind, slug in Part.objects.values_list("kind", "slug"):
        assert found(slug, kind, limit=1, states=["active", "retired"]) == [slug]
