"""A chosen file outlasts an error in another field."""

import io
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from catalog.imports import jobs
from planner.common import uploads
from planner.quotes.models import Company

PASTE = "/builds/paste/"


@pytest.fixture(autouse=True)
def kept(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path / "kept-uploads"


def tickets(page):
    return dict(re.findall(r'name="([\w-]+-kept)"\s+value="([^"]+)"\s+checked', page.text))


def paste_both(client, content=b"2 x RTX 3090"):
    both = {"text": "a stray word", "list_file": SimpleUploadedFile("<b>rig.txt", content)}
    return client.post(PASTE, both)


def test_the_logo_is_saved_once_the_other_fields_are_right(client, administrator):
    client.force_login(administrator)
    url = reverse("admin:quotes_company_change", args=[1])
    shown = client.get(url).context["adminform"].form
    details = {field.name: field.value() for field in shown if field.value() is not None}
    details["name"] = "Example Systems"
    Image.new("RGB", (90, 30), "red").save(png := io.BytesIO(), "PNG")
    logo = SimpleUploadedFile("logo.png", png.getvalue())
    first = client.post(url, details | {"email": "nobody", "new_logo": logo})
    second = client.post(url, details | {"email": "still nobody"} | tickets(first))
    assert "“logo.png”" in second.text
    assert client.post(url, details | tickets(second)).status_code == 302
    stored = Image.open(io.BytesIO(Company.current().logo.png))
    assert stored.convert("RGB").getpixel((0, 0)) == (255, 0, 0)


@pytest.mark.parametrize(
    ("kind", "field", "wrong", "right"),
    [("prices", "supplier", " ", "Acme"), ("parts", "kind", "toaster", "gpu")],
)
def test_an_import_gets_the_file_that_was_chosen(
    client, editor, monkeypatch, kind, field, wrong, right
):
    submitted = []

    def submit(*, name, chunks, **others):
        submitted.append((name, b"".join(chunks)))
        return "/"

    monkeypatch.setattr(jobs, "submit", submit)
    client.force_login(editor)
    url, file = reverse("imports:index"), SimpleUploadedFile("a.csv", b"mpn,price\n")
    page = client.post(url, {"upload": kind, f"{kind}-{field}": wrong, f"{kind}-file": file})
    assert "required" not in re.search(f'<input[^>]* name="{kind}-file"[^>]*>', page.text)[0]
    client.post(url, {"upload": kind, f"{kind}-{field}": right} | tickets(page))
    assert submitted == [("a.csv", b"mpn,price\n")]


def test_a_lists_file_is_read_unless_it_is_unticked_or_replaced(client, starter):
    page = paste_both(client)
    assert "“&lt;b&gt;rig.txt”" in page.text

    def rows(values):
        return [row.line.item["count"] for row in client.post(PASTE, values).context["parts"]]

    assert rows(tickets(page)) == [2]
    assert rows({"text": "3 x RTX 3090"}) == [3]
    assert rows(tickets(page) | {"list_file": SimpleUploadedFile("b.txt", b"4 x RTX 3090")}) == [4]


@pytest.mark.parametrize("fault", ["expired", "altered"])
def test_a_file_that_is_no_longer_kept_is_asked_for(client, db, fault):
    ticket = tickets(paste_both(client))["list_file-kept"]
    if fault == "expired":
        uploads.forget_kept_uploads(now=timezone.now() + timedelta(hours=2, minutes=1))
    page = client.post(PASTE, {"list_file-kept": ticket[:-1] if fault == "altered" else ticket})
    assert page.context["form"].errors == {
        "list_file": ["The file is no longer kept. Choose it again."]
    }


def test_kept_files_take_bounded_room(client, db, kept, monkeypatch):
    assert tickets(paste_both(client, b"x" * (1024 * 1024 + 1))) == {}
    monkeypatch.setattr(uploads, "MAX_KEPT_BYTES", 25)
    for _ in range(4):
        paste_both(client, b"x" * 10)
    assert len(list(kept.iterdir())) == 2
