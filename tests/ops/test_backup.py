import json
import stat
from contextlib import closing
from datetime import date
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import connection

from planner.builds.examples import examples
from planner.builds.services import create_build
from planner.ops.backup.write import MANIFEST
from planner.quotes.from_file import issue_quote_file, read_quote
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Customer, Issue, Quote
from planner.quotes.services import document_of, revise_quote

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }


def issue():
    lines = [{"description": "Ω ünï 'x' \\", "unit_price": "0.10"}]
    file = {"customer": "Example Lab", "tax": "21", "options": [{"lines": lines}]}
    return issue_quote_file(priced=read_quote(file, today=date(2026, 3, 1)), user=None)


def rewritten(source, target, change):
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return target


@pytest.fixture
def backup(rigplan, starter, sales, tmp_path):
    create_build(document=examples()[0].document, owner=sales)
    issue()
    assert rigplan("backup", tmp_path / "site.zip")[0] == 0
    return tmp_path / "site.zip"


def test_a_restore_brings_back_every_row_and_numbers_go_on(rigplan, backup):
    before = everything()
    issue()
    Customer.objects.update(name="Changed")
    status, out, _ = rigplan("restore", backup)
    assert status == 0
    assert everything() == before | {"quotes.Counter": [{"year": 2026, "last": 2}]}
    assert bytes(Issue.objects.get().pdf).startswith(b"%PDF")
    assert issue().number == "Q-2026-0003"
    with ZipFile(out.split()[-1]) as replaced:
        assert b"Changed" in replaced.read("quotes_customer.jsonl")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


@pytest.mark.parametrize("draft_in_backup", [False, True])
def test_a_revision_that_a_restore_took_away_is_not_issued_again(rigplan, backup, draft_in_backup):
    today = date(2026, 3, 2)

    def revise():
        return revise_quote(quote=Quote.objects.get(revision=1), user=None, today=today)

    def issue_revision():
        quote = issue_quote(quote=revise(), user=None, today=today)
        return quote.revision, document_of(quote, today=today).revision

    if draft_in_backup:
        revise()
        assert rigplan("backup", backup, "--overwrite")[0] == 0
    assert issue_revision() == (2, 2)
    # The second restore finds no revision 2 on the site.
    for _restore in range(2):
        assert rigplan("restore", backup)[0] == 0
    assert issue_revision() == (3, 3)


def test_a_bad_backup_is_refused_and_changes_nothing(rigplan, backup, tmp_path):
    def from_the_future(name, content):
        if name != MANIFEST:
            return content
        manifest = json.loads(content)
        manifest["migrations"].append(["quotes", "9999_later"])
        return json.dumps(manifest)

    def without_customers(name, content):
        return b"" if name == "quotes_customer.jsonl" else content

    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:5000])
    causes = {
        tmp_path / "cut.zip": "cut short",
        tmp_path / "absent.zip": "No such file",
        rewritten(backup, tmp_path / "newer.zip", from_the_future): "newer Rigplan",
        rewritten(backup, tmp_path / "dangling.zip", without_customers): "damaged",
    }
    before = everything()
    for path, cause in causes.items():
        status, _, error = rigplan("restore", path)
        assert status == 2
        assert path.name in error
        assert cause in error
    assert everything() == before


def test_a_backup_replaces_no_file_unasked(rigplan, backup):
    content = backup.read_bytes()
    status, _, error = rigplan("backup", backup)
    assert (status, backup.read_bytes()) == (2, content)
    assert "--overwrite" in error


def test_a_backup_is_one_moment_and_holds_up_no_writer(rigplan, starter, tmp_path, monkeypatch):
    from planner.ops.backup import write

    other, lines_of = connection.copy(), write.lines_of

    def write_meanwhile(model):
        with other.cursor() as cursor:
            cursor.execute("DELETE FROM quotes_customer")
        return lines_of(model)

    Customer.objects.create(name="There at the start")
    monkeypatch.setattr(write, "lines_of", write_meanwhile)
    with closing(other):
        assert rigplan("backup", tmp_path / "site.zip")[0] == 0
    assert not Customer.objects.exists()
    with ZipFile(tmp_path / "site.zip") as archive:
        assert b"There at the start" in archive.read("quotes_customer.jsonl")
