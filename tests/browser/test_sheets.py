import io
import zipfile

from playwright.sync_api import expect
from pypdf import PdfReader

from planner.builds import services
from tests.browser import driver
from tests.builds import machines
from tests.handover.reports import a_card, a_report


def shared(document):
    build = services.create_build(document=document, visitor="someone")
    services.share(build)
    return f"/builds/{build.share_key}"


def follow(page, tab, heading):
    driver.settle(page)
    page.get_by_role("link", name=tab, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)


def is_usable(page):
    return driver.serious_axe_findings(page) == [] and not driver.scrolls_sideways(page)


def test_from_the_parts_list_to_acceptance_on_a_phone(new_page, starter):
    page = new_page(viewport=driver.PHONE, color_scheme="dark")
    page.goto(f"{shared(machines.blowers())}/parts-list/")
    expect(page.get_by_role("img", name="GPU 4")).to_be_visible()
    assert is_usable(page)

    follow(page, "Facilities sheet", "Facilities sheet")
    page.get_by_label("Hours of work a day").fill("8")
    page.get_by_role("button", name="Recalculate").click()
    expect(page.get_by_text("8 hours a day at the typical draw")).to_be_visible()
    expect(page.get_by_text("USD a kWh")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Recalculate")).to_be_in_viewport()
    assert is_usable(page)

    follow(page, "Hand-over pack", "Hand-over pack")
    assert is_usable(page)
    page.get_by_label("Node name").fill("rig7")
    driver.follow(page.get_by_role("button", name="Update the preview"))
    expect(page.get_by_role("heading", name="Files")).to_be_in_viewport()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the zip").click()
    assert b"NodeName=rig7 " in zipfile.ZipFile(download.value.path()).read("gres.conf")

    follow(page, "Acceptance check", "Acceptance check")
    report = a_report([a_card()] * 3 + [a_card(lanes=8)])
    for content, answer in ((report[:900], "cut short"), (report, "planned x16, found x8")):
        upload = {"name": "report.xml", "mimeType": "text/xml", "buffer": content}
        page.get_by_label("Report from the machine").set_input_files(upload)
        page.get_by_role("button", name="Compare with the plan").click()
        expect(page.get_by_text(answer)).to_be_visible()
        driver.settle(page)
    assert is_usable(page)


def test_the_facilities_sheet_of_a_large_server_prints_on_one_page(page, starter):
    page.goto(f"{shared(machines.eight_a100())}/facilities/")
    for paper in ("A4", "Letter"):
        margin = dict.fromkeys(("top", "right", "bottom", "left"), "10mm")
        (printed,) = PdfReader(io.BytesIO(page.pdf(format=paper, margin=margin))).pages
        assert "BTU/h" in printed.extract_text()
        assert "Recalculate" not in printed.extract_text()
