import re
from dataclasses import replace
from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from planner.builds import services as builds
from planner.builds.models import SavedBuild
from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Customer, Quote, QuoteRequest, Service
from planner.quotes.views.editor.inputs import RECENT_CUSTOMERS
from planner.quotes.views.editor.urls import urlpatterns
from tests.clock import TODAY
from tests.quotes.support import (
    a_draft,
    cards,
    editor,
    field,
    line,
    option,
    options_of,
    system_of,
    words_of,
)

pytestmark = pytest.mark.django_db
LIVE = {"HX-Request": "true"}


def test_two_people_editing_different_fields_both_keep_their_work(desk, colleague):
    draft = a_draft(option(line("100"), units=1))
    mine, theirs = editor(desk, draft), editor(colleague, draft)
    theirs.press(typed={field(draft, "units"): "3", "title": "Theirs"})
    assert "Total $326.70" in mine.press(typed={field(draft, "discount"): "10%"}).text
    assert mine.values["title"] == "Theirs"


def test_a_save_from_an_old_reading_of_the_draft_is_refused():
    draft = a_draft(option(line("100")))
    old, content = Quote.objects.get(), storage.current_draft(draft)
    storage.save_draft(quote=draft, draft=replace(content, title="First"), today=TODAY)
    with pytest.raises(storage.StaleDraft):
        storage.save_draft(quote=old, draft=replace(content, title="Second"), today=TODAY)
    assert Quote.objects.get().title == "First"


def test_an_edit_that_arrives_after_the_issue_changes_nothing(desk):
    draft = a_draft(option(line("100")))
    page = editor(desk, draft)
    issue_quote(quote=draft, user=None, today=TODAY)
    assert "your change was not saved" in page.press("discard", {"title": "Late"}).text
    assert Quote.objects.get().title == ""


@pytest.mark.parametrize(
    ("name", "on_line", "typed", "cause"),
    [
        ("discount", None, "100.01", "is more than the $100.00"),
        ("discount", None, "101%", "outside the range of 0 to 100"),
        ("discount", 0, "-5", "cannot be negative"),
        ("units", None, "0", "outside the range"),
        ("price", 0, "1.899", "could mean 1899 or 1.899"),
        ("price", 0, "90 EUR", "is not in USD"),
        ("quantity", 0, "NaN", "is not a number"),
        ("taxes", 0, "9 + 9", "Name two taxes of the same rate"),
    ],
)
def test_a_bad_field_is_named_and_the_rest_is_saved(desk, name, on_line, typed, cause):
    draft = a_draft(option(line("100"), units=1))
    key = field(draft, name, line=on_line)
    page = editor(desk, draft).press("review", {key: typed, "title": "Kept", "line-price": "7"})
    assert cause in page.text
    assert (page.values[key], page.values["line-price"]) == (typed, "7")
    assert "Total $121.00" in page.text
    assert Quote.objects.get().title == "Kept"


def test_settings_and_services_reach_every_option(card, desk):
    draft = a_draft(cards(1))
    page = editor(desk, draft).press(f"copy-option:{options_of(draft)[0].id}")
    page.press("save", {"all-units": "3", "all-discount": "5%"})
    assembly = {"line-description": "Assembly", "line-price": "450", "line-remember": "on"}
    page.press("add-line", assembly)
    delivery = {"line-description": "Delivery", "line-price": "150", "line-target": "order"}
    page.press("add-line", delivery)
    # (3 × (8,000 + 450) + 150) × 0.95 × 1.21
    assert page.text.count("Total $29,312.25") == 2
    other = a_draft(option(line("50")))
    assert (
        "Total $605.00" in editor(desk, other).press(f"add-service:{Service.objects.get().pk}").text
    )


def test_a_double_click_adds_one_option_and_one_line(desk):
    draft = a_draft(option(line("100")))
    page = editor(desk, draft)
    for _ in range(2):
        url = page.actions[f"copy-option:{options_of(draft)[0].id}"]
        desk.post(url, page.values | {"line-description": "Setup"})
    assert [(o.name, len(o.lines)) for o in options_of(draft)] == [("Only", 2), ("Better", 2)]


def test_every_button_but_undo_and_discard_saves_what_was_typed(card, desk):
    Service.objects.create(description="Assembly")
    site = {"site": {"volts": 230, "amps": 16}, "parts": [{"part": "card"}]}
    first = option(line("100"), line("7", optional=True), build=site, requirements=["Quiet"])
    options = first, option(line("5"), name="Second", units=1)
    pressed = set()
    for place in range(len(editor(desk, a_draft(*options)).actions)):
        draft = a_draft(*options)
        page = editor(desk, draft)
        button, url = list(page.actions.items())[place]
        if button not in ("undo", "discard"):
            typed = {"title": button, **{f"system-{o.id}": "none" for o in options_of(draft)}}
            assert desk.post(url, page.values | typed).status_code == 302
            assert Quote.objects.get(pk=draft.pk).title == button
        pressed.add(button.partition(":")[0])
    # The other two appear only in a clash.
    assert pressed | {"use-mine", "keep-theirs"} == {"save", *(each.name for each in urlpatterns)}


