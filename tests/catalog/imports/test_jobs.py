"""Jobs, their workers and their pages."""

import json
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from catalog.imports import jobs, worker
from catalog.imports.job_run import JobRun, JobTakenOver
from catalog.imports.models import ImportJob, MakerAlias, StoredChunk, Supplier
from catalog.services import editing
from catalog.services.batch_write import BatchWrite
from catalog.services.currency import change_currency
from tests.catalog.factories import GpuFactory, set_price
from tests.catalog.imports.files import costs, price_of
from tests.clock import TODAY


def test_the_first_load_asks_for_a_rule_and_applying_saves_it(parts, site):
    parts("A1")
    site.upload("mpn,price\nA1,90.00\n")
    assert "First say how" in site.apply()
    assert "less than 100%" in site.post("settings", section="rule", rule="margin", percent="100")
    site.post("settings", section="rule", rule="margin", percent="12,5", hold_percent=40)
    assert not Supplier.objects.exists()
    site.apply()
    assert (price_of("a1"), Supplier.objects.get().percent) == ("102.86", Decimal("12.5"))


def test_questions_are_answered_on_the_page(parts, site, supplier):
    parts("A1")
    assert "which column holds the cost" in site.upload("Artikel;Netto €\nA1;1,899\n")
    answer = {"section": "layout", "column-mpn": "*", "column-cost": "Netto €"}
    assert "point or a comma" in site.post("settings", **answer)
    assert "needs an exchange rate" in site.post("settings", **answer, decimal_mark=".")
    assert "$2,088.90" in site.post("settings", section="rate", currency="eur", rate="1,1")


def test_releasing_one_duplicate_holds_the_other_and_survives_reading_again(parts, site, supplier):
    parts("A1", "B2")
    assert "0 changed, 3 held" in site.upload("mpn,price\nA1,90.00\nA1,95.00\nB2,\n")
    site.post("decide", release=2)
    site.post("decide", release=3)
    assert "Line 4 has no cost to take" in site.post("decide", release=4)
    assert "1 changed, 2 held" in site.post("again")
    site.apply()
    assert costs() == {"a1": "95.00"}
    assert "moved on" in site.post("decide", hold=3)


def test_a_link_is_suggested_made_once_and_teaches_the_makers_other_name(db, site, supplier):
    GpuFactory(slug="a6000", maker="NVIDIA", name="RTX A6000", mpn="VCNRTXA6000-PB")
    GpuFactory(slug="a5000", maker="NVIDIA", name="RTX A5000", mpn="VCNRTXA5000-PB")
    GpuFactory(slug="t4", maker="NVIDIA", name="Tesla T4 16GB")
    text = (
        "maker,mpn,description,price\nPNY,VCNRTXA6000-PB,Card,100\nPNY,VCNRTXA5000-PB,Card,100\n"
        "PNY,TCST4M,NVIDIA TESLA T4 16GB passive,100\nPNY,TCSA2,NVIDIA Tesla A2 8GB,100\n"
    )
    assert "4 not ours" in site.upload(text)
    likely = {slug: [row[0] for row in rows] for slug, rows in site.job.found["likely"]}
    assert likely == {"a6000": [2], "a5000": [3], "t4": [4]}
    found = site.page("?show=unmatched&q=t4+passive")
    assert ("part-4" in found, "part-5" in found) == (True, False)
    assert "no part with the id" in site.post("link", **{"part-4": "t5"})
    assert "3 changed, 1 not ours" in site.post("link", pair="2 a6000", **{"part-4": "t4"})
    site.apply()
    assert list(MakerAlias.objects.values_list("alias", "maker")) == [("PNY", "NVIDIA")]
    assert "3 unchanged, 1 not ours" in site.upload(text)


def test_an_edit_after_the_preview_is_not_overwritten(parts, site, supplier):
    parts("A1", "B2", "C3")
    site.upload("mpn,price\nA1,100.00\nB2,100.00\nC3,100.00\n")
    set_price("a1", 150)
    editing.delete_part(slug="c3")
    assert "1 changed, 2 held" in site.apply()
    assert (price_of("a1"), price_of("b2"), costs()) == ("150.00", "110.00", {"b2": "100.00"})


def test_a_part_edited_after_the_preview_of_a_part_file_is_held(parts, site):
    parts("A1", "B2")
    assert "300\xa0W →" in site.upload("slug,tdp\na1,350 W\nb2,350 W\n", kind="parts")
    set_price("a1", 150)
    assert "1 changed, 1 held" in site.apply()


def test_only_the_preview_that_was_seen_is_applied_and_only_once(parts, site, supplier):
    parts("A1")
    site.upload("mpn,price\nA1,90.00\n")
    seen = site.job.claim
    site.post("again")
    assert "read again meanwhile" in site.post("apply", reading=seen)
    assert costs() == {}
    site.apply()
    assert "moved on" in site.apply()


def test_a_preview_in_the_old_currency_is_not_applied(parts, site, supplier):
    parts("A1")
    site.upload("mpn,price\nA1,90.00\n")
    change_currency(old="USD", new="EUR", rate=Decimal("0.9"))
    assert "currency has changed" in site.apply()
    assert costs() == {}


def test_a_fault_while_publishing_changes_nothing(parts, site, supplier, monkeypatch):
    parts("A1")
    site.upload("mpn,price\nA1,90.00\n")
    monkeypatch.setattr(BatchWrite, "commit", lambda self: 1 / 0)
    assert "Nothing has been changed" in site.apply()
    assert (site.job.state, costs(), Supplier.objects.get().usual_rows) == ("failed", {}, 0)


