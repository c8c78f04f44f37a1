"""What pages and the API answer when slow work is refused, cut short or no longer wanted."""

import json
import pickle
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest
from django.test import override_settings
from django.urls import reverse

from catalog.services import state
from planner import workers
from planner.builds import checking
from planner.builds.models import ShopPolicy
from planner.builds.page import summaries
from planner.quotes.models import QuoteRequest
from planner.quotes.services import create_quote, seller_today
from planner.workers import jobs
from planner.workers.errors import JobCancelled
from planner.workers.scheduling import WorkerQueue
from tests.builds.tab import HTMX, Tab, text_of
from tests.workers.conftest import visit
from tests.worst_builds import mixed

pytestmark = pytest.mark.usefixtures("starter")
FAULTY = mixed(2, 1, adapters=0)


def check_by_api(client, document=FAULTY, **meta):
    return client.post("/api/v1/check", document, content_type="application/json", **meta)


@pytest.fixture
def tab(starter):
    return Tab.opening(document=json.dumps(FAULTY))


@pytest.fixture
def sent(settings, monkeypatch):
    """The jobs that reach a worker, which here runs them in this process, by way of pickle."""
    calls = []

    class Recorder:
        def perform(self, job, instruction):
            calls.append(job.call)
            if instruction() is jobs.Instruction.STOP:
                raise JobCancelled
            with override_settings(WORKERS=0):
                return pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job.call))()))

    settings.WORKERS = 1
    monkeypatch.setattr(jobs, "_queue", lambda kind: WorkerQueue([Recorder()]))
    monkeypatch.setattr(jobs, "thread_time", lambda: 0)
    return calls


@contextmanager
def places_taken(address="127.0.0.1"):
    with ExitStack() as requests:
        for _request in range(4):
            earlier = requests.enter_context(visit(address))
            earlier.admit()
        earlier.note_slow_work()
        yield


def test_an_ordinary_edit_stays_in_the_server_and_every_search_leaves_it(tab, sent):
    tab.edit("rename", name="Small")
    assert sent == []
    assert "data-fix=" in tab.get("fixes/", version=tab.version).content.decode()
    assert "Make it valid" in text_of(tab.get("make-valid/"))
    assert check_by_api(tab.client).json()["verdict"] == "invalid"
    assert tab.client.get(reverse("advisor:index"), {"model": "llama-3.1-8b", "task": "qlora"})
    assert len(sent) == 4


@pytest.mark.parametrize(
    "path",
    ["", "pick/psu/", "edit/site/", "parts-list/", "facilities/", "download/csv/", "handover/"],
)
def test_the_pages_of_a_large_build_are_rendered_by_a_worker(tab, sent, monkeypatch, path):
    here = tab.client.get(tab.url + path)
    monkeypatch.setattr(checking, "_MANY_LINES", 3)
    there = tab.client.get(tab.url + path)
    assert (there.status_code, len(sent)) == (200, 1)
    assert text_of(there) == text_of(here)


def test_an_edit_of_a_large_build_is_made_by_a_worker(tab, sent, monkeypatch):
    monkeypatch.setattr(checking, "_MANY_LINES", 3)
    tab.edit("rename", name="Large")
    assert [job.args[0].__name__ for job in sent] == ["_attempt", "_builder_page"]
    assert (tab.saved.name, tab.saved.version) == ("Large", 2)
    values = {"version": 1, "name": "Typed too late"}
    stale = tab.client.post(f"{tab.url}edit/rename/", values, headers=HTMX)
    assert "changed in another tab" in text_of(stale)
    assert 'value="Typed too late"' in stale.content.decode()
    assert tab.saved.name == "Large"


def test_large_builds_are_compared_by_a_worker(tab, sent, monkeypatch):
    monkeypatch.setattr(checking, "_MANY_LINES", 3)
    page = tab.client.get(reverse("builds:compare"), {"build": [tab.key, tab.key]})
    assert (text_of(page).count("Not valid"), len(sent)) == (2, 1)


def test_a_flood_of_ordinary_pages_moves_to_a_worker_too(tab, sent, settings, monkeypatch):
    settings.VISITOR_LIMITS = {"edit": 600}
    monkeypatch.setattr("planner.workers.pages.thread_time", count(0, 0.75).__next__)
    in_a_worker = []
    for _request in range(4):
        tab.get()
        in_a_worker.append(len(sent))
    tab.client.get(tab.url, REMOTE_ADDR="192.0.2.2")
    assert (in_a_worker, len(sent)) == ([0, 0, 0, 1], 1)


def test_a_pdf_is_made_in_a_process_of_its_own(client, sales, sent, monkeypatch):
    quote = create_quote(documents=[("A", FAULTY)], user=sales, today=seller_today())
    kinds, queue = [], jobs._queue
    monkeypatch.setattr(jobs, "_queue", lambda kind: kinds.append(kind) or queue(kind))
    client.force_login(sales)
    pdf = client.get(reverse("quotes:download", args=[quote.pk, "pdf"]))
    assert (pdf.getvalue()[:4], kinds) == (b"%PDF", [jobs.SingleUseWorker])