def test_the_address_of_a_button_leads_back_to_the_editor(desk):
    draft = a_draft(option(line("100")))
    assert desk.get(editor(desk, draft).actions["discard"]).url == draft.get_absolute_url()
    assert Quote.objects.exists()


@pytest.mark.parametrize("button", ["edit-build", "copy-option", "move-option"])
def test_a_button_of_an_option_that_someone_removed_says_so(desk, colleague, button):
    draft = a_draft(option(line("100")), option(line("5"), name="Second", units=1))
    page, second = editor(desk, draft), options_of(draft)[1]
    editor(colleague, draft).press(f"remove-option:{second.id}")
    gone = second.systems[0].id if button == "edit-build" else second.id
    assert "no longer on this quote" in page.press(f"{button}:{gone}", {"title": "Kept"}).text
    assert Quote.objects.get().title == "Kept"


def test_removing_and_undoing(desk):
    draft = a_draft(option(line("100"), line("10")), option(line("5"), name="Second"))
    first, second = options_of(draft)
    page = (
        editor(desk, draft)
        .press(f"remove-line:{first.lines[1].id}")
        .press(f"move-option:{second.id}")
    )
    assert [(o.name, len(o.lines)) for o in options_of(draft)] == [("Second", 1), ("Only", 1)]
    page.press(f"remove-option:{first.id}")
    for _ in range(4):
        page.press("undo")
    assert options_of(draft) == (first, second)
    url = page.actions["discard"]
    assert "cannot be undone" in page.press("discard").text
    assert Quote.objects.exists()
    desk.post(url, {"confirmed": ""})
    assert not Quote.objects.exists()


def test_a_missing_cost_makes_the_margin_unknown(card, desk):
    draft = a_draft(cards(lines=[line("450", cost="0")]))
    page = editor(desk, draft)
    assert "Margin unknown 1 line has no cost" in page.text
    page.press(typed={field(draft, "cost", line=0): "6580"})
    assert "Cost $13,160.00 Margin $3,290.00 (20%)" in page.text
    assert "floor" not in page.text


def test_a_new_currency_drops_the_old_rate_and_questions_typed_prices(card, desk):
    draft = a_draft(cards(lines=[line("450")]), currency="EUR", exchange_rate="0.9")
    page = editor(desk, draft).press(typed={"currency": "GBP"})
    assert page.values["exchange_rate"] == ""
    assert "typed in EUR" in page.text
    page.press(
        typed={"currency": "JPY", "exchange_rate": "150", field(draft, "price", line=1): "1"}
    )
    assert "typed in" not in page.text
    assert "Net ¥2,400,001" in page.text


def test_a_live_save_returns_figures_and_others_changes_but_not_what_was_typed(desk, colleague):
    draft = a_draft(option(line("100"), units=1))
    page, units = editor(desk, draft), field(draft, "units")
    editor(colleague, draft).press(typed={"title": "Theirs"})
    response = desk.post(page.url, page.values | {units: "2"}, headers=LIVE)
    assert "Total $242.00" in words_of(response)
    swapped = [row for row in response.text.split("<") if 'hx-swap-oob="true"' in row]
    assert [row.split('id="')[1].split('"')[0] for row in swapped] == ["seen", "f-title"]


def test_a_live_change_of_currency_renews_the_grey_prices(card, desk):
    page = editor(desk, a_draft(cards()))
    typed = {"currency": "EUR", "exchange_rate": "0.5"}
    response = desk.post(page.url, page.values | typed, headers=LIVE)
    (price,) = (tag for tag in response.text.split("<") if 'placeholder="4000.00"' in tag)
    assert 'hx-swap-oob="true"' in price


def test_a_visitors_request_becomes_one_draft_with_the_build_as_it_was(card, desk):
    visitor = Client()
    opened = visitor.post(reverse("builds:open"), {"document": '{"parts": [{"part": "card"}]}'})
    build = SavedBuild.objects.get()
    url = reverse("quotes:request", args=[build.key])
    details = {"contact": "Buyer", "email": "buyer@example.org", "organisation": "Lab", "units": 3}
    assert Client().post(url, details).status_code == 404
    for _ in range(2):
        assert visitor.post(url, details).url == opened.url
    builds.update_build(build=build, document={"name": "", "parts": []}, version=1, label="Empty")

    assert "1 × Acme Card X" in words_of(desk.get(reverse("quotes:requests")))
    for _ in range(2):
        answer = reverse("quotes:answer-request", args=[QuoteRequest.objects.get().pk])
        assert "Net $24,000.00" in words_of(desk.post(answer, follow=True))
    assert Quote.objects.get().customer.email == "buyer@example.org"
    assert SavedBuild.objects.get().kept


