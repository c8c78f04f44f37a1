"""Rewrites an older backup in today's format. `restore` runs this against an empty database."""

import sys
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from planner.ops.startup import set_up_django


def upgrade(old: Path, new: Path) -> None:
    # These import models, which needs Django to be set up.
    from planner.ops.backup.restore import load_backup, migrations_in
    from planner.ops.backup.write import write_backup

    executor = MigrationExecutor(connection)
    wanted = migrations_in(old)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, False) for step, _ in everything if (step.app_label, step.name) in wanted]
    executor.migrate([], plan=plan)
    load_backup(old)
    call_command("migrate", verbosity=0)
    write_backup(new)


if __name__ == "__main__":
    set_up_django()
    upgrade(*map(Path, sys.argv[1:]))
