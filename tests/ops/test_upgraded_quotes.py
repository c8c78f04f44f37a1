"""Quotes that 0.1.0 left crossed between customers, credited or split from their builds."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import openpyxl
from django.contrib.auth.models import User
from django.test import Client

from planner.builds.models import SavedBuild
from planner.builds.services import undo_or_redo
from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.issuing.review import review
from planner.quotes.models import Quote
from tests.ops.releases.keep import FOLDER
from tests.quotes.outputs import pdf_text
from tests.quotes.support import link_of, listed, words_of


def cells(workbook):
    sheets = openpyxl.load_workbook(io.BytesIO(workbook))
    return [[[str(cell) for cell in row] for row in sheet.values] for sheet in sheets]


def signed_in(name):
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username=name), "django.contrib.auth.backends.ModelBackend")
    return client


def own_drives():
    rows = SavedBuild.objects.exclude(owner=None).values_list("owner__username", "document")
    return {name: document["parts"][0]["count"] for name, document in rows}


def report(folder):
    """Runs inside the upgraded site."""
    ann, customer, today = (
        signed_in("ann"),
        Client(SERVER_NAME="localhost"),
        services.seller_today(),
    )
    alpha, beta = Quote.objects.filter(title="Crossed").order_by("revision")
    crossing = storage.priced_draft_of(Quote.objects.get(title="Crossing", revision=2), today=today)
    credit, built = Quote.objects.get(title="Credit issued"), Quote.objects.get(title="Built")
    for format in ("pdf", "xlsx", "csv"):
        content = customer.get(f"{link_of(credit)}quote.{format}").content
        Path(folder, f"now.{format}").write_bytes(content)
    found = {
        "list": listed(ann),
        "alpha_leads_to_beta": beta.link_key in customer.get(link_of(alpha)).text,
        "beta_sees": [
            words_of(customer.get(link_of(beta))),
            pdf_text(customer.get(f"{link_of(beta)}quote.pdf").content),
            str(cells(customer.get(f"{link_of(beta)}quote.xlsx").content)),
            customer.get(f"{link_of(beta)}quote.csv").text,
        ],
        "sales_see": words_of(ann.get(beta.get_absolute_url())),
        "crossing": [review(crossing).gaps, crossing.document.changes],
        "credit": words_of(ann.get(credit.get_absolute_url())),
        "ann_opens": ann.get(built.open_builds.get().build.get_absolute_url()).status_code,
        "own_before": own_drives(),
    }
    storage.undo(quote=built, today=today)
    found["undone"] = list(built.totals.values())
    undo_or_redo(build=built.open_builds.get().build, steps=-1)
    storage.discard(quote=Quote.objects.get(pk=built.pk))
    print(json.dumps(found | {"own_after": own_drives()}))


def test_each_comes_through_the_upgrade_whole_and_leaks_nothing(real_site, tmp_path):
    with ZipFile(FOLDER / "0.1.0-quotes.zip") as archive:
        archive.extractall(tmp_path)
    real_site.run("restore", tmp_path / "backup.zip")
    found = json.loads(
        real_site.python(f"from {__name__} import report; report({str(tmp_path)!r})")
    )

    assert not found["alpha_leads_to_beta"]
    assert all("Beta Works" in text and "17%" not in text for text in found["beta_sees"])
    assert "discount from 17% to none" in found["sales_see"]
    assert "went to another customer" in found["sales_see"]
    [gap], changes = found["crossing"]
    assert ("issued to Alpha Lab" in gap, changes) == (True, [])

    # As issued, 10% came off 26,000: 23,400 + 21% of 27,000. The draft's comes off 30,000.
    assert "Credit issued Issued Jan. 1, 2099 $29,070.00" in found["list"]
    assert "Credit draft Draft $28,670.00" in found["list"]
    assert "$3,400.00" in found["credit"]
    for format, read in (("pdf", bytes), ("csv", bytes), ("xlsx", cells)):
        then, now = ((tmp_path / f"{name}.{format}").read_bytes() for name in ("credit", "now"))
        assert read(now) == read(then)

    # Two units from the draft, of three drives at 100 from the builder; then the draft's one.
    assert "Built Draft $726.00" in found["list"]
    assert found["undone"] == ["242.00"]
    assert found["ann_opens"] == 200
    assert (found["own_before"], found["own_after"]) == ({"ann": 2}, {"ann": 2, "bob": 3})
