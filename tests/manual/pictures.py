"""Retakes docs/images by following the guides on a demo site: python -m tests.manual.pictures"""

import os
import re
from io import BytesIO
from tempfile import TemporaryDirectory

import django
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.real_site import ROOT, RealSite

# The browser tests' steps import Django models.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.browser.driver import follow, launch, settle, sign_in  # noqa: E402
from tests.factories import PASSWORD, UserFactory  # noqa: E402

WINDOW = {"width": 1440, "height": 1300}


def example_in(guide, language):
    """A guide's first example in that language, so that its picture shows what it says."""
    text = (ROOT / "docs/guides" / guide).read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def take(name, element, height=900, width=None, margin=0, top=120):
    """Saves the top of an element, in few colours to keep the file small."""
    page = element.page
    settle(page)
    page.mouse.move(0, 0)
    # The usual `top` leaves room above for the builder's sticky header.
    element.evaluate("(it, top) => scrollBy(0, it.getBoundingClientRect().top - top)", top)
    box = element.bounding_box()
    area = {
        "x": box["x"] - margin,
        "y": box["y"] - margin,
        "width": (width or box["width"]) + 2 * margin,
        "height": min(box["height"], height) + 2 * margin,
    }
    picture = Image.open(BytesIO(page.screenshot(clip=area, animations="disabled")))
    picture = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    picture.save(ROOT / f"docs/images/{name}.png", optimize=True)


def control(within, name):
    button = within.get_by_role("button", name=name, exact=True)
    return button.or_(within.get_by_role("link", name=name, exact=True)).first


def press(page, name):
    """Presses a button or link that loads a page."""
    settle(page)
    follow(control(page, name))


def plan(page):
    main, dialog = page.get_by_role("main"), page.locator("#dialog")
    page.goto("/")
    follow(page.get_by_role("button", name="2 × RTX 5090 tower"))
    page.locator("#kind-gpu .line-name a").click()
    dialog.get_by_role("searchbox").fill("48gb")
    dialog.locator('form[data-query="48gb"]').wait_for()
    take("picker", dialog, 470)
    control(dialog, "Close").click()

    page.locator("#kind-gpu").get_by_role("button", name="One more").click()
    page.get_by_text("The supply is overloaded").first.wait_for()
    take("builder", main, 740)
    control(page, "Make it valid").click()
    control(dialog, "Apply these changes").wait_for()
    take("make-it-valid", dialog)

    page.goto("/")
    page.get_by_label("Your parts list").fill(example_in("planning.md", "text"))
    press(page, "Read the list")
    take("pasted-list", page.locator("#list-parts"), margin=12)
    press(page, "Open the build")
    take("question", page.locator("#questions"))

    page.goto("/advisor/")
    page.get_by_label("Model", exact=True).select_option(label="Llama 3.1 70B")
    page.get_by_label("Task").select_option(label="QLoRA fine-tuning")
    page.get_by_label("Budget").fill("40000")
    page.get_by_label("Outlet", exact=True).select_option(label="120 V 15 A")
    control(page, "Find builds").click()
    take("advisor", page.get_by_role("region", name="Builds that fit"), margin=8)


def configure(page):
    page.goto("/products/lab-4/")
    take("product", page.get_by_role("main"), 860)


def quote(page):
    main = page.get_by_role("main")
    page.goto("/quotes/requests/")
    press(page, "Create quote")
    page.get_by_label("A system to add").select_option(label="4 × L40S server")
    press(page, "Add system")
    for units, count in zip(page.locator(".system").get_by_label("Units").all(), "53", strict=True):
        units.fill(count)
    page.locator(".option").get_by_label("Discount").fill("5%")
    new_line = page.get_by_role("group", name="A typed line")
    new_line.get_by_label("Service or free text").fill("Switch")
    new_line.get_by_label("For", exact=True).select_option(label="The whole order")
    new_line.get_by_label("Unit price").fill("9000")
    new_line.get_by_text("Its figures for the site sheet").click()
    new_line.get_by_label("Draws").fill("250")
    new_line.get_by_label("Height").fill("1")
    press(page, "Add line")
    new_line.get_by_label("Service or free text").fill("Warranty years 4 and 5")
    new_line.get_by_label("Unit price").fill("900")
    new_line.get_by_label("Optional").check()
    press(page, "Add line")
    take("draft", main, 970)

    press(page, "Review and issue")
    take("review", main, 660)
    page.get_by_label("I confirm these prices").check()
    press(page, "Issue quote")
    link = page.get_by_role("textbox", name="Customer’s link").input_value()
    take("issued", main, 390)
    page.goto(link)
    take("customer-link", main, 500)


def keep_the_catalog(page):
    page.goto("/admin/catalog/part/?q=990+PRO+4+TB")
    press(page, "Samsung 990 PRO 4 TB")
    page.locator("#id_price").fill("749")
    press(page, "Save")
    take("part-in-use", page.locator(".review"))

    page.goto("/admin/catalog/part/?q=WRX90E")
    press(page, "ASUS Pro WS WRX90E-SAGE SE")
    take("board-editor", page.locator("#id_slots"), width=WINDOW["width"] - 48, margin=8, top=12)

    page.goto("/admin/files/")
    page.get_by_label("Supplier", exact=True).fill("Example Distribution")
    prices = example_in("administering.md", "csv").encode()
    file = {"name": "prices.csv", "mimeType": "text/csv", "buffer": prices}
    page.get_by_label("Price file", exact=True).set_input_files(file)
    press(page, "Preview the prices")
    page.get_by_label("Per cent").fill("20")
    press(page, "Update the preview")
    page.locator("#headline").wait_for()
    take("price-file", page.locator("#job"), 470, margin=8)


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = RealSite(folder, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        site.run("demo")
        site.run("manage", "createsuperuser", "--no-input", "--username=admin", "--email=")
        with site.serving() as url:
            page = launch(playwright).new_page(base_url=url, viewport=WINDOW, locale="en-US")
            plan(page)
            configure(page)
            sign_in(page, UserFactory.build(username="admin"))
            quote(page)
            keep_the_catalog(page)


if __name__ == "__main__":
    main()
