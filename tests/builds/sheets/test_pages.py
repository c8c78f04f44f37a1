import csv
import io
from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from planner.builds import buildfile, services
from planner.builds.models import ShopPolicy
from planner.engine.rules import RULES
from tests.builds import machines
from tests.markup import compact

pytestmark = pytest.mark.usefixtures("starter")


def get(client, name, document, *more, **query):
    build = machines.opened(client, document)
    return client.get(reverse(name, args=[build.key, *more]), query)


def with_first(document, **changes):
    document["parts"][0] |= changes
    return document


@pytest.mark.parametrize(
    ("document", "heading"),
    [
        (machines.blowers, "Validated parts list"),
        (lambda: with_first(machines.blowers(), override={"price": 1}), "Validated parts list"),
        (
            lambda: with_first(machines.blowers(), override={"name": "Prototype"}),
            "Parts list, validated on stated assumptions",
        ),
        (
            lambda: with_first(machines.blowers(), override={"length": 200}),
            "Parts list, validated on stated assumptions",
        ),
        (
            lambda: with_first(machines.blowers(), override={"tdp": None}),
            "Unverified parts list",
        ),
        (lambda: machines.blowers(7), "Parts list with errors"),
        (lambda: {"parts": []}, "Incomplete parts list"),
    ],
)
def test_only_a_valid_build_is_called_validated(client, document, heading):
    page = get(client, "sheets:parts-list", document()).text
    markdown = get(client, "sheets:download", document(), "md").text
    assert f"<h1>{heading}</h1>" in compact(page)
    assert markdown.startswith(f"# {heading}")
    assert ("validated" in (page + markdown).lower()) is ("validated" in heading.lower())


def test_the_list_prints_waivers_assumptions_and_an_open_total(client):
    document = machines.blowers(waivers={"ram-covers-vram": "Weights stream from disk"})
    document = with_first(document, override={"name": "Prototype", "vram": 96})
    for text in (
        get(client, "sheets:parts-list", document).text,
        get(client, "sheets:download", document, "md").text,
    ):
        expected = [
            *("Valid, with 1 error waived.", "Reason: Weights stream from disk"),
            *("as stated in the build. VRAM: 96 GB", "as on nvidia-rtx-6000-ada", ": 300 W"),
            *("price on request", "at least ", "positions 7 to 8", "Cable plan"),
        ]
        assert [words for words in expected if words not in text] == []


def test_stated_choices_and_lists_are_printed_in_words(client):
    stated = {"nvlink": "2way", "nvlink_bridge_slots": [2, 3]}
    text = get(client, "sheets:parts-list", with_first(machines.blowers(), override=stated)).text
    assert "Bridge spacings: 2, 3" in text
    assert "2way" not in text


def test_csv_rows_add_up_and_hold_no_formula(client):
    document = with_first(machines.blowers(), override={"name": "=1+1", "price": "1000.50"})
    document["parts"][1]["owned"] = True
    content = get(client, "sheets:download", document, "csv").content.decode("utf-8-sig")
    card, board, *_rest = rows = list(csv.DictReader(io.StringIO(content)))
    assert (card["name"], card["quantity"], card["total"]) == ("'=1+1", "4", "4002.00")
    assert card["slots"].count("PCIEX16") == 4
    assert (board["total"], board["note"]) == ("0.00", "already owned")
    assert sum(Decimal(row["total"]) for row in rows) == machines.report_of(document).price.amount


def test_a_download_opens_as_the_same_build(client):
    document = machines.mixed(name=machines.HOSTILE_NAME)
    response = get(client, "sheets:download", document, "yaml")
    assert buildfile.read(response.content) == document
    assert response["Content-Disposition"] == 'attachment; filename="rm-x-a-sbatch-uid0-bidb.yaml"'
    assert "<b>" not in get(client, "sheets:parts-list", document).text
    assert r"\<b\>\`id\`" in get(client, "sheets:download", document, "md").text
    assert get(client, "sheets:download", document, "exe").status_code == 404


@pytest.mark.parametrize(
    "name", ["sheets:parts-list", "sheets:facilities", "handover:index", "handover:acceptance"]
)
def test_a_stranger_needs_the_share_link_and_never_sees_the_key(client, name):
    build = machines.opened(client, machines.blowers())
    services.share(build)
    build.refresh_from_db()
    assert Client().get(reverse(name, args=[build.key])).status_code == 404
    shared = Client().get(reverse(name, args=[build.share_key]))
    assert shared.status_code == 200
    assert build.key not in shared.text


def test_a_tariff_in_another_currency_is_refused(client):
    page = get(client, "sheets:facilities", machines.blowers(), tariff="€0.30")
    assert page.context["form"].errors == {"tariff": ["“€0.30” is not in USD."]}


def test_a_bad_tariff_gives_a_message_and_no_cost(client):
    page = get(client, "sheets:facilities", machines.blowers(), tariff="cheap", hours=25).text
    assert page.count('aria-invalid="true"') == 2
    assert "Energy cost a year" not in page
    assert "230 V 16 A" in compact(page)


def test_the_facilities_sheet_gives_the_shops_limit_for_a_circuit(client):
    ShopPolicy.objects.create(thresholds={"max_circuit_load_percent": 73})
    page = get(client, "sheets:facilities", machines.blowers()).text
    assert "each circuit is checked at 73% of its rating" in page


def test_every_rule_has_a_page(client):
    index = client.get("/rules/").text
    for rule in RULES.values():
        assert f'href="/rules/{rule.id}/"' in index
        page = client.get(f"/rules/{rule.id}/")
        assert " ".join(rule.explanation.split()[:2]) in page.text.replace("&#x27;", "'")
        assert "`" not in page.text
    assert client.get("/rules/no-such-rule/").status_code == 404


def test_a_rule_page_shows_the_current_policy(client):
    ShopPolicy.objects.create(thresholds={"max_supply_load_percent": 73})
    assert "<strong>73</strong>" in client.get("/rules/psu-headroom/").text
    assert "<strong>73</strong>" not in client.get("/rules/psu-capacity/").text
