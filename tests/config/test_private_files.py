import os
import stat
from zipfile import ZipFile

import pytest

from tests.ops.releases.keep import FOLDER
from tests.real_site import RealSite

# The WAL and its index exist only while the database is open.
MODES_WHILE_OPEN = """
from django.conf import settings
from planner.ops.backup.write import write_automatic_backup
from planner.ops.write_gate import writing
with writing():
    write_automatic_backup("backup")
for path in settings.DATA_DIR.rglob("*"):
    print(path.relative_to(settings.DATA_DIR), oct(path.stat().st_mode & 0o777))
"""


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(folder):
    modes = dict(line.split() for line in RealSite(folder).python(MODES_WHILE_OPEN).splitlines())
    assert {"rigplan.sqlite3", "rigplan.sqlite3-wal", "rigplan.sqlite3-shm"} <= modes.keys()
    return {name: mode for name, mode in modes.items() if not mode.endswith("00")}


def test_a_first_start_in_a_folder_that_exists_makes_only_private_files(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "notes.txt").touch(0o644)
    assert open_to_others(tmp_path) == {"notes.txt": "0o644"}
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755


def test_what_an_older_version_left_readable_is_closed_and_nothing_else(tmp_path):
    with ZipFile(FOLDER / "0.1.0.zip") as archive:
        archive.extract("rigplan.sqlite3", tmp_path)
    (tmp_path / "backups").mkdir(0o755)
    (tmp_path / "secret-key").write_text("k" * 64)
    ours = ("rigplan.sqlite3-wal", "rigplan.sqlite3-shm", "rigplan.sqlite3.lock")
    for name in (*ours, "backups/20260301-120000-000001-backup.zip", "backups/photos.zip"):
        (tmp_path / name).touch(0o644)
    assert open_to_others(tmp_path) == {"backups": "0o755", "backups/photos.zip": "0o644"}