def test_one_worker_gets_a_job_and_a_dead_ones_rows_never_show(parts, site, supplier, client):
    parts("A1")
    job = site.upload("mpn,price\nA1,90.00\n", work=False)
    first = JobRun.take_next()
    assert (first.job, JobRun.take_next()) == (job, None)
    with worker.upload_of(first.job) as path:
        worker.stage_prices(first, path, TODAY)
    assert job.rows.count() == 1
    assert "Reading the file" in site.page()

    ImportJob.objects.update(heard_at=F("heard_at") - timedelta(minutes=10))
    page = site.page()
    assert ("stopped before it was done" in page, "90.00" in page) == (True, False)
    assert client.get(reverse("imports:rejected", args=[job.pk])).status_code == 404
    assert "moved on" in site.post("apply", reading=first.job.claim)

    assert "1 changed" in site.post("again")
    with pytest.raises(JobTakenOver):
        first.stage(list(job.rows.all()))
    assert job.rows.count() == 1


def test_a_scheduled_loads_held_rows_can_be_released_later(parts, load, site, client):
    parts("A1")
    load("mpn,price\nA1,100.00\n", "--keep-prices", "--apply")
    batch = load("mpn,price\nA1,200.00\n", "--apply")["batch"]
    client.post(reverse("imports:again", args=[jobs.job_of_batch(batch).pk]))
    site.job = ImportJob.objects.first()
    site.page()
    site.post("decide", release=2)
    site.apply()
    assert costs() == {"a1": "200.00"}


def test_old_files_are_forgotten_and_their_loads_can_still_be_undone(parts, load, site, rigplan):
    parts("A1")
    batch = load("mpn,price\nA1,100.00\nZ,1.00\n", "--apply")["batch"]
    site.upload("mpn,price\nA1,90.00\n")
    jobs.forget_old_files(now=timezone.now() + timedelta(days=13))
    assert ImportJob.objects.count() == 2
    jobs.forget_old_files(now=timezone.now() + timedelta(days=15))
    assert (ImportJob.objects.count(), StoredChunk.objects.count()) == (1, 0)
    assert rigplan("undo-import", batch)[0] == 0
    assert costs() == {}


def test_a_files_text_stays_text(parts, site, supplier):
    parts("A1")
    site.upload("mpn,description,price\nA1,x,<b>call</b>\n<i>,<script>,1\n")
    pages = site.page() + site.page("?show=unmatched")
    assert "&lt;script&gt;" in pages
    assert "<b>call" not in pages


def test_only_editors_reach_the_pages(parts, site, supplier, client, sales):
    parts("A1")
    site.upload("mpn,price\nA1,90.00\n")
    urls = [reverse(f"imports:{name}") for name in ("index", "export")]
    urls += [reverse(f"imports:{name}", args=[site.job.pk]) for name in ("job", "rejected")]
    urls += [
        reverse(f"admin:imports_{model}_changelist")
        for model in ("supplier", "offer", "link", "makeralias")
    ]
    urls.append(reverse("admin:imports_supplier_change", args=[supplier.pk]))
    assert {client.get(url).status_code for url in urls} == {200}
    client.force_login(sales)
    assert {client.get(url).status_code for url in urls[:4]} <= {302, 403}
    client.post(reverse("imports:apply", args=[site.job.pk]), {"reading": site.job.claim})
    assert ImportJob.objects.get().state == "ready"


def test_a_suppliers_costs_are_found_by_their_part(parts, load, site, client):
    parts("A1", "B2")
    load("mpn,price\nA1,90.00\nB2,80.00\n", "--keep-prices", "--apply")
    found = client.get(reverse("admin:imports_offer_changelist"), {"q": "a1"}).context["cl"]
    assert [offer.part.mpn for offer in found.result_list] == ["A1"]
    assert client.get(reverse("admin:imports_link_changelist"), {"q": "a1"}).status_code == 200


# Stops inside the publishing transaction, with the offers and the new prices both written.
STALLED_IMPORT = """
import threading
from catalog.services.batch_write import BatchWrite
from planner.cli.main import main
commit = BatchWrite.commit
def stall(self):
    if not self.batch.startswith("import-"):
        return commit(self)
    print("written", len(commit(self).changed), flush=True)
    threading.Event().wait()
BatchWrite.commit = stall
main(["import-prices", {file!r}, "--supplier", "S", "--markup", "10", "--apply"])
"""
SNAPSHOT = """
import json
from catalog.imports.models import ImportJob, Offer, Supplier
from catalog.models import Change, Part
print(json.dumps({
    "price": str(Part.objects.get(mpn="900-1G136-2530-000").price),
    "written": [Offer.objects.count(), Supplier.objects.count(),
                Change.objects.filter(batch__startswith="import-").count()],
    "jobs": [[job.has_rows, job.rows.count()] for job in ImportJob.objects.all()],
}))
"""


def test_a_process_killed_while_publishing_leaves_nothing_half_done(real_site, write):
    file = write("mpn,price\n900-1G136-2530-000,2222.22\n")
    script = STALLED_IMPORT.format(file=str(file))
    process = real_site.start("manage", "shell", "--no-imports", "-c", script)
    try:
        assert process.stdout.readline() == "written 1\n"
    finally:
        process.kill()
        process.communicate()
    after = json.loads(real_site.python(SNAPSHOT))
    assert after["price"] != "2444.44"
    assert (after["written"], after["jobs"]) == ([0, 0, 0], [[False, 1]])
