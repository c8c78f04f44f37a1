"""Which migrations a database has had, and the tables that they add up to."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

Migration = tuple[str, str]


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def tables_after(migrations: Collection[Migration]) -> list[type[Model]]:
    """A model for each table as those migrations left it, whatever today's models say."""
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]
