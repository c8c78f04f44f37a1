import pytest

from planner.builds.adapter import to_build
from planner.builds.kinds import spec_line
from planner.builds.picker.ranking import ranked_slugs
from tests.catalog import factories as f
from tests.engine.parts import a_build, a_cooler


def ranked(kind, *parts, query=""):
    build = to_build({"parts": [{"part": part.slug} for part in parts]})
    return ranked_slugs(build, kind, query, count=1, first=10)[0]


def test_relevance_comes_first_and_fit_orders_parts_of_like_relevance(db):
    f.GpuFactory(slug="long", name="RTX 3090 Long", length_mm=340)
    f.GpuFactory(slug="short", name="RTX 3090 Short Blower", length_mm=260)
    f.GpuFactory(slug="ti", name="RTX 3090 Ti", length_mm=260)
    case = f.CaseFactory(max_gpu_length_mm=300)
    assert ranked("gpu", case, query="3090") == ["short", "long", "ti"]


def test_with_no_query_priced_products_lead_those_that_fit_as_well(db):
    f.GpuFactory(slug="a-model", generic=True, price=None)
    f.GpuFactory(slug="b-unpriced", price=None)
    f.GpuFactory(slug="c-priced")
    assert ranked("gpu") == ["c-priced", "b-unpriced", "a-model"]


def test_a_cpu_with_two_memory_types_takes_either(db):
    for name in ("ddr3", "ddr4", "ddr5"):
        f.MemoryFactory(slug=name, memory_type=name)
    cpu = f.CpuFactory(memory_type="ddr5", second_memory_type="ddr4")
    assert ranked("memory", cpu) == ["ddr4", "ddr5", "ddr3"]


def test_a_server_with_e3s_bays_puts_such_drives_first(db):
    f.StorageFactory(slug="a-u2", interface="u2_nvme")
    f.StorageFactory(slug="b-e3s", interface="e3s_nvme")
    server = f.ServerFactory(m2_slots=0, u2_ports=0, e3s_bays=8)
    assert ranked("storage", server) == ["b-e3s", "a-u2"]


def test_other_items_have_a_picker(db):
    f.OtherFactory(slug="hba")
    f.OtherFactory(slug="ups", category="ups")
    assert (ranked("other"), ranked("other", query="raid")) == (["hba", "ups"], ["hba"])


def test_boards_that_hold_enough_ram_for_the_cards_come_first(db):
    f.MotherboardFactory(slug="a-small", memory_max_gb=64)
    f.MotherboardFactory(slug="b-large", memory_max_gb=128)
    assert ranked("motherboard", f.GpuFactory(vram_gb=96)) == ["b-large", "a-small"]


@pytest.mark.parametrize(("volts", "first"), [(100, "b-any"), (208, "b-any"), (230, "a-derated")])
def test_supplies_are_ranked_by_their_output_at_the_sites_voltage(db, volts, first):
    full = {f"output_{band}v_w": 1000 for band in (100, 115, 208, 230)}
    f.PsuFactory(slug="a-derated", **full | {"output_100v_w": None, "output_208v_w": None})
    f.PsuFactory(slug="b-any", **full)
    build = to_build(
        {"parts": [{"part": f.GpuFactory().slug}], "site": {"volts": volts, "amps": 15}}
    )
    assert ranked_slugs(build, "psu", "", count=1, first=1)[0] == [first]


def test_a_cooler_shows_the_builds_socket_first():
    cooler = a_cooler(sockets=("AM4", "AM5", "LGA1700", "LGA1851", "SP3"))
    assert spec_line(cooler, a_build()).endswith("SP3,\xa0AM4,\xa0AM5,\xa0LGA1700…")


def test_a_supply_too_small_at_any_voltage_comes_after_one_that_may_do(db):
    unknown = {"output_100v_w": None, "output_208v_w": None}
    f.PsuFactory(slug="a-small", output_115v_w=300, output_230v_w=300, **unknown)
    f.PsuFactory(slug="b-large", output_115v_w=1000, output_230v_w=1000, **unknown)
    site = {"volts": 100, "amps": 15}
    build = to_build({"parts": [{"part": f.GpuFactory(tdp_w=450).slug}], "site": site})
    assert ranked_slugs(build, "psu", "", count=1, first=1)[0] == ["b-large"]
