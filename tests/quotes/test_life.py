"""From draft to answer: what is frozen, what survives, and what can be accepted when."""

import io
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import ProtectedError
from django.test import Client
from django.urls import reverse
from PIL import Image

from catalog.models import Part
from catalog.records.loading import record_of
from catalog.records.prices import DatedPrice
from catalog.services import editing as catalog
from planner.builds import services as builds
from planner.builds.adapter import to_part
from planner.builds.catalog_hooks.edit_impact import consequences_of
from planner.quotes import services
from planner.quotes.drafts import builder_edits, storage
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Company, Customer, Quote, Service
from planner.quotes.search import find_quotes
from tests.catalog.factories import GpuFactory
from tests.clock import TODAY, as_on_pages, day
from tests.quotes import outputs
from tests.quotes.cases import THREE_TIERS
from tests.quotes.support import (
    Tab,
    a_draft,
    an_issued,
    cards,
    editor,
    field,
    line,
    link_of,
    option,
    options_of,
    system_of,
    words_of,
)

pytestmark = pytest.mark.django_db
L1_TOTALS = ("16000.00", ["3360.00"], "19360.00")


def set_price(amount):
    catalog.publish(
        records=catalog.price_records({"card": DatedPrice(Decimal(amount), TODAY, "typed")})
    )


def set_company(administrator, colour, **details):
    Image.new("RGB", (90, 30), colour).save(png := io.BytesIO(), "PNG")
    client = Client()
    client.force_login(administrator)
    tab = Tab(client, reverse("admin:quotes_company_change", args=[1]))
    logo = SimpleUploadedFile("logo.png", png.getvalue())
    tab.press(typed={"name": "Example Systems", "new_logo": logo, **details})
    assert Company.current().logo_id


def test_later_edits_never_reach_an_issued_quote(card, administrator):
    set_company(administrator, "red", address="Old Street 1", taxes="21")
    quote = an_issued(cards(), customer={"name": "Example Lab", "address": "Old Lane 2"})
    before = [outputs.download(quote, format) for format in ("pdf", "xlsx", "csv")]
    old_logo = Company.current().logo_id

    catalog.save_record(record=record_of(card) | {"name": "Card Y", "price": "9500.00"})
    set_company(administrator, "blue", address="New Street 1", taxes="23")
    Customer.objects.update(address="New Lane 2")

    assert [outputs.download(quote, format) for format in ("pdf", "xlsx", "csv")] == before
    outputs.assert_every_output_shows(quote, L1_TOTALS)
    page = outputs.customer_page(quote)
    assert all(text in page for text in ("Old Street 1", "Old Lane 2", "Card X"))
    assert services.document_of(quote, today=TODAY).logo == old_logo != Company.current().logo_id
    assert quote.issue.reports[system_of(quote).id]["totals"]["price"] == "16000.00"
    new = an_issued(cards(), tax=None)
    outputs.assert_every_output_shows(new, ("19000.00", ["4370.00"], "23370.00"))


def test_a_typed_price_survives_other_edits_and_repricing(card, desk, sales, rigplan, tmp_path):
    draft = a_draft(cards())
    page = editor(desk, draft).press(typed={field(draft, "price", line=0): "7600.00"})
    draft.refresh_from_db()
    build = builder_edits.open_in_builder(quote=draft, system_id=system_of(draft).id, today=TODAY)
    three = {"name": "Cards", "parts": [{"part": "card", "count": 3}]}
    builds.update_build(build=build, document=three, version=build.version, label="More")
    other = Customer.objects.create(name="Other Lab")
    page.press(typed={"valid_until": str(day(71)), "customer_id": other.pk})
    (prices := tmp_path / "prices.csv").write_text("mpn,manufacturer,cost\nCX-1,Acme,7000.00\n")
    assert rigplan("import-prices", prices, "--supplier", "Wholesale", "--apply")[0] == 0
    set_price("8400.00")
    page.press("reprice")

    assert "hand-priced" in page.text
    assert "Margin $1,800.00 (7.9%) under the 10% floor" in page.text
    quote = issue_quote(quote=draft, user=sales, today=TODAY, override_reason="Spare cards")
    assert (quote.customer, quote.valid_until) == (other, day(71))
    outputs.assert_every_output_shows(quote, ("22800.00", ["4788.00"], "27588.00"))


