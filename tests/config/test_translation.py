import subprocess
from datetime import date

from django import forms
from django.utils import formats, translation

from planner.builds.checking import check_document
from tests.programs import find_program

CATALOG = """
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

msgid "Skip to the content"
msgstr "Al kontenajo"

msgid "{title}"
msgstr "Tradukita ✓"
"""


def test_a_translation_reaches_pages_and_the_engines_findings(client, starter, settings, tmp_path):
    title = check_document({"parts": []}).findings[0].title
    (tmp_path / "io/LC_MESSAGES").mkdir(parents=True)
    compiled = tmp_path / "io/LC_MESSAGES/django.mo"
    source = CATALOG.replace("{title}", title).encode()
    subprocess.run([find_program("msgfmt"), "-o", compiled, "-"], input=source, check=True)
    settings.LOCALE_PATHS = [tmp_path]
    # No other test reads in this language, so no translation of it is cached.
    foreign = {"Accept-Language": "io"}
    assert "Al kontenajo" in client.get("/catalog/", headers=foreign).text
    report = client.post("/api/v1/check", {"parts": []}, "application/json", headers=foreign).json()
    assert report["findings"][0]["title"] == "Tradukita ✓"
    assert "Skip to the content" in client.get("/catalog/").text


def test_with_no_translation_only_dates_are_in_the_browsers_language():
    with translation.override("de"):
        assert translation.gettext("Add") == "Add"
        assert str(forms.Field.default_error_messages["required"]) == "This field is required."
        assert translation.ngettext("%(size)d byte", "%(size)d bytes", 2) == "%(size)d bytes"
        assert formats.date_format(date(2027, 3, 1), "l, j. F Y") == "Montag, 1. März 2027"
