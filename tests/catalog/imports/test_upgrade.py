"""Records that 0.1.0 stored, which lack the columns added since."""

from importlib import import_module

from catalog.imports.models import ImportJob, PreviewRow
from catalog.models import Change
from catalog.records.loading import records
from catalog.services import editing, history
from tests.catalog.factories import MotherboardFactory, a_record
from tests.catalog.imports.old_models import old_models

migration = import_module("catalog.imports.migrations.0002_new_columns_in_stored_records")


def test_an_old_edit_of_slots_can_still_be_reverted(db):
    [board] = records([MotherboardFactory().slug])
    editing.save_record(record=board | {"slots": board["slots"][:1]})
    change = Change.objects.first()
    for slot in change.before["slots"] + change.after["slots"]:
        del slot["cabled"]
    change.save()
    migration.add_columns(old_models(), None)
    history.revert(change=Change.objects.first())
    assert records([board["slug"]]) == [board]


def test_an_old_preview_can_still_be_applied(db):
    card = a_record("gpu")
    old = {key: value for key, value in card.items() if key not in ("generic", "model")}
    job = ImportJob.objects.create(kind="parts", state="ready")
    PreviewRow.objects.create(job=job, line=1, status="new", data={"kind": "gpu", "record": old})
    migration.add_columns(old_models(), None)
    editing.publish(records=[PreviewRow.objects.get().data["record"]])
    assert records([card["slug"]]) == [card]
