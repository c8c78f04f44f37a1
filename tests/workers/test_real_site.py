"""A served site, whose workers read its database."""

import json

from tests.http_browser import HTMX, Browser
from tests.worst_builds import mixed

_RENAME = """
from catalog.services import editing
from catalog.models import Part
from catalog.records.loading import record_of
part = Part.objects.get(slug="nvidia-rtx-a6000")
editing.publish(records=[record_of(part) | {"name": "Renamed card"}])
"""


def test_workers_serve_large_builds_and_see_each_catalog_edit(real_site):
    large = mixed(1, 1, adapters=0)
    large["parts"] += [{"part": "arctic-p14-max"}] * 30
    with real_site.serving() as url:
        visitor = Browser(url)
        visitor.get("/")
        build = visitor.post("/builds/open/", {"document": json.dumps(large)}).location
        page = visitor.get(build)
        assert "Renamed card" not in page.text
        real_site.python(_RENAME)
        values = {
            "version": 1,
            "name": "Large",
            "csrfmiddlewaretoken": page.field("csrfmiddlewaretoken"),
        }
        edited = visitor.post(f"{build}edit/rename/", values, expect=200, headers=HTMX)
        assert (edited.version, "Renamed card" in edited.text) == (2, True)


def test_workers_read_a_pasted_list_and_say_why_one_is_refused(real_site):
    with real_site.serving() as url:
        visitor = Browser(url)
        visitor.get("/")
        refused = visitor.post("/builds/paste/", {"text": "See you soon."}, expect=200)
        assert "No parts list was found" in refused.text
        review = visitor.post("/builds/paste/", {"text": "2 x RTX 3090"}, expect=200)
        values = {"lines": review.field("lines"), "choice-0": "read", "count-0": 3}
        build = visitor.post("/builds/paste/confirm/", values).location
        assert "72 GB" in visitor.get(build).text.replace("\xa0", " ")
