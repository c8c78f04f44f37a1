from datetime import timedelta

import pytest

from planner.builds import services
from planner.builds.models import PartUse, SavedBuild, ShopPolicy
from planner.builds.policy import current_policy
from planner.engine.build import Policy
from planner.engine.power.values import MAX_SUPPLY_LOAD
from planner.engine.rules.registry import thresholds
from tests.clock import NOW

pytestmark = pytest.mark.django_db


def named(name, *lines):
    return {"name": name, "parts": list(lines)}


def save(build, document):
    services.update_build(build=build, document=document, version=build.version, label="edit")


def test_a_writer_that_read_an_old_row_is_refused():
    build = services.create_build(document=named("a"))
    other_process = SavedBuild.objects.get()
    save(build, named("b"))
    with pytest.raises(services.StaleBuild):
        save(other_process, named("c"))
    assert SavedBuild.objects.get().name == "b"


def test_an_edit_after_undo_drops_the_redo_steps():
    build = services.create_build(document=named("a"))
    for name in "bc":
        save(build, named(name))
    services.undo_or_redo(build=build, steps=-1)
    services.undo_or_redo(build=build, steps=-1)
    assert (build.name, services.undo_and_redo(build)) == ("a", (None, "edit"))
    save(build, named("d"))
    services.undo_or_redo(build=build, steps=1)
    assert (build.name, services.undo_and_redo(build)) == ("d", ("edit", None))


def test_history_is_bounded(monkeypatch):
    monkeypatch.setattr(services, "UNDO_STEPS", 3)
    build = services.create_build(document=named("0"))
    for number in range(1, 7):
        save(build, named(str(number)))
    for _ in range(10):
        services.undo_or_redo(build=build, steps=-1)
    assert build.name == "3"


def test_the_table_of_parts_in_use_follows_edits_and_undo():
    build = services.create_build(document=named("a", {"part": "card", "riser": "riser"}))
    save(build, named("a", {"part": "card"}, {"part": "board"}))
    assert set(PartUse.objects.values_list("slug", flat=True)) == {"card", "board"}
    services.undo_or_redo(build=build, steps=-1)
    assert set(PartUse.objects.values_list("slug", flat=True)) == {"card", "riser"}


def test_only_abandoned_builds_of_visitors_expire(sales):
    def made(name, age, **owner):
        build = services.create_build(document=named(name, {"part": "card"}), **owner)
        SavedBuild.objects.filter(pk=build.pk).update(updated_at=NOW - age)
        return build

    old = timedelta(days=30, seconds=1)
    made("abandoned", old, visitor="v")
    made("recent", timedelta(days=30), visitor="v")
    made("owned", old, owner=sales)
    services.share(made("shared", old, visitor="v"))
    SavedBuild.objects.filter(name="shared").update(shared_until=NOW + timedelta(seconds=1))
    services.keep(made("quoted", old, visitor="v"))
    assert services.expire_builds(now=NOW) == 1
    assert {build.name for build in SavedBuild.objects.all()} == {
        "recent",
        "owned",
        "shared",
        "quoted",
    }


def test_an_administrator_changes_the_policy(client, administrator, editor):
    url = "/admin/builds/shoppolicy/1/change/"
    values = {**{each.name: each.default for each in thresholds()}, "max_supply_load_percent": 70}
    client.force_login(editor)
    assert client.post(url, values).status_code == 403
    client.force_login(administrator)
    assert client.get("/admin/builds/shoppolicy/", follow=True).status_code == 200
    assert not ShopPolicy.objects.exists()
    assert client.post(url, {**values, "max_supply_load_percent": 101}).status_code == 200
    assert current_policy() == Policy()
    assert client.post(url, values).status_code == 302
    assert current_policy() == Policy.of({MAX_SUPPLY_LOAD: 70})
