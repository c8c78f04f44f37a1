"""An order's power, space and weight, against the racks, PDUs and UPSes on it."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError

from planner.builds.checking import check_document
from planner.builds.examples import examples
from planner.quotes.from_file import issue_quote_file
from planner.quotes.issuing.review import review
from planner.quotes.schema.equipment import Equipment
from planner.quotes.site.checks import site_checks
from planner.quotes.site.loads import SiteItem
from planner.quotes.site.packing import can_pack
from tests.quotes.support import a_draft, a_file, editor, field, line, option, options_of


def servers(count=3, **more):
    facts = {"watts": 2000, "cords": (1000, 1000), "volts": 230, "rack_units": 4, "weight_kg": 30}
    return SiteItem(name="Server", count=count, **facts | {"in_rack": True} | more)


def item(category, count=1, **facts):
    equipment = Equipment(category=category, **facts)
    return SiteItem(name=category, count=count, watts=0, weight_kg=0, equipment=equipment)


def pdu(count=1, **facts):
    return item("pdu", count, **{"output_w": 6000, "mains_volts": 230, "outlets": 6} | facts)


@pytest.mark.parametrize(
    ("items", "title", "level"),
    [
        pytest.param([item("rack", rack_units=12)], "Rack space", "pass", id="rack-just-full"),
        pytest.param([item("rack", rack_units=11)], "Rack space", "error", id="one-unit-over"),
        pytest.param([item("rack", 2, rack_units=6)], "Rack space", "error", id="cannot-be-split"),
        pytest.param([item("rack")], "Rack space", "unknown", id="rack-of-no-height"),
        pytest.param([item("rack", max_load_kg=90)], "Rack load", "pass", id="weight-just-borne"),
        pytest.param([item("rack", max_load_kg=89)], "Rack load", "error", id="one-kg-over"),
        pytest.param([pdu()], "PDU", "pass", id="pdu-just-enough"),
        pytest.param([pdu(output_w=5999)], "PDU", "error", id="one-watt-over"),
        pytest.param([pdu(outlets=5)], "PDU", "error", id="one-cord-too-many"),
        pytest.param([pdu(mains_volts=208)], "PDU", "error", id="lower-voltage-than-checked"),
        pytest.param([pdu(mains_volts=240)], "PDU", "pass", id="same-mains"),
        pytest.param([pdu(output_w=None)], "PDU", "unknown", id="pdu-of-no-rating"),
        pytest.param([item("ups", output_w=6000, mains_volts=230)], "UPS", "pass", id="ups"),
        pytest.param([item("ups", output_w=5999, mains_volts=230)], "UPS", "error", id="small-ups"),
    ],
)
def test_three_servers_of_2_kw_4_u_and_30_kg(items, title, level):
    assert {each.title: each.level for each in site_checks([servers(), *items])}[title] == level


def test_a_missing_figure_is_never_a_pass():
    rack = item("rack", rack_units=42, max_load_kg=1000)
    vague = servers(watts=None, rack_units=None, weight_is_partial=True)
    assert [each.level for each in site_checks([vague, rack, pdu()])] == ["unknown"] * 3


def test_a_mission_critical_machine_should_outlive_a_pdu():
    levels = [site_checks([servers(mission_critical=True), pdu(n)])[0].level for n in (1, 2)]
    assert levels == ["warning", "pass"]


def test_an_optional_load_that_would_not_fit_is_an_error():
    found = site_checks([servers(), servers(1, optional=True), pdu()])
    assert [(each.title, each.level) for each in found] == [
        ("PDU", "pass"),
        ("PDU, with the optional lines", "error"),
    ]


def test_packing_never_says_yes_where_no_assignment_fits():
    dice, answers = random.Random(3), Counter()
    for _ in range(300):
        loads = [dice.randint(1, 6) for _ in range(dice.randint(1, 6))]
        rooms = [dice.randint(3, 10) for _ in range(dice.randint(1, 3))]
        fits = any(
            all(
                sum(load for load, at in zip(loads, places, strict=True) if at == n) <= room
                for n, room in enumerate(rooms)
            )
            for places in itertools.product(range(len(rooms)), repeat=len(loads))
        )
        answers[can_pack(Counter(loads), Counter(rooms)), fits] += 1
    assert answers[True, False] == 0
    assert answers[False, True] < answers[True, True] / 20


def test_the_sheet_adds_up_the_order_and_a_small_ups_stops_the_issue(starter):
    server = l40s_server()
    switch = line("900", equipment={"power_w": 250, "rack_units": 1, "weight_kg": 10})
    ups = {"part": "apc-smart-ups-smt3000rmi2uc", "unit_price": "2000"}
    priced = a_file(option(switch, ups, systems=[{"build": server, "units": 3, "weight_kg": 30}]))
    watts = 3 * check_document(server).power.wall_w + 250

    totals = dict(priced.document.options[0].site.totals)
    assert totals["Power, at most"] == f"{watts / 1000:.2f} kW"
    assert abs(int(totals["Heat, at most"].split()[0].replace(",", "")) - watts * 3.412) < 2
    assert totals["Circuits for the machines"] == "6 × 230 V 16 A"
    assert (totals["Rack space"], totals["Weight"]) == ("9 U", "at least 100 kg")
    with pytest.raises(ValidationError, match=r"UPS.*the quote has 2,700 W"):
        issue_quote_file(priced=priced, user=None, confirm_prices=True)


def test_sales_hear_of_equipment_with_no_figures(db):
    priced = a_file(option(line("900", description="Switch"), systems=[{"lines": [line("1")]}]))
    assert any("the site sheet leaves it out" in text for text in review(priced).warnings)


def l40s_server():
    return next(each.document for each in examples() if each.slug == "four-l40s")


def test_a_system_with_no_build_keeps_the_sums_and_the_checks_open(starter):
    feed = line(
        "900", equipment={"category": "pdu", "output_w": 7400, "mains_volts": 230, "rack_units": 0}
    )

    def quoted(**figures):
        bought = {"name": "Appliance", "units": 2, "lines": [line("400000", **figures)]}
        priced = a_file(option(feed, systems=[{"build": l40s_server()}, bought]))
        return priced.document.options[0], " ".join(review(priced).warnings)

    offered, warnings = quoted()
    assert dict(offered.site.totals)["Power, at most"].startswith("at least 2.")
    assert (offered.circuits, offered.site.checks) == ("at least 2 × 230 V 16 A", ())
    assert "PDU. Not checked, for want of the power drawn: Appliance." in warnings
    offered, _warnings = quoted(equipment={"power_w": 14_300, "rack_units": 10})
    assert dict(offered.site.totals)["Rack space"] == "22 U"
    assert [check.level for check in offered.site.checks] == ["error"]
    assert a_file(option(line("1"), units=3)).document.options[0].site is None


def test_an_optional_load_that_needs_an_optional_pdu_says_so():
    found = site_checks(
        [servers(), servers(1, optional=True), pdu(), replace(pdu(), optional=True)]
    )
    assert [each.level for each in found] == ["pass", "pass", "warning"]
    assert found[2].title == "PDU, with the optional lines except pdu"
    assert found[2].message == "8,000 W is needed, and the quote has 6,000 W."


def test_a_pdu_names_what_it_does_not_carry():
    [found] = site_checks([servers(), replace(servers(in_rack=False), name="Desk"), pdu()])
    assert found.message == "6,000 W of 6,000 W. It does not carry: Desk."


def test_sales_hear_of_a_pdu_that_is_not_marked_as_one(db):
    priced = a_file(option(line("900", equipment={"output_w": 7400})))
    assert any("is a rack, a PDU or a UPS" in text for text in review(priced).warnings)


def test_a_part_beside_a_build_does_not_share_its_validation(starter):
    priced = a_file(option({"part": "nvidia-l40s", "optional": True}, build=l40s_server()))
    said = "Not part of the build, and not checked with it: NVIDIA L40S."
    assert said in priced.document.options[0].systems[0].sheet.conditions
    assert any(said in text for text in review(priced).warnings)


def test_a_typed_lines_figures_can_be_corrected(desk):
    quote = a_draft(option(line("900", 2, equipment={"power_w": 250, "rack_units": 1})))
    typed = {field(quote, "weight_kg", line=0): "9.5 kg", field(quote, "rack_units", line=0): ""}
    editor(desk, quote).press(typed=typed)
    assert options_of(quote)[0].lines[0].equipment == Equipment(power_w=250, weight_kg=9.5)