def test_a_revision_keeps_the_number_and_lists_what_changed(desk, sales):
    first = an_issued(*THREE_TIERS)
    pdf = outputs.download(first, "pdf")
    draft = services.revise_quote(quote=first, user=sales, today=TODAY)
    assert services.revise_quote(quote=first, user=sales, today=TODAY) == draft
    assert "Your answer" in outputs.customer_page(first)
    editor(desk, draft).press(
        typed={field(draft, "units", 1): "4", field(draft, "discount", 1): "7%"}
    )
    second = issue_quote(quote=draft, user=sales, today=TODAY)

    assert (second.number, second.revision) == (first.number, 2)
    good, best = ("52725.00", ["11072.25"], "63797.25"), ("110437.50", ["23191.88"], "133629.38")
    outputs.assert_every_output_shows(second, good, ("103788.00", ["21795.48"], "125583.48"), best)
    change = (
        "Better: units from 3 to 4; discount from 5% to 7%; "
        "total from $96,213.15 to $125,583.48, up $29,370.33."
    )
    assert services.document_of(second, today=TODAY).changes == (change,)
    assert change in outputs.pdf_text(outputs.download(second, "pdf"))
    assert outputs.download(first, "pdf") == pdf
    outputs.assert_every_output_shows(first, good, ("79515.00", ["16698.15"], "96213.15"), best)
    refused = Client().post(link_of(first), {"option": options_of(first)[1].id, "name": "Buyer"})
    assert "A newer revision replaces this one" in refused.text
    assert link_of(second) in refused.text
    assert Quote.objects.get(pk=first.pk).state == "superseded"
    assert an_issued(option(line("1"))).number == f"Q-{TODAY.year}-0002"


def test_nothing_that_a_quote_names_can_be_deleted(card, desk, administrator):
    quote = an_issued(cards())
    with pytest.raises(ValidationError, match="in use"):
        catalog.delete_part(slug="card")
    admin = Client()
    admin.force_login(administrator)
    for model in ("gpu", "part"):
        action = {"action": "delete_selected", "_selected_action": card.pk, "post": "yes"}
        assert admin.get(f"/admin/catalog/{model}/").status_code == 200
        admin.post(f"/admin/catalog/{model}/", action)
        admin.post(f"/admin/catalog/{model}/{card.pk}/delete/", {"post": "yes"})
    # A maker is only a word on the part, so emptying that is all there is to deleting one.
    catalog.save_record(record=record_of(card) | {"maker": ""})
    desk.post(reverse("quotes:remove-customer", args=[quote.customer_id]))
    for rows in (Customer.objects, Quote.objects):
        with pytest.raises(ProtectedError):
            rows.all().delete()

    assert Part.objects.filter(slug="card").exists()
    assert Customer.objects.get().archived
    assert "Acme Card X" in editor(desk, quote).text
    outputs.assert_every_output_shows(quote, L1_TOTALS)


def test_a_retired_part_is_flagged_and_can_be_replaced(card, desk, sales):
    draft = a_draft(cards())
    shared = builds.create_build(document=system_of(draft).build, owner=sales)
    builds.share(shared)
    GpuFactory(slug="newer", name="Card Z", price="9000.00")
    catalog.retire(slugs=["card"], successor="newer")

    assert (
        "retired"
        in words_of(Client().get(reverse("builds:build", args=[shared.share_key]))).lower()
    )
    page = editor(desk, draft)
    assert "Acme Card X is retired" in page.text
    newer = {"name": "Newer", "parts": [{"part": "newer", "count": 2}]}
    replacement = builds.create_build(document=newer, owner=sales)
    page.press(typed={f"build-{system_of(draft).id}": f"build:{replacement.key}"})
    assert "retired" not in page.text
    assert "Total $21,780.00" in page.text


@pytest.mark.parametrize(
    ("minutes", "state", "listed"),
    [(-30, "accepted", "issued"), (-1, "accepted", "issued"), (0, "issued", "expired")],
)
def test_a_quote_lasts_to_the_end_of_its_day_where_the_seller_is(
    time_machine, minutes, state, listed
):
    Company.objects.create(name="Example Systems", time_zone="America/Los_Angeles")
    quote = an_issued(option(line("10")), valid_until=str(day(42)))
    midnight = datetime.combine(day(43), time(0), ZoneInfo("America/Los_Angeles"))
    time_machine.move_to(midnight.astimezone(UTC) + timedelta(minutes=minutes))
    assert list(find_quotes(today=services.seller_today(), status=listed)) == [quote]
    Client().post(link_of(quote), {"option": options_of(quote)[0].id, "name": "Buyer"})
    assert Quote.objects.get().state == state


