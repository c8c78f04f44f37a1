import socket
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder

from planner.builds.models import SavedBuild
from planner.builds.services import create_build, share
from planner.ops.housekeeping import tidy
from tests.clock import NOW
from tests.real_site import RealSite


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True)


def test_production_settings_pass_djangos_deployment_check(tmp_path):
    site = RealSite(tmp_path, RIGPLAN_URL="https://rigplan.example.com")
    assert "no issues" in site.run("manage", "check", "--deploy", "--fail-level", "WARNING")


def test_a_database_from_a_newer_version_is_left_alone(rigplan):
    MigrationRecorder.Migration.objects.create(app="quotes", name="9999_later")
    status, _, error = rigplan("tidy")
    assert status == 2
    assert "newer Rigplan" in error


def test_a_port_in_use_is_named(rigplan, starter):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, _, error = rigplan("serve", "--port", port)
    assert status == 2
    assert f"port {port}" in error


@pytest.mark.django_db
def test_housekeeping_removes_abandoned_builds_and_old_sessions():
    then = NOW - timedelta(days=31)
    create_build(document={"name": "Abandoned", "parts": []}, visitor="a")
    share(create_build(document={"name": "Shared", "parts": []}, visitor="a"))
    SavedBuild.objects.update(updated_at=then)
    Session.objects.create(session_key="old", expire_date=then)
    tidy(now=NOW)
    assert [build.name for build in SavedBuild.objects.all()] == ["Shared"]
    assert not Session.objects.exists()
