from functools import cache

from django.db.migrations.loader import MigrationLoader


@cache
def old_models():
    """The models under the names by which the early migrations know them."""
    loader = MigrationLoader(None)
    return loader.project_state(
        [*loader.graph.leaf_nodes("catalog"), ("imports", "0003_ledger")]
    ).apps
