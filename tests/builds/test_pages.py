import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory

from planner.builds.models import SavedBuild
from planner.builds.templatetags.builder import lengths
from tests.builds.tab import CARD, MEMORY, Tab, text_of


def upload(client, content):
    return client.post("/builds/open/", {"file": SimpleUploadedFile("rig.yaml", content)})


def test_a_downloaded_file_opens_as_the_same_build(tab):
    tab.edit("move", card=2, slot="PCIEX16(G5)_1")
    response = upload(tab.client, tab.client.get(tab.url + "download/yaml/").content)
    assert Tab(tab.client, response.url.split("/")[2]).document == tab.document


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"parts: [{part: nvidia-l41}]", "rig.yaml: parts item 1, part: unknown part"),
        (b"parts: [{part: nvidia-l40s, count: 0}]", "parts item 1, count"),
        (b"parts: [{part: nvidia-l40s, power_limit: 450 kg}]", "parts item 1, power_limit"),
        (b"parts: [", "rig.yaml"),
        (b"parts: " + b"[" * 5000, "rig.yaml"),
        (b"#" * 300_000, "at most 256 KB"),
        (b"", "empty"),
    ],
    ids=["unknown", "count", "unit", "broken", "nested", "large", "empty"],
)
def test_a_bad_file_is_explained_and_makes_no_build(starter, client, content, message):
    assert message in " ".join(upload(client, content).context["form"].errors["file"])
    assert not SavedBuild.objects.exists()


def test_a_bare_waiver_in_a_file_covers_only_the_shortfall_that_it_came_with(starter):
    tab = Tab.opening(
        document=f"""
        parts: [{{part: {CARD}, count: 2}}, {{part: {MEMORY}, count: 2}}]
        waivers: {{ram-covers-vram: Inference only}}
        """
    )
    assert tab.document["waivers"]["ram-covers-vram"]["shortfall"] == 192 - 128
    assert "lapsed" in tab.edit("more", line=f"{CARD}.1")


def test_the_meters_show_the_figures_of_the_build(tab):
    # 4 × 300 + 350 (CPU) + 50 (board) + 8 × 10 (RDIMMs) + 18 (drives) + 6 × 3 (fans) = 1,716 W.
    meters = {m.id: (m.figure, m.percent, m.tone) for m in tab.get().context["meters"]}
    assert meters["vram"] == ("384 GB", 75, "pass")
    assert meters["load"] == ("1,716 W", 78, "pass")
    assert meters["wall"] == ("1,871 W", 51, "pass")
    tab.edit("options", line=f"{MEMORY}.1", count=4)
    assert tab.get().context["meters"][0].tone == "error"


def test_every_check_shows_its_working_and_links_to_its_rule(tab):
    response = tab.get()
    findings = response.context["report"].findings
    linked = set(re.findall(r'href="/rules/([\w-]+)/"', response.content.decode()))
    assert linked == {finding.rule for finding in findings} | {"not-checked"}
    assert all(" ".join(finding.message.split()) in text_of(response) for finding in findings)


def test_a_name_stays_text(tab):
    tab.edit("rename", name="<script>x</script>")
    for path in ("/", "/builds/", tab.url, tab.url + "delete/"):
        page = tab.client.get(path).content.decode()
        assert "&lt;script&gt;x" in page
        assert "<script>x" not in page


def test_two_builds_compare_with_their_differences_marked(tab):
    other = Tab.opening(tab.client, example="workstation-384")
    other.edit("options", line=f"{MEMORY}.1", count=6)
    response = tab.client.get("/builds/compare/", {"build": [tab.key, other.key]})
    lines = {line.title: line for line in response.context["lines"]}
    assert lines["RAM"].cells == [["512 GB"], ["384 GB"]]
    assert (lines["Memory"].differs, lines["GPUs"].differs) == (True, False)
    kit = response.context["sides"][0][1].build.items[4].part
    assert response.context["difference"] == -2 * kit.price


def test_comparing_needs_two_builds_that_one_may_read(tab):
    one = tab.client.get("/builds/compare/", {"build": tab.key}, follow=True)
    assert "exactly two" in text_of(one)
    theirs = Tab.opening().key
    assert tab.client.get("/builds/compare/", {"build": [tab.key, theirs]}).status_code == 404


