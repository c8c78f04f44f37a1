from django.db import migrations, models

NEW_NAMES = {
    "Job": "ImportJob",
    "Row": "PreviewRow",
    "Block": "StoredChunk",
    "LedgerEntry": "ImportLogEntry",
}


class Migration(migrations.Migration):
    dependencies = [("imports", "0004_ledger_of_earlier_loads")]

    # The tables keep their names, so the database is not touched.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                *(migrations.AlterModelTable(old, f"imports_{old.lower()}") for old in NEW_NAMES),
                *(migrations.RenameModel(old, new) for old, new in NEW_NAMES.items()),
                migrations.AlterField(
                    model_name="storedchunk",
                    name="job",
                    field=models.ForeignKey(
                        on_delete=models.CASCADE, related_name="chunks", to="imports.importjob"
                    ),
                ),
            ]
        )
    ]
