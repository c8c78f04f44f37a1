import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog.imports import worker
from catalog.imports.models import ImportJob, Supplier
from tests.catalog.factories import GpuFactory


@pytest.fixture(autouse=True)
def no_starter_catalog(monkeypatch):
    """Commands skip the starter catalog, which these tests do not need."""
    monkeypatch.setattr("planner.ops.prepare.prepare_site", lambda *args, **kwargs: None)


@pytest.fixture
def parts(db):
    """Makes a part for each part number, with that as its id in lower case."""

    def make(*numbers, **fields):
        return [
            GpuFactory(slug=number.lower().replace(".", "-"), mpn=number, **fields)
            for number in numbers
        ]

    return make


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="prices.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def load(rigplan, write):
    """Runs `import-prices --json` on the content, and gives its JSON."""

    def run(content, *options, supplier="Acme Trade", name="prices.csv"):
        file = write(content, name)
        status, out, err = rigplan(
            "import-prices", file, "--supplier", supplier, "--json", *options
        )
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def refusal(rigplan, write):
    """Runs `import-prices --apply` on content that it must refuse, and gives the message."""

    def run(content, *options, name="prices.csv"):
        file = write(content, name)
        status, out, err = rigplan(
            "import-prices", file, "--supplier", "Acme Trade", "--apply", *options
        )
        assert (status, out) == (2, "")
        return err

    return run


@pytest.fixture
def import_parts(db, rigplan, write):
    def run(content, *options, name="parts.csv"):
        status, out, err = rigplan("import-parts", write(content, name), "--json", *options)
        assert status in (0, 1), err
        return json.loads(out)

    return run


@pytest.fixture
def site(client, editor):
    """An editor's browser. The worker runs after each request, as its thread would."""

    class Site:
        def upload(self, content, kind="prices", work=True):
            content = content.encode() if isinstance(content, str) else content
            file = SimpleUploadedFile("week.csv", content)
            data = {"upload": kind, f"{kind}-file": file, f"{kind}-supplier": "Acme Trade"}
            client.post(reverse("imports:index"), data)
            self.job = ImportJob.objects.first()
            return self.page() if work else self.job

        def post(self, action, **data):
            response = client.post(reverse(f"imports:{action}", args=[self.job.pk]), data)
            return self.page() if response.status_code == 302 else response.text

        def apply(self):
            return self.post("apply", reading=self.job.claim)

        def page(self, query=""):
            worker.work()
            self.job.refresh_from_db()
            return client.get(self.job.get_absolute_url() + query).text

    client.force_login(editor)
    return Site()


@pytest.fixture
def supplier(db):
    return Supplier.objects.create(name="Acme Trade", rule="markup", percent=10)
