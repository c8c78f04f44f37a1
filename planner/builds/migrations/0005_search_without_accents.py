from typing import Any

from django.db import migrations, models

from planner.common.text import search_text

NAME_LENGTH = 200


def fill_search(apps: Any, schema_editor: Any) -> None:
    builds = apps.get_model("builds", "SavedBuild").objects
    rows = list(builds.exclude(name="").only("name"))
    for row in rows:
        row.search = search_text(row.name)[:NAME_LENGTH]
    builds.bulk_update(rows, ["search"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("builds", "0004_builds_for_sales")]

    operations = [
        migrations.RemoveIndex(model_name="savedbuild", name="build_by_owner"),
        migrations.AddField(
            model_name="savedbuild",
            name="search",
            field=models.CharField(blank=True, editable=False, max_length=NAME_LENGTH),
        ),
        migrations.AddIndex(
            model_name="savedbuild",
            index=models.Index(fields=["owner", "-updated_at", "search"], name="build_by_owner"),
        ),
        migrations.RunPython(fill_search, migrations.RunPython.noop),
    ]
