"""Brings the database up to date before a command uses it."""

import sys

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.utils.translation import gettext as _

from catalog.reference.starter import load_starter_reference
from catalog.services.starter import load_starter_parts
from planner.ops.backup.write import write_automatic_backup
from planner.ops.first_start import drop_tables_if_empty
from planner.ops.locks import SiteLock, exclusive
from planner.ops.migration_state import applied_migrations, known_migrations


def prepare_site() -> None:
    # Processes that start together take turns.
    with exclusive(SiteLock.PREPARE, wait_seconds=3600):
        refuse_newer_database()
        if known_migrations() - applied_migrations():
            _migrate()
        load_starter_data()


def refuse_newer_database() -> None:
    if applied_migrations() - known_migrations():
        raise ValidationError(
            _("A newer Rigplan has used this database. Upgrade, or start from a backup.")
        )


def _migrate() -> None:
    drop_tables_if_empty()
    if applied_migrations() and connection.vendor == "sqlite":
        path = write_automatic_backup("before-upgrade")
        print(_("Upgrading the database; its backup is %s") % path, file=sys.stderr)
    call_command("migrate", verbosity=0)


def load_starter_data() -> None:
    load_starter_parts()
    load_starter_reference()
