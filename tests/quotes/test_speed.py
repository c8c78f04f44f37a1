import pytest

from planner.quotes.exports.pdf import quote_pdf
from planner.quotes.from_file import issue_quote_file
from planner.quotes.schema.document import DOCUMENT_JSON
from tests.builds import machines
from tests.quotes import outputs
from tests.quotes.support import a_file, option

pytestmark = pytest.mark.usefixtures("starter")


def running(model):
    return option(build=machines.blowers(2, workload={"model": model, "precision": "int4"}))


def words_in(document):
    return " ".join(outputs.pdf_text(quote_pdf(document)).split()).casefold()


def test_the_data_sheet_gives_the_speed_as_an_estimate():
    priced = a_file(running("llama-3.3-70b"))
    document = priced.document
    (label, value), _prompt = document.options[0].systems[0].sheet.speeds
    assert label == "Generation"
    for words in ("estimated speed", value, "an estimate and no guarantee", "tensor parallel"):
        assert words in words_in(document)
    issued = issue_quote_file(priced=priced, user=None, confirm_prices=True)
    assert value in outputs.customer_page(issued)


def test_no_speed_is_quoted_for_a_model_that_does_not_fit():
    assert "estimated speed" not in words_in(a_file(running("llama-3.1-405b")).document)


def test_a_document_that_was_stored_without_speeds_opens():
    stored = DOCUMENT_JSON.dump_python(a_file(running("llama-3.3-70b")).document, mode="json")
    sheet = stored["options"][0]["systems"][0]["sheet"]
    del sheet["speeds"], sheet["speed_basis"]
    words = words_in(DOCUMENT_JSON.validate_python(stored))
    assert "data sheet" in words
    assert "estimated speed" not in words
