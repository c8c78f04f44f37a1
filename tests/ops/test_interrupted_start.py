"""A process that is killed while it migrates leaves a site that starts."""

import signal
import subprocess
import sys

import pytest
from django.db import connection

from planner.ops.first_start import drop_tables_if_empty
from planner.quotes.models import Customer

# Dies once an app's first migration has made its tables, just before it is recorded. For
# "accounts" and "sessions", which make indexes, Django has committed the tables by then.
KILLED = """
import os, signal, django
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db.migrations.recorder import MigrationRecorder
from planner.cli.main import main
record = MigrationRecorder.record_applied
def record_or_die(recorder, app, name):
    if app == {app!r}:
        os.kill(os.getpid(), signal.SIGKILL)
    record(recorder, app, name)
MigrationRecorder.record_applied = record_or_die
os.environ["DJANGO_SETTINGS_MODULE"] = "planner.config.settings"
django.setup()
{start}
"""
AS_THIS_RELEASE = "main(['tidy'])"
AS_RELEASE_0_1_0 = "call_command(migrate.Command())"
NAMES = "from planner.quotes.models import Customer; print(*Customer.objects.all())"


def kill(site, app, start):
    command = [sys.executable, "-c", KILLED.format(app=app, start=start)]
    result = subprocess.run(command, env=site.env, cwd=site.cwd, capture_output=True, text=True)
    assert result.returncode == -signal.SIGKILL, result.stderr


def test_a_first_start_that_left_unrecorded_tables_and_then_a_killed_upgrade(new_site):
    kill(new_site, "accounts", AS_RELEASE_0_1_0)
    kill(new_site, "builds", AS_THIS_RELEASE)
    new_site.python(f"{NAMES}; Customer.objects.create(name='Example Lab')")

    new_site.run("manage", "migrate", "sessions", "zero")
    kill(new_site, "sessions", AS_THIS_RELEASE)
    assert new_site.python(NAMES) == "Example Lab"


@pytest.mark.django_db(transaction=True)
def test_one_row_of_data_keeps_every_table():
    Customer.objects.create(name="Example Lab")
    tables = connection.introspection.table_names()
    drop_tables_if_empty()
    assert connection.introspection.table_names() == tables
    assert Customer.objects.count() == 1
