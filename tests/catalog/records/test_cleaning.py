from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from catalog.kinds import KINDS
from catalog.records.loading import compact
from catalog.records.validation import clean_override, clean_record
from tests.catalog.factories import a_record

SLOT = {"name": "A", "position": 1, "physical": 16, "lanes": 16}


@pytest.mark.parametrize(
    ("kind", "column", "typed", "stored"),
    [
        ("motherboard", "form_factor", "SSI-EEB", "ssi_eeb"),
        ("motherboard", "socket", "socket str5", "sTR5"),
        ("motherboard", "cpu_families", "EPYC 7002; epyc_7003", ["epyc-7002", "epyc-7003"]),
        ("cooler", "sockets", "lga 1700, FCLGA1851, am5", ["LGA1700", "LGA1851", "AM5"]),
        ("cooler", "sockets", "none", []),
        ("cooler", "sockets", "", None),
        ("gpu", "cooling", "Open air", "open_air"),
        ("gpu", "ecc", "TRUE", True),
        ("gpu", "ecc", "", None),
        ("gpu", "mpn", 12345, "12345"),
        ("gpu", "price", "$1,299.50", "1299.50"),
        ("gpu", "price_date", "25.12.2026", "2026-12-25"),
        ("psu", "atx_version", "ATX 3", "3.0"),
        ("accessory", "modes", "x8/x8", ["x8x8"]),
    ],
)
def test_spellings_are_normalised(kind, column, typed, stored):
    assert a_record(kind, **{column: typed})[column] == stored


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("gpu", {"tdp_w": 0}, "tdp_w: 0 W is outside the range"),
        ("gpu", {"min_power_limit_w": 301}, "cannot be above the TDP"),
        ("gpu", {"price": "0"}, "cannot be zero"),
        ("gpu", {"price_basis": "estimate"}, "price_method: Say how"),
        ("gpu", {"price_date": "01/02/2026"}, "could be two dates"),
        ("gpu", {"slug": "a b"}, "slug: An id has only"),
        ("gpu", {"name": "x" * 251}, "name: Ensure this value has at most 250"),
        ("gpu", {"name": "a\x00"}, "name: Control characters"),
        ("gpu", {"vram": 24}, "vram: There is no such field. Nearest: vram_gb"),
        ("gpu", {"unconfirmed": ["tdp"]}, "Nearest: tdp_w"),
        ("psu", {"output_230v_w": 2}, "Did you mean kW"),
        ("psu", {"output_115v_w": 1601}, "no more at a lower voltage"),
        ("case", {"max_gpu_length_with_radiator_mm": 401}, "cannot add room"),
        ("motherboard", {"slots": [SLOT, SLOT | {"name": "B"}]}, "Two slots are at position 1"),
        ("motherboard", {"slots": [SLOT, SLOT | {"position": 2}]}, "Two are named A"),
        ("motherboard", {"slots": [SLOT | {"physical": 8}]}, "slots 1 lanes: An x8 connector"),
        ("motherboard", {"slots": "seven"}, "slots: Give a list of rows"),
        (
            "motherboard",
            {"sharing": [{"effects": [{"slot": "pcie1", "lanes": 8}]}]},
            "Rule 1: No slot is named pcie1. Nearest: PCIE1",
        ),
        (
            "motherboard",
            {"sharing": [{"effects": [{"slot": "PCIE1"}]}]},
            "sharing 1 effects 1 lanes",
        ),
    ],
)
def test_slips_are_caught(kind, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        a_record(kind, **fields)


def test_every_fault_is_listed_by_column():
    with pytest.raises(ValidationError) as refusal:
        clean_record("gpu", {"slug": "x", "tdp_w": "450 kg", "cooling": "ice"})
    assert set(refusal.value.message_dict) == {"name", "tdp_w", "cooling"}


@pytest.mark.parametrize(
    ("kind", "given", "expected"),
    [
        ("gpu", {"vram": "11 GB", "length": "10.5 in"}, {"vram_gb": 11, "length_mm": 266.7}),
        ("gpu", {"slot_width": None, "price": 0}, {"slot_width": None, "price": "0.00"}),
        ("cpu", {"tdp": "140 W"}, {"tdp_w": 140, "peak_power_w": 140}),
        ("cpu", {"peak_power": 200, "tdp": 140}, {"tdp_w": 140, "peak_power_w": 200}),
        (
            "psu",
            {"watts": "1.6 kW"},
            {f"output_{volts}v_w": 1600 for volts in (100, 115, 208, 230)},
        ),
    ],
)
def test_an_override_cleans_only_what_it_names(kind, given, expected):
    assert clean_override(kind, given) == expected


def test_an_override_offers_the_nearest_name():
    with pytest.raises(ValidationError, match=r"vrma: There is no such field\. Nearest: vram"):
        clean_override("gpu", {"vrma": 11})


@pytest.mark.parametrize("kind", KINDS)
def test_a_compact_record_cleans_back_to_the_whole(kind):
    assert clean_record(kind, compact(a_record(kind))) == a_record(kind)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["name", "effects", "x"]), inner)
    ),
    max_leaves=4,
)


@given(kind=st.sampled_from(list(KINDS)), data=st.data())
def test_junk_in_any_field_is_refused_or_made_clean(kind, data):
    key = data.draw(st.sampled_from([*KINDS[kind].columns, *KINDS[kind].rows]))
    record = None
    with suppress(ValidationError):
        record = a_record(kind, **{key: data.draw(JUNK)})
    assert record is None or clean_record(kind, record) == record


def test_accents_are_kept_in_one_form():
    assert clean_record("gpu", {"slug": "a", "name": "Ge\u0301n"})["name"] == "G\u00e9n"
