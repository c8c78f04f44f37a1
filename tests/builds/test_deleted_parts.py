"""A part is deleted at the moment when a build takes it. One of the two is refused."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction

from catalog.models import Part
from catalog.services import editing as catalog
from planner.builds import services
from planner.builds.models import SavedBuild
from tests.catalog.factories import GpuFactory


def test_a_part_that_is_deleted_after_it_was_looked_up_is_refused(tab, monkeypatch):
    slug, update_build = GpuFactory().slug, services.update_build

    def after_the_deletion(**arguments):
        catalog.delete_part(slug=slug)
        return update_build(**arguments)

    monkeypatch.setattr(services, "update_build", after_the_deletion)
    assert "has been deleted from the catalog" in tab.edit("pick", part=slug)
    assert tab.lines(slug) == []


def test_a_new_build_cannot_hold_a_part_that_has_just_been_deleted(db):
    slug = GpuFactory().slug
    catalog.delete_part(slug=slug)
    with pytest.raises(ValidationError, match="has been deleted"):
        services.create_build(document={"parts": [{"part": slug}]})
    assert not SavedBuild.objects.exists()


def test_a_deletion_waits_for_a_build_that_is_being_saved(transactional_db):
    slug, finished = GpuFactory().slug, threading.Event()

    def delete():
        try:
            catalog.delete_part(slug=slug)
        finally:
            finished.set()
            connection.close()

    def is_waiting():
        if connection.vendor == "sqlite":
            return True  # It lets in one writer at a time.
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            services.create_build(document={"parts": [{"part": slug}]})
            deletion = pool.submit(delete)
            while not (finished.is_set() or is_waiting()):
                pass
        with pytest.raises(ValidationError, match="is in use"):
            deletion.result()
    assert Part.objects.filter(slug=slug).exists()
