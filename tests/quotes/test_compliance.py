"""A tender's minimums, answered from the build or by sales."""

import pytest
from django.core.exceptions import ValidationError

from planner.builds.examples import examples
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.issuing.review import review
from tests.clock import TODAY
from tests.quotes import outputs
from tests.quotes.support import a_draft, a_file, editor, line, option, options_of


def example(slug):
    return next(each.document for each in examples() if each.slug == slug)


def test_each_minimum_is_met_exactly_and_missed_by_one(starter):
    # Four 48 GB cards, two 32-core CPUs, sixteen 96 GB modules and two 7.68 TB drives.
    has = {"gpus": 4, "gpu_memory_gb": 48, "vram_gb": 192, "cpu_cores": 64, "ram_gb": 1536}
    has["storage_gb"] = 15360
    asked = [{key: figure + more} for key, figure in has.items() for more in (0, 1)]
    priced = a_file(option(build=example("four-l40s"), requirements=asked))
    rows = priced.document.options[0].systems[0].compliance
    assert [row.complies for row in rows] == [True, False] * 6
    assert [row.offered for row in rows[::2]] == [
        "4",
        "48 GB",
        "192 GB",
        "64",
        "1,536 GB",
        "15.36 TB",
    ]
    assert sum("does not meet" in text for text in review(priced).warnings) == 6


@pytest.mark.parametrize(("slug", "complies"), [("four-l40s", True), ("workstation-384", False)])
def test_sales_cannot_overrule_what_the_build_says(starter, slug, complies):
    asked = [{"redundant_power": True, "complies": not complies}]
    priced = a_file(option(build=example(slug), requirements=asked))
    assert priced.document.options[0].systems[0].compliance[0].complies is complies


def test_free_text_must_be_answered_and_is_printed(desk):
    draft = a_draft(option(line("10")))
    page = editor(desk, draft).press("add-requirement", {"requirement-value": "Under 45 dB"})
    draft.refresh_from_db()
    with pytest.raises(ValidationError, match="Say whether Only complies with: Under 45 dB"):
        issue_quote(quote=draft, user=None, today=TODAY)
    [only] = options_of(draft)
    name = f"{only.id}-{only.requirements[0].id}"
    page.press(typed={f"{name}-offered": "48 dB", f"{name}-complies": "False"})
    draft.refresh_from_db()
    quote = issue_quote(quote=draft, user=None, today=TODAY)
    for text in (outputs.customer_page(quote), outputs.pdf_text(outputs.download(quote, "pdf"))):
        assert "The whole order Under 45 dB 48 dB No" in text


def test_a_requirement_asks_for_one_thing(db):
    with pytest.raises(ValidationError, match="give exactly one of"):
        a_file(option(line("1"), requirements=[{"gpus": 2, "ram_gb": 64}]))


def test_doubts_go_to_sales_and_not_to_the_customer(starter, desk):
    draft = a_draft(option(build=example("two-rtx-5090")))
    review_page = editor(desk, draft).press("review")
    doubts = review_page.response.context["doubts"]
    assert doubts
    quote = issue_quote(quote=draft, user=None, today=TODAY, confirm_prices=True)
    pdf = outputs.download(quote, "pdf")
    assert outputs.pdf_pages(pdf) == 2
    for doubt in doubts:
        message = doubt.partition(": ")[2]
        assert message in review_page.text
        assert message[:40] not in outputs.pdf_text(pdf) + outputs.customer_page(quote)


def test_sales_hear_of_an_option_that_answers_less_of_the_tender(db):
    priced = a_file(option(line("1"), requirements=["Quiet"]), option(line("2"), name="Other"))
    assert [text for text in review(priced).warnings if "fewer requirements" in text] == [
        "Other answers fewer requirements than another option."
    ]


def test_a_minimum_is_typed_as_the_page_prints_it(desk):
    page = editor(desk, a_draft(option(line("10"))))
    page.press("add-requirement", {"requirement-kind": "ram_gb", "requirement-value": "1,536 GB"})
    assert "System memory: at least 1,536 GB" in page.text
