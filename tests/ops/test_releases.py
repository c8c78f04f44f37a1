"""What a released version stored opens whole in this one."""

import json
import sqlite3
from ast import literal_eval
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.ops.releases.keep import FOLDER, SUMMARY
from tests.real_site import RealSite, fetch

RELEASES = ["0.1.0"]


@pytest.fixture(params=RELEASES)
def kept(request, tmp_path):
    with ZipFile(FOLDER / f"{request.param}.zip") as archive:
        archive.extractall(tmp_path / "kept")
    return tmp_path / "kept"


def assert_whole(site, kept):
    found = json.loads(site.python(SUMMARY))
    assert found == json.loads((kept / "summary.json").read_text())
    assert set(found["pages"].values()) == {200}


def test_an_older_database_is_backed_up_then_upgraded(kept, new_site):
    # Undoing a migration of Django's own makes the database older even than its release.
    old = RealSite(kept)
    old.run("manage", "migrate", "sessions", "zero")
    assert_whole(old, kept)
    with closing(sqlite3.connect(kept / "rigplan.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM django_session").fetchone() == (1,)

    [backup] = (kept / "backups").glob("*-before-upgrade.zip")
    assert "django_session.jsonl" not in ZipFile(backup).namelist()
    new_site.run("restore", backup)
    assert_whole(new_site, kept)


def test_a_backup_from_sqlite_restores_into_a_site_that_is_serving(kept, new_site):
    with new_site.serving() as url:
        assert "Edited on this site." not in fetch(f"{url}/catalog/parts/nvidia-l40s/")
        new_site.run("restore", kept / "backup.zip")
        assert "Edited on this site." in fetch(f"{url}/catalog/parts/nvidia-l40s/")
        assert_whole(new_site, kept)


def test_changed_thresholds_are_kept(kept):
    stored = {
        "min_link_lanes": 4,
        "min_link_gen": 4,
        "max_supply_load_percent": 70,
        "transient_factor": 1.75,
        "min_efficiency": "platinum",
        "max_circuit_load_percent": 90,
        "ram_per_vram": 1.5,
        "min_vram_complex_gb": 32,
        "min_vram_simple_gb": 8,
        "watts_per_fan": 250,
        "min_cpu_cores": 12,
    }
    columns, values = ", ".join(stored), ", ".join("?" * len(stored))
    with closing(sqlite3.connect(kept / "rigplan.sqlite3")) as database, database:
        insert = f"INSERT OR REPLACE INTO builds_shoppolicy (id, {columns}) VALUES (1, {values})"
        database.execute(insert, list(stored.values()))
    site = RealSite(kept)
    site.run("manage", "migrate")
    show = "from planner.builds.policy import current_policy as p; print(dict(p().changed))"
    assert literal_eval(site.python(show)) == stored
