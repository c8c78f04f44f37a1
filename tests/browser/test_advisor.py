import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, scrolls_sideways, serious_axe_findings, settle

pytestmark = pytest.mark.usefixtures("starter")


def ask(page, task):
    page.goto("/advisor/")
    page.get_by_label("Model", exact=True).select_option(label="Llama 3.1 70B")
    page.get_by_label("Task", exact=True).select_option(label=task)
    page.get_by_label("Budget").fill("40,000")
    page.get_by_label("Outlet").select_option(label="120 V 15 A")
    page.get_by_role("button", name="Find builds").click()


def test_from_a_model_a_budget_and_an_outlet_to_a_validated_parts_list(page):
    ask(page, "QLoRA fine-tuning")
    lead = page.get_by_role("article", name="Recommended")
    expect(lead).to_be_in_viewport()
    expect(page.get_by_role("button", name="Find builds")).to_be_focused()
    expect(page.get_by_role("region", name="Builds by price")).to_be_visible()
    assert serious_axe_findings(page) == []
    price = lead.locator(".price").inner_text()

    lead.get_by_role("button", name="Open in the builder").click()
    expect(page.locator("#verdict")).to_contain_text("Valid")
    settle(page)
    builder = page.url
    page.get_by_role("link", name="Parts list").click()
    expect(page.get_by_text("Validated parts list").first).to_be_visible()
    expect(page.locator("main")).to_contain_text(price)

    page.goto(f"/advisor/builds/{builder.rstrip('/').rpartition('/')[2]}/rent/")
    page.get_by_label("Hours of work a day").fill("0.1")
    page.get_by_label("Months to compare").fill("7")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("By month 7, renting")).to_be_visible()
    expect(page.get_by_role("heading", name="Renting wins")).to_be_visible()
    assert serious_axe_findings(page) == []


def test_full_training_is_refused_with_a_way_out_on_a_phone_without_javascript(new_page):
    page = new_page(java_script_enabled=False, viewport=PHONE)
    ask(page, "Full training")
    expect(page.get_by_role("heading", name="Nothing fits")).to_be_visible()
    expect(page.get_by_role("region", name="Nothing fits")).to_contain_text("GiB of GPU memory")
    expect(page.get_by_role("button", name="Open in the builder")).to_have_count(0)

    page.get_by_role("link", name="LoRA instead of full training").click()
    expect(page.get_by_role("article", name="Recommended")).to_be_in_viewport()
    assert not scrolls_sideways(page)


def test_on_a_phone_each_answer_and_each_error_comes_into_view(new_page):
    page = new_page(viewport=PHONE)
    ask(page, "QLoRA fine-tuning")
    lead = page.get_by_role("article", name="Recommended")
    expect(lead.locator(".price")).to_be_in_viewport()
    assert not scrolls_sideways(page)

    lead.get_by_role("button", name="Open in the builder").click()
    settle(page)
    page.goto(f"/advisor/builds/{page.url.rstrip('/').rpartition('/')[2]}/rent/")
    page.get_by_label("Months to compare").fill("7")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("By month 7, renting")).to_be_in_viewport()

    page.get_by_label("Months to compare").fill("many")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("“many” is not")).to_be_in_viewport()

    page.goto("/advisor/?model=phi-4&gpus=many")
    page.get_by_label("Number of cards").fill("")
    page.get_by_label("Owned part 1").fill("voodoo")
    page.get_by_role("button", name="Find builds").click()
    expect(page.get_by_text("No part in the catalog matches")).to_be_in_viewport()
