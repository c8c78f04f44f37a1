"""Two `rigplan serve` processes on one database behave as one."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.clock import child_time
from tests.factories import PASSWORD
from tests.http_browser import HTMX, Browser
from tests.real_site import RealSite, scratch_database

CARD = "nvidia-rtx-4090-fe"
BUILD = {"name": "One card", "parts": [{"part": CARD}]}
SET_UP = f"""
from django.contrib.auth.models import User
from planner.accounts.tokens import create_token
user = User.objects.create_superuser("administrator", password={PASSWORD!r})
print(create_token(user=user, name="Test"))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with scratch_database() as url:
        yield RealSite(tmp_path_factory.mktemp("site"), url).set_up()


@pytest.fixture(scope="module")
def token(site):
    return {"Authorization": f"Bearer {site.python(SET_UP)}"}


@pytest.fixture(scope="module")
def servers(site, token):
    with site.serving() as first, site.serving() as second:
        yield first, second


def open_build(browser, via):
    browser.get("/accounts/sign-in/", via=via)
    return browser.post("/builds/open/", {"document": json.dumps(BUILD)}, via=via).location


def rename(browser, url, name, version, via):
    values = {"version": version, "name": name}
    return browser.post(f"{url}edit/rename/", values, expect=200, headers=HTMX, via=via).text


def together(action, *arguments):
    """Calls `action` with each set of arguments, all starting at the same moment."""
    start = Barrier(len(arguments[0]))

    def when_all_are_ready(*given):
        start.wait()
        return action(*given)

    with ThreadPoolExecutor(start.parties) as pool:
        return list(pool.map(when_all_are_ready, *arguments))


def test_of_edits_to_one_version_exactly_one_is_stored(servers):
    first, second = servers
    browser = Browser(*servers)
    url = open_build(browser, first)
    assert "another tab" not in rename(browser, url, "Through the second", 1, second)
    assert "another tab" in rename(browser, url, "Too late", 1, first)
    assert "<title>Through the second" in browser.get(url, via=first).text

    names = ["Racer A", "Racer B", "Racer C", "Racer D"]
    pages = together(lambda name, via: rename(browser, url, name, 2, via), names, servers * 2)
    [winner] = [name for name, page in zip(names, pages, strict=True) if "another tab" not in page]
    for server in servers:
        page = browser.get(url, via=server)
        assert (page.version, page.find(r"<title>(Racer .)")) == (3, winner)


def test_a_catalog_edit_through_one_reaches_the_parts_that_both_keep_in_memory(servers):
    first, second = servers
    editor = Browser(*servers).sign_in("administrator", PASSWORD)
    url = open_build(editor, first)

    def retired(server):
        return "retired" in editor.get(f"{url}parts-list/", via=server).text.lower()

    assert [retired(first), retired(second)] == [False, False]
    editor.post(f"/admin/catalog/part/retire/?part={CARD}", via=first)
    assert [retired(first), retired(second)] == [True, True]


def test_a_session_and_its_builds_follow_a_person_from_one_to_the_other(servers):
    first, second = servers
    browser = Browser(*servers)
    url = open_build(browser, first)
    browser.sign_in("administrator", PASSWORD, via=second)
    assert url in browser.get("/builds/", via=first).text
    browser.get("/quotes/", via=first)

    signed_in = Browser(*servers)
    signed_in.cookies.load({"sessionid": browser.cookies["sessionid"].value})
    signed_in.get("/quotes/", via=second)
    browser.post("/accounts/sign-out/", via=first)
    assert signed_in.get("/quotes/", expect=302, via=second).location.startswith("/accounts/")


def test_quotes_issued_through_both_at_once_are_numbered_without_gap_or_duplicate(servers, token):
    browser = Browser(*servers)
    lines = [{"description": "Assembly", "unit_price": "450.00"}]
    file = {"customer": {"name": "Lab"}, "tax": "21", "options": [{"name": "A", "lines": lines}]}

    def call(path, body, expect, via=None):
        return json.loads(browser.post_json(path, body, expect=expect, headers=token, via=via).text)

    def issue(draft, via):
        return call(f"/api/v1/quotes/{draft}/issue", {}, 200, via)["number"]

    a, b, c, d, e = (call("/api/v1/quotes", file, 201)["id"] for _ in range(5))
    # The last draft is issued through both.
    numbers = together(issue, [a, b, c, d, e, e], servers * 3)
    assert numbers[-1] == numbers[-2]
    years = {}
    for number in sorted(numbers[:5]):
        series, _, serial = number.rpartition("-")
        years.setdefault(series, []).append(int(serial))
    assert all(serials == list(range(1, len(serials) + 1)) for serials in years.values())


def test_a_visitor_has_one_allowance_between_them(servers):
    """Three reset mails a minute. Each gets two of the four, so only a shared count refuses."""
    browser, values = Browser(*servers), {"email": "nobody@example.com"}
    browser.get("/accounts/reset/")
    for _attempt in range(10):
        minute = child_time() // 60
        answers = [browser.post("/accounts/reset/", values, expect=(302, 429)) for _ in range(4)]
        # The count starts again with each minute, so four that straddle one prove nothing.
        if child_time() // 60 == minute:
            break
    assert answers[-1].status == 429