def test_lengths_can_be_read_in_inches(tab):
    assert "266.7 mm" in text_of(tab.get())
    page = text_of(tab.client.post(tab.url + "units/", {"inches": ""}, follow=True))
    assert "10.5 in" in page
    assert "266.7 mm" not in page
    assert "266.7 mm" in text_of(tab.client.post(tab.url + "units/", follow=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("304.8 mm long", "12\xa0in long"),
        ("a 1,016 mm riser", "a 40\xa0in riser"),
        ("304,8 mm", "12\xa0in"),
        ("a 360 mm radiator", "a 360 mm radiator"),
        ("SO-DIMM, 5 mmol", "SO-DIMM, 5 mmol"),
    ],
)
def test_inches(text, expected):
    assert lengths(text, RequestFactory(headers={"Cookie": "inches=1"}).get("/")) == expected


def test_empty_builds_get_names_that_tell_them_apart(client, db):
    names = [Tab.opening(client).saved.name for _ in range(3)]
    assert names == ["New build", "New build (2)", "New build (3)"]
    assert Tab.opening().saved.name == "New build"


def test_examples_and_copies_get_names_that_tell_them_apart(tab):
    again = Tab.opening(tab.client, example="workstation-384")
    assert again.document["name"] == "384 GB workstation (2)"
    for _ in range(2):
        tab.client.post(tab.url + "copy/")
    assert SavedBuild.objects.latest("pk").name == "Copy of 384 GB workstation (2)"


def test_copies_of_the_longest_name_differ_and_stay_within_the_limit(client, db):
    tab = Tab.opening(client, document=f"{{name: {'x' * 200}, parts: []}}")
    for _ in range(3):
        client.post(tab.url + "copy/")
    names = {saved.document["name"] for saved in SavedBuild.objects.all()}
    assert (len(names), max(map(len, names))) == (4, 200)


def test_the_parts_list_reads_in_inches_too(tab):
    tab.client.cookies["inches"] = "1"
    page = text_of(tab.client.get(tab.url + "parts-list/"))
    assert re.search(r"\d in to spare", page)
    assert "10.5 in" in page
    assert "266.7 mm" not in page


def test_the_wall_meter_gives_watts_and_amps(starter):
    # 601 W is 60% of a 1,000 W Gold supply, where it is 89.4% efficient at 115 V.
    page = text_of(Tab.opening(example="two-card-desktop").get())
    assert "At the wall 673 W 5.6 A of 15 A at 120 V" in page


def test_a_workload_takes_a_context_with_its_thousands_grouped(tab):
    tab.edit("workload", task="inference", model="qwen3-32b", context="32,000")
    assert tab.document["workload"]["context"] == 32_000


@pytest.mark.parametrize(
    ("facts", "limits"),
    [
        pytest.param("tdp_w: 300, min_power_limit_w: 210", [270, 240, 210], id="to-its-floor"),
        pytest.param("tdp_w: 300, chip_maker: nvidia", [270], id="floor-not-on-file"),
        pytest.param("tdp_w: 300, chip_maker: amd", [], id="may-take-no-limit"),
    ],
)
def test_only_limits_that_the_card_is_sure_to_take_are_suggested(client, db, facts, limits):
    line = f"{{part: described/gpu, override: {{name: Card, {facts}}}}}"
    tab = Tab.opening(client, document=f"parts: [{line}]")
    page = text_of(tab.get("edit/options/", line="described/gpu.1"))
    assert [int(watts) for watts in re.findall(r"(\d+) W \d+% \d+%", page)] == limits


def test_the_move_menu_says_what_is_in_each_slot(tab):
    """Four two-slot cards fill the odd slots of seven."""
    menu = text_of(tab.get()).split("Place automatically")[1]
    assert re.split(r" ?PCIEX16\(G5\)_\d ?", menu)[1:7] == [
        "current",
        "",
        "holds GPU 2",
        "covered by GPU 2",
        "holds GPU 3",
        "covered by GPU 3",
    ]
    options = text_of(tab.get("edit/options/", line=f"{CARD}.1"))
    assert "PCIEX16(G5)_4 (covered by GPU 2)" in options