def test_a_german_browser_changes_no_id_or_price(desk):
    customer = Customer.objects.create(pk=1234, name="Example Lab")
    Service.objects.create(pk=1234, description="Assembly", price=Decimal("1299.50"))
    draft = a_draft(
        option(line("1299.50", "1.125", cost="1.899")), exchange_rate="1.085", currency="EUR"
    )
    before = storage.stored_draft(draft)
    page = editor(desk, draft, accept_language="de")

    assert "1.461,94" in page.text
    assert page.values["customer_id"] == "1234"
    assert page.values[field(draft, "price", line=0)] == "1299.50"
    assert "add-service:1234" in page.actions
    assert f'href="{customer.get_absolute_url()}"' in page.response.text
    # With no record of what the page showed, every field is read afresh.
    page.press(typed={"seen": page.values["seen"].replace('": "', '": " ')})
    assert "Not all saved" not in page.text
    assert storage.stored_draft(draft) == before


def test_repricing_is_a_choice_in_a_draft_and_in_a_revision(card, desk, sales):
    first = an_issued(cards())
    set_price("9500.00")
    page = editor(desk, services.revise_quote(quote=first, user=sales, today=TODAY))
    assert "Total $19,360.00" in page.text
    assert "catalog now: $9,500.00" in page.text
    assert "Total $22,990.00" in page.press("reprice").text
    assert "Total $19,360.00" in page.press("undo").text


def test_the_customer_accepts_one_option_once(desk):
    quote = an_issued(*THREE_TIERS)
    good, better, _ = (o.id for o in options_of(quote))
    visitor = Client()
    assert "Choose one of the options" in visitor.post(link_of(quote), {"name": "Buyer"}).text
    for _ in range(2):
        page = visitor.post(link_of(quote), {"option": better, "name": "Buyer"}, follow=True)
        assert "Buyer has accepted Better" in page.text
    for late in ({"option": good}, {"decline": ""}):
        assert "already been accepted" in visitor.post(link_of(quote), late | {"name": "X"}).text
    assert "Buyer accepted Better" in editor(desk, quote).text
    assert f"Accepted {as_on_pages(day(30))} $96,213.15" in words_of(
        desk.get(reverse("quotes:index"))
    )


def test_sales_record_a_refusal_and_revoke_the_link(desk):
    quote = an_issued(option(line("10")))
    answer = {"decline": "", "name": "Buyer", "note": "Budget moved"}
    question = Tab(desk, quote.get_absolute_url())
    question.actions["save"] = reverse("quotes:answer", args=[quote.pk])
    assert f"Decline {quote}?" in question.press(typed=answer).text
    assert Quote.objects.get().state == "issued"
    page = question.client.post(
        reverse("quotes:answer", args=[quote.pk]), question.values | {"confirmed": ""}, follow=True
    )
    assert f"Buyer declined on {as_on_pages(TODAY)}. Budget moved" in words_of(page)
    desk.post(reverse("quotes:renew-link", args=[quote.pk]), {"confirmed": ""})
    assert Client().get(link_of(quote)).status_code == 404
    assert "was declined" in outputs.customer_page(Quote.objects.get())


def test_the_list_finds_quotes_by_status_and_words(desk, django_assert_max_num_queries):
    draft = a_draft(option(line("10")), customer="ŁÓDŹ Institute", title="Render farm")
    issued = an_issued(option(line("10")))

    def found(**query):
        with django_assert_max_num_queries(11):
            return [
                row["quote"] for row in desk.get(reverse("quotes:index"), query).context["rows"]
            ]

    assert found() == [issued, draft]
    assert found(status="draft") == found(q="łódź FARM") == [draft]
    assert found(status="issued") == found(q=f"q-{TODAY.year}-0001") == [issued]
    assert found(status="expired") == found(q="%") == found(q="lab farm") == found(page="2") == []


def test_editors_see_which_drafts_an_edit_would_change_but_no_customer(card):
    draft, _ = a_draft(option(line("1")), cards()), an_issued(cards())
    dearer = replace(to_part(record_of(card)), price=Decimal(9000))
    (found,) = (c for c in consequences_of([dearer]) if c.uses.title == "Draft quotes")
    assert found.uses.total == 1
    assert [(e.name, e.after.price.amount) for e in found.effects] == [
        (f"Draft {draft.pk}, option 2", 18000)
    ]


def test_sales_are_told_when_the_link_cannot_reach_a_customer(desk, settings):
    url = an_issued(option(line("100"))).get_absolute_url()
    assert "only on this computer" in desk.get(url, headers={"Host": "localhost:8000"}).text
    settings.SITE_URL = "http://quotes.example"
    published = desk.get(url, headers={"Host": "localhost:8000"}).text
    assert "http://quotes.example/quotes/link/" in published
    assert "only on this computer" not in published
