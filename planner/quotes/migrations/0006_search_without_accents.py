from typing import Any

from django.db import migrations

from planner.common.text import search_text


def drop_accents(apps: Any, schema_editor: Any) -> None:
    for model in ("Customer", "Quote"):
        rows = apps.get_model("quotes", model).objects
        changed = [row for row in rows.only("search") if search_text(row.search) != row.search]
        for row in changed:
            row.search = search_text(row.search)
        rows.bulk_update(changed, ["search"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("quotes", "0005_conversions")]

    operations = [migrations.RunPython(drop_accents, migrations.RunPython.noop)]
