import json

import pytest

from catalog.models import Part
from catalog.services import state
from planner.accounts.models import ApiToken
from planner.api.routes.builds import BUILD_EXAMPLE
from planner.api.routes.quotes import QUOTE_EXAMPLE
from planner.builds.examples import examples
from tests.factories import UserFactory


def answer_of(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def test_check_gives_the_report_of_the_command_line(api, rigplan, tmp_path):
    (tmp_path / "build.json").write_text(json.dumps(BUILD_EXAMPLE))
    report = answer_of(api()("POST", "/check", BUILD_EXAMPLE))
    assert report == json.loads(rigplan("check", tmp_path / "build.json", "--json")[1])
    # 2 × 350 + 350 + 50 + 4 × 10 W, on a 1,000 W supply.
    assert (report["verdict"], report["totals"]["load_w"]) == ("invalid", 1140)
    assert next(f for f in report["findings"] if f["rule"] == "psu-capacity")["fixes"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/check", {"parts": [{"part": "nvidia-rtx-4090-f"}]}, "nvidia-rtx-4090-fe"),
        ("/check", {"parts": [{"part": "nvidia-l40s", "count": 0}]}, "count"),
        ("/check", '{"parts": [', "request body"),
        ("/check", "[" * 100_000, "request body"),
        ("/check", " " * 3_000_000, "too large"),
        ("/size", {"model": "llama-3.1-8b", "task": "lora", "contxt": 9}, "context"),
        ("/size", [], "expected a mapping"),
        ("/advise", {"model": "llama-3.1-8b", "task": "lora", "budget": "0"}, "budget"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(api, path, body, cause):
    response = api()("POST", path, body)
    assert response.status_code == 400
    assert cause in " ".join(response.json()["errors"])


def test_parts_are_filtered_sorted_and_paged(api):
    query = "/parts?kind=gpu&q=rtx&min_vram_gb=96&sort=tdp_w"
    found = answer_of(api()("GET", query))
    assert {item["facts"]["vram_gb"] for item in found["items"]} == {96}
    assert found["items"][0]["id"] == "nvidia-rtx-pro-6000-blackwell-max-q"
    page = api()("GET", f"{query}&limit=1&offset=1").json()
    assert (page["next_offset"], page["items"]) == (2, found["items"][1:2])
    last = api()("GET", f"{query}&limit=1&offset={len(found['items']) - 1}").json()
    assert (last["next_offset"], last["items"]) == (None, found["items"][-1:])
    assert "min_vram_gb" in api()("GET", "/parts?kind=gpu&min_vram=96").json()["errors"][0]
    assert answer_of(api()("GET", "/parts/nvidia-l40s"))["facts"]["tdp_w"] == 350


def test_size_and_advise(api):
    work = {"model": "llama-3.1-8b", "task": "inference", "precision": "bf16"}
    # 8.03 billion parameters of two bytes each.
    size = answer_of(api()("POST", "/size", work))
    assert size["breakdown"]["weights"] == pytest.approx(14.96, abs=0.01)
    cheapest = answer_of(api()("POST", "/advise", work))["options"][0]
    assert api()("POST", "/check", cheapest["build"]).json()["verdict"] == "valid"
    refused = answer_of(api()("POST", "/advise", work | {"budget": "100"}))
    assert (refused["options"], refused["blocked_by"]["limit"]) == ([], "budget")


def test_a_build_is_its_owners_and_is_never_silently_overwritten(api, sales):
    mine, theirs = api(sales), api(UserFactory())
    saved = answer_of(mine("POST", "/builds", BUILD_EXAMPLE), 201)
    path, renamed = f"/builds/{saved['key']}", BUILD_EXAMPLE | {"name": "Renamed"}
    assert theirs("GET", path).status_code == 404
    assert theirs("GET", "/builds").json()["items"] == []
    assert mine("PUT", f"{path}?version={saved['version']}", renamed).status_code == 200
    assert mine("PUT", f"{path}?version={saved['version']}", {"parts": []}).status_code == 409
    assert answer_of(mine("GET", f"{path}/report?fixes=false"))["name"] == "Renamed"
    assert "Renamed" in mine("GET", f"{path}/export/yaml").text
    assert len(answer_of(mine("GET", "/builds"))["items"]) == 1
    assert mine("DELETE", path).status_code == 204
    assert mine("GET", path).status_code == 404


def test_a_quote_is_priced_stored_issued_and_exported(api, sales):
    call = api(sales)
    # 3 × 450.00 less 5% is 1,282.50, and 21% of that is 269.325.
    priced = answer_of(call("POST", "/quotes/price", QUOTE_EXAMPLE))
    assert priced["options"][0]["total"] == "1551.83"
    file = QUOTE_EXAMPLE | {"options": [{"build": examples()[0].document}]}
    path = f"/quotes/{answer_of(call('POST', '/quotes', file), 201)['id']}"
    assert call("POST", f"{path}/issue").status_code == 409
    issued = answer_of(call("POST", f"{path}/issue?confirm_prices=true"))
    assert issued["number"].endswith("-0001")
    assert call("POST", f"{path}/issue").json() == issued
    assert call("GET", f"{path}/export/pdf").content.startswith(b"%PDF")
    [listed] = answer_of(call("GET", "/quotes?status=issued&q=example"))["items"]
    assert listed["number"] == issued["number"]
    assert call("GET", "/quotes?status=draft").json()["items"] == []


def test_a_script_revises_a_quote_at_its_issued_prices(api, sales):
    def file(units):
        build = {"parts": [{"part": "nvidia-l40s"}]}
        options = [{"name": "Card", "build": build, "units": units}]
        return QUOTE_EXAMPLE | {"options": options, "override_reason": "Spare card"}

    call = api(sales)
    with state.writing():
        Part.objects.filter(slug="nvidia-l40s").update(price=1000)
    path = f"/quotes/{call('POST', '/quotes', file(3)).json()['id']}"
    assert "in the address" in call("POST", f"{path}/issue", {"confirm_prices": True}).text
    issued = call("POST", f"{path}/issue?confirm_prices=true").json()
    assert (issued["override_reason"], issued["options"][0]["net"]) == ("Spare card", "3000.00")
    assert call("DELETE", path).status_code == 409
    with state.writing():
        Part.objects.filter(slug="nvidia-l40s").update(price=2000)

    draft = answer_of(call("POST", f"{path}/revise"))
    path = f"/quotes/{draft['id']}"
    assert call("POST", f"{path}/issue").status_code == 409  # The old override is not carried.
    put = f"{path}?version={draft['version']}"
    [change] = answer_of(call("PUT", put, file(4)))["changes"]
    assert "total from $3,630.00 to $4,840.00" in change
    assert call("PUT", put, file(5)).status_code == 409
    assert call("DELETE", path).status_code == 204


def test_the_review_of_a_draft_has_the_margin_and_its_json_has_not(api, sales):
    call, lines = api(sales), [{"description": "Setup", "unit_price": "100", "cost": "97.31"}]
    created = call("POST", "/quotes", {"tax": "0", "options": [{"lines": lines}]})
    review = answer_of(call("GET", f"/quotes/{created.json()['id']}/review"))
    assert review["problems"] == ["Choose or add the customer."]
    assert review["margins"] == [{"option": "Good", "cost": "97.31", "margin": "2.69"}]
    assert all(word in " ".join(review["warnings"]) for word in ("zero rate", "under the floor"))
    assert not any(word in created.text for word in ("97.31", "2.69", "margin"))


def test_a_misspelt_filter_is_refused_and_not_ignored(api, sales):
    assert "status" in api(sales)("GET", "/quotes?state=draft").json()["errors"][0]


def test_a_quote_file_cannot_name_a_file_on_the_server(api, sales, tmp_path):
    (tmp_path / "build.json").write_text(json.dumps(BUILD_EXAMPLE))
    file = {"options": [{"build": str(tmp_path / "build.json")}]}
    assert api(sales)("POST", "/quotes/price", file).status_code == 400


def test_a_revoked_token_is_refused_even_where_none_is_needed(api, sales):
    call = api(sales)
    ApiToken.objects.all().delete()
    assert call("GET", "/parts").status_code == 401


def test_a_session_cookie_is_not_a_token(client, sales):
    client.force_login(sales)
    assert client.get("/api/v1/quotes").status_code == 401


def test_calls_without_a_token_are_limited(api, sales, settings):
    settings.VISITOR_LIMITS = {"compute": 0}
    assert api()("POST", "/check", {"parts": []}).status_code == 429
    assert api(sales)("POST", "/check", {"parts": []}).status_code == 200


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [("/parts/", 404, "slash"), ("/check", 405, "POST"), ("/parts?q=%00", 400, "address")],
)
def test_a_request_that_reaches_no_operation_is_refused_in_json(client, db, path, status, cause):
    response = client.get(f"/api/v1{path}")
    assert response.status_code == status
    assert cause in response.json()["errors"][0]
