"""Scripts read these keys, so renaming a field of a schema must not go unnoticed."""

import pytest

from catalog.kinds import COMMON_COLUMNS
from catalog.records.schema import PartSchema
from planner.api.urls import api as description

RELEASED = {
    "Report": "name verdict findings fixes_cut_short questions passed placement other_cards "
    "settings totals parts growth",
    "Finding": "rule level waivable waived waiver title message needed available unit parts "
    "rests_on fixes",
    "Fix": "label price_change note build",
    "Question": "text part items facts rules",
    "AskedFact": "fact hint",
    "PassedCheck": "rule message rests_on",
    "Seat": "part card slot position lanes gen mount",
    "BuildTotals": "vram_gb ram_gb load_w capacity_w wall_w price currency unpriced "
    "estimated stale",
    "BomLine": "part name mpn count unit_price owned assumed",
    "Growth": "more_cards limit",
    "Estimate": "model task precision context batch gpus total_gib per_gpu_gib low_gib high_gib "
    "breakdown system_ram_gb assumptions",
    "Advice": "options proven blocked_by other_vendor currency",
    "Recommendation": "kind label price price_estimated price_stale vram_gb wall_w more_cards "
    "bandwidth_gb_s tokens_per_second_upper_bound notes build",
    "Blocked": "limit message ways_out",
    "WayOut": "kind label price more_money answers build",
    "ReadList": "lines build",
    "ListLine": "line text kind count match part candidates name note item",
    "SavedBuild": "key version updated_at url build",
    "Part": "id kind maker name mpn barcode state successor price price_date price_basis "
    "price_method starter_price sources unconfirmed notes currency facts inherited",
}


def test_every_answer_keeps_its_released_keys():
    schemas = description.get_openapi_schema(path_prefix="/api/v1/")["components"]["schemas"]
    missing = {
        f"{name}.{key}"
        for name, keys in RELEASED.items()
        for key in keys.split()
        if key not in schemas[f"{name}Schema"]["required"]
    }
    assert missing == set()


def test_a_part_has_every_column_that_all_kinds_share():
    assert set(COMMON_COLUMNS) - PartSchema.model_fields.keys() == {"slug"}


@pytest.mark.parametrize(
    ("path", "keys"),
    [("/size", {"model", "task", "gpus"}), ("/advise", {"model", "budget", "owned", "volts"})],
)
def test_a_request_is_described_from_its_form(path, keys):
    operation = description.get_openapi_schema(path_prefix="/")["paths"][path]["post"]
    described = operation["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert keys <= described.keys()
    assert described["task"]["enum"] == ["inference", "qlora", "lora", "full"]
