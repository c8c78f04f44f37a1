"""`rigplan restore` in one process, while a server in another is asked to write."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from zipfile import ZipFile

import pytest
from django.db import DatabaseError, connection, connections

from planner.ops import write_gate
from planner.ops.backup import restore
from planner.quotes.models import Customer
from tests.http_browser import HTMX, Browser

# Stops after the safety backup and before the rows are replaced, until a line is typed.
PAUSED_RESTORE = """
from planner.cli.main import main
from planner.ops.backup import restore
load = restore.load_backup
def paused(path):
    print("paused", flush=True)
    input()
    load(path)
restore.load_backup = paused
raise SystemExit(main(["restore", {path!r}]))
"""
LINES = [{"description": "Assembly", "unit_price": "450.00"}]
QUOTE = {"customer": {"name": "Lab"}, "tax": "21", "options": [{"name": "A", "lines": LINES}]}


def call(site, path, body=None, expect=200):
    answer = Browser(site.url).post_json(path, body or {}, expect=expect, headers=site.token)
    return json.loads(answer.text)


def draft(site):
    return call(site, "/api/v1/quotes", QUOTE, 201)["id"]


def test_a_write_is_kept_or_refused_and_no_number_comes_twice(served, tmp_path):
    served.run("backup", tmp_path / "site.zip")
    first, waiting = draft(served), draft(served)
    number = call(served, f"/api/v1/quotes/{first}/issue")["number"]

    code = PAUSED_RESTORE.format(path=str(tmp_path / "site.zip"))
    with served.start("manage", "shell", "-v0", "-c", code, stdin=subprocess.PIPE) as restoring:
        assert restoring.stdout.readline() == "paused\n"
        refusal = call(served, f"/api/v1/quotes/{waiting}/issue", expect=503)
        assert "being restored" in refusal["errors"][0]
        assert "nothing was saved" in Browser(served.url).post("/builds/new/", expect=503).text
        toast = Browser(served.url).post("/builds/new/", expect=503, headers=HTMX)
        assert toast.text == refusal["errors"][0]
        assert "being restored" in served.run("demo", status=2)
        Browser(served.url).get("/catalog/")
        out, error = restoring.communicate("\n")
    assert restoring.returncode == 0, error

    with ZipFile(out.split()[-1]) as safety_backup:
        assert number.encode() in safety_backup.read("quotes_quote.jsonl")
    later = draft(served)
    assert later > waiting
    later_number = call(served, f"/api/v1/quotes/{later}/issue")["number"]
    assert later_number > number


@pytest.fixture
def backup(transactional_db, rigplan, starter, tmp_path):
    assert rigplan("backup", tmp_path / "site.zip")[0] == 0
    return tmp_path / "site.zip"


def test_a_restore_waits_for_a_write_that_has_begun_and_backs_it_up(backup, monkeypatch):
    begun, restore_waits = Event(), Event()
    exclusive = write_gate.exclusive

    def announced(lock, **options):
        if lock is write_gate.SiteLock.WRITE:
            restore_waits.set()
        return exclusive(lock, **options)

    def slow_request():
        with closing(connections["default"]), write_gate.writing():
            begun.set()
            assert restore_waits.wait(60)
            Customer.objects.create(name="Just in time")

    monkeypatch.setattr(write_gate, "exclusive", announced)
    with ThreadPoolExecutor() as pool:
        request = pool.submit(slow_request)
        assert begun.wait(60)
        safety_backup = restore.restore_backup(backup)
        request.result()
    assert not Customer.objects.exists()
    with ZipFile(safety_backup) as archive:
        assert b"Just in time" in archive.read("quotes_customer.jsonl")


def test_a_restore_gives_up_on_a_write_that_does_not_end(rigplan, backup, monkeypatch):
    begun, refused = Event(), Event()

    def endless_command():
        with closing(connections["default"]), write_gate.writing():
            begun.set()
            refused.wait(60)

    monkeypatch.setattr(write_gate, "WAIT_SECONDS", 0.01)
    Customer.objects.create(name="Stays")
    with ThreadPoolExecutor() as pool:
        pool.submit(endless_command)
        assert begun.wait(60)
        status, _, error = rigplan("restore", backup)
        refused.set()
    assert (status, Customer.objects.count()) == (2, 1)
    assert "Nothing was restored" in error


def test_nothing_can_be_written_between_the_safety_backup_and_the_replacing(backup, monkeypatch):
    load = restore.load_backup
    impatient = {"sqlite": "PRAGMA busy_timeout=1", "postgresql": "SET lock_timeout=1"}

    def write_then_load(path):
        with closing(connection.copy()) as other, other.cursor() as cursor:
            cursor.execute(impatient[other.vendor])
            with pytest.raises(DatabaseError, match="lock"):
                cursor.execute("DELETE FROM quotes_customer")
        load(path)

    Customer.objects.create(name="Replaced")
    monkeypatch.setattr(restore, "load_backup", write_then_load)
    restore.restore_backup(backup)
    assert not Customer.objects.exists()