def test_customers_are_added_found_and_deleted(desk):
    draft = services.create_quote(documents=[], user=None, today=TODAY)
    editor(desk, draft).press("save", {"customer-name": "Škoda Lab"})
    assert Quote.objects.get().customer.name == "Škoda Lab"
    desk.post(reverse("quotes:new-customer"), {"name": "Spare"})
    listed = words_of(desk.get(reverse("quotes:customers"), {"q": "ŠKODA"}))
    assert "Škoda Lab" in listed
    assert "Spare" not in listed
    url = reverse("quotes:remove-customer", args=[Customer.objects.get(name="Spare").pk])
    desk.post(url)
    assert Customer.objects.count() == 2
    desk.post(url, {"confirmed": ""})
    assert Customer.objects.count() == 1


def test_a_typed_cost_keeps_its_currency(desk):
    draft = a_draft(option(line("100", cost="80")))
    typed = {"currency": "JPY", "exchange_rate": "150", field(draft, "price", line=0): "15000"}
    page = editor(desk, draft).press(typed=typed)
    assert "cost in USD" in page.text
    assert "Cost ¥12,000 Margin ¥3,000 (20%)" in page.text
    page.press(typed={field(draft, "cost", line=0): "13500"})
    assert "Margin ¥1,500 (10%)" in page.text
    # No rate from yen to euros is known.
    assert "Margin unknown" in page.press(typed={"currency": "EUR", "exchange_rate": "0.9"}).text


def test_a_cost_is_typed_once_for_every_option_that_has_not_its_own(card, desk):
    draft = a_draft(cards(1), cards(2), option(line("5")))
    editor(desk, draft).press(typed={field(draft, "cost", line=0): "6000"})
    assert [o.all_lines[0].cost for o in options_of(draft)] == [6000, 6000, None]
    content = storage.current_draft(draft)
    second = content.systems[1]
    own = replace(second, lines=(replace(second.lines[0], cost=Decimal(5500)),))
    storage.save_draft(quote=draft, draft=content.with_group(own), today=TODAY)
    editor(desk, draft).press(typed={field(draft, "cost", line=0): "6100"})
    assert [o.all_lines[0].cost for o in options_of(draft)] == [6100, 5500, None]


def test_a_cheaper_option_moved_earlier_becomes_the_good_one(desk):
    draft = a_draft(option(line("100"), name="Good"), option(line("60"), name="Better", units=2))
    page = editor(desk, draft)
    assert "Better is cheaper than Good" in page.text
    assert "is cheaper" not in page.press(f"move-option:{options_of(draft)[1].id}").text
    assert [(o.name, o.all_lines[0].price) for o in options_of(draft)] == [
        ("Good", 60),
        ("Better", 100),
    ]


def test_options_checked_for_different_mains_are_flagged_and_can_share_an_outlet(card, desk):
    def on(name, **site):
        return option(name=name, build={"site": site, "parts": [{"part": "card"}]})

    draft = a_draft(on("Here", volts=120, amps=20), on("There", volts=230, amps=16, circuits=2))
    page = editor(desk, draft)
    assert "different mains voltages: Here 120 V; There 230 V." in page.text
    assert "different mains" not in page.press(f"share-outlet:{system_of(draft).id}").text
    assert system_of(draft, 1).build["site"] == {"volts": 120, "amps": 20, "circuits": 2}


def test_a_customer_who_is_too_old_for_the_list_is_found_by_name(desk):
    north, south = (Customer.objects.create(name=f"Old {side}") for side in ("North", "South"))
    Customer.objects.bulk_create(Customer(name=f"New {n}") for n in range(RECENT_CUSTOMERS))
    page = editor(desk, services.create_quote(documents=[], user=None, today=TODAY))
    assert "Old" not in page.text
    assert "No customer matches" in page.press("save", {"find-words": "west"}).text
    assert "Old North Old South" in page.press("save", {"find-words": "old"}).text
    assert page.press("save", {"find-chosen": south.pk}).values["customer_id"] == str(south.pk)
    assert page.press("save", {"find-words": "NORTH"}).values["customer_id"] == str(north.pk)


def test_a_review_that_went_stale_asks_for_the_tick_again(desk, card):
    build = {"name": "Cards", "parts": [{"part": "card", "override": {"price": "7000"}}]}
    draft = a_draft(option(build=build))
    sent = {"fingerprint": "outdated", "confirm_prices": "on", "override_reason": "Spare"}
    page = desk.post(reverse("quotes:issue", args=[draft.pk]), sent)
    assert "has just been changed elsewhere" in page.text
    [tick] = re.findall('<input[^>]*name="confirm_prices"[^>]*>', page.text)
    assert (" required" in tick, " checked" in tick) == (True, False)
