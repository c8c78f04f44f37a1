"""Moves the policy's columns into one JSON column, so that a new threshold needs no migration."""

from typing import Any

from django.db import migrations, models

COLUMNS = (
    "min_link_lanes",
    "min_link_gen",
    "max_supply_load_percent",
    "transient_factor",
    "min_efficiency",
    "max_circuit_load_percent",
    "ram_per_vram",
    "min_vram_complex_gb",
    "min_vram_simple_gb",
    "watts_per_fan",
    "min_cpu_cores",
)


def gather(apps: Any, schema_editor: Any) -> None:
    policies = apps.get_model("builds", "ShopPolicy").objects.using(schema_editor.connection.alias)
    if stored := policies.values(*COLUMNS).first():
        policies.update(thresholds=stored)


def spread(apps: Any, schema_editor: Any) -> None:
    policies = apps.get_model("builds", "ShopPolicy").objects.using(schema_editor.connection.alias)
    if stored := policies.values_list("thresholds", flat=True).first():
        policies.update(**{name: stored[name] for name in COLUMNS if name in stored})


class Migration(migrations.Migration):
    dependencies = [("builds", "0005_search_without_accents")]

    operations = [
        migrations.AddField(
            "shoppolicy", "thresholds", models.JSONField(default=dict, editable=False)
        ),
        migrations.RunPython(gather, spread),
        *(migrations.RemoveField("shoppolicy", name) for name in COLUMNS),
    ]