def test_a_visitors_excess_is_refused_before_anything_is_changed(tab):
    with places_taken():
        values = {"version": 1, "name": "One too many"}
        edit = tab.client.post(f"{tab.url}edit/rename/", values, headers=HTMX)
        page, api = tab.client.get(tab.url), check_by_api(tab.client)
        assert check_by_api(tab.client, REMOTE_ADDR="192.0.2.2").status_code == 200
    assert {edit.status_code, page.status_code, api.status_code} == {429}
    assert tab.saved.version == 1
    assert edit.content.decode() == api.json()["errors"][0]
    assert "still being worked on" in text_of(page)
    assert api["Retry-After"] == "5"


def test_a_flood_is_refused_without_the_database_and_spares_others_at_its_address(
    client, sales, django_assert_num_queries
):
    with places_taken():
        with django_assert_num_queries(0):
            assert check_by_api(client).status_code == 429
        assert client.get("/healthz").status_code == 200
        client.force_login(sales)
        assert client.get(reverse("quotes:requests")).status_code == 200


def test_a_check_that_cannot_finish_gives_no_verdict(tab, monkeypatch):
    monkeypatch.setattr("planner.workers.process.DEADLINE_SECONDS", 0)
    page, api = tab.client.get(tab.url), check_by_api(tab.client)
    assert (page.status_code, api.status_code) == (503, 503)
    assert "took too long" in api.json()["errors"][0]
    edit = tab.client.post(f"{tab.url}edit/rename/", {"version": 1, "name": "B"}, headers=HTMX)
    assert (edit.status_code, tab.saved.name) == (503, "B")
    assert "Your change was saved" in text_of(edit)


def test_fixes_that_run_out_of_time_say_so(tab, monkeypatch):
    assert check_by_api(tab.client).json()["fixes_cut_short"] is False
    assert "ran out of time" not in text_of(tab.get("fixes/", version=1))
    monkeypatch.setattr(workers, "seconds_left", lambda of: 0)
    report, text = check_by_api(tab.client).json(), text_of(tab.get("fixes/", version=1))
    assert (report["verdict"], report["fixes_cut_short"]) == ("invalid", True)
    assert "ran out of time" in text
    assert "No single fix was found" not in text


def test_the_page_keeps_its_problems_when_even_the_check_outlasts_the_fixes(tab, monkeypatch):
    monkeypatch.setattr(checking, "FIX_SECONDS", 0)
    response = tab.get("fixes/", version=1)
    assert response["HX-Retarget"] == "#fixes-pending"
    assert text_of(response).startswith("The search for fixes ran out of time")


def test_a_search_is_dropped_when_its_build_changes(tab, sent, monkeypatch):
    def turns_after_another_edit(kind, queue=jobs._queue):
        type(tab.saved).objects.update(version=2)
        return queue(kind)

    monkeypatch.setattr(jobs, "_queue", turns_after_another_edit)
    assert (tab.get("fixes/", version=1).status_code, len(sent)) == (204, 1)


@pytest.fixture
def checks(monkeypatch):
    """The name of each build that a list checks."""
    names = []

    def counted(document, **options):
        names.append(document["name"])
        return checking.check_document(document, **options)

    monkeypatch.setattr(summaries, "check_document", counted)
    return names


@pytest.fixture
def requests_page(client, sales):
    for name in ("A", "B", "C"):
        QuoteRequest.objects.create(
            document=FAULTY | {"name": name}, contact=name, email="a@example.org"
        )
    client.force_login(sales)
    return lambda **headers: text_of(client.get(reverse("quotes:requests"), headers=headers))


def test_requests_are_checked_again_only_when_the_answer_may_differ(requests_page, checks):
    assert requests_page().count("Not validated") == 3
    assert (requests_page().count("Not validated"), len(checks)) == (3, 3)
    with state.writing():
        pass
    requests_page()
    assert len(checks) == 6
    ShopPolicy.objects.update_or_create(pk=1, defaults={"thresholds": {"min_cpu_cores": 4}})
    requests_page()
    assert len(checks) == 9
    requests_page(accept_language="de")
    assert len(checks) == 12


def test_a_list_checks_what_it_has_time_for_and_goes_on_at_the_next_load(
    requests_page, checks, monkeypatch
):
    monkeypatch.setattr("planner.workers.clock.now", lambda: len(checks))
    waiting = [requests_page().count("Not checked yet") for _load in range(3)]
    assert (waiting, sorted(checks)) == ([2, 1, 0], ["A", "B", "C"])


def test_the_command_line_stops_after_a_counted_amount_of_work(rigplan, tmp_path, monkeypatch):
    (path := tmp_path / "build.json").write_text(json.dumps(FAULTY))
    assert "reached its limit" not in rigplan("check", path)[1]
    monkeypatch.setattr(checking, "COUNTED_FIX_SECONDS", 0.0001)
    assert "reached its limit" in rigplan("check", path)[1]
