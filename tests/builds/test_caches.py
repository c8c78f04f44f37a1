"""What is remembered between requests never shows one reader another's language or policy."""

import re

from django.test import Client
from django.utils.translation.trans_real import DjangoTranslation

from planner.builds.models import ShopPolicy
from tests.builds.tab import HTMX, MEMORY, SUPPLY, text_of


def mark_translations(monkeypatch):
    """Every sentence ends in the name of the language that it was translated into."""
    plain = DjangoTranslation.gettext

    def marked(self, message):
        # A language falls back on the default one, which has left its own mark.
        text = plain(self, message).partition("⟦")[0]
        return f"{text}⟦{self.language()}⟧" if " " in message and "\x04" not in message else text

    monkeypatch.setattr(DjangoTranslation, "gettext", marked)


def test_no_page_repeats_the_previous_readers_language(tab, monkeypatch):
    tab.edit("options", line=f"{MEMORY}.1", count=4)
    mark_translations(monkeypatch)
    version = f"?version={tab.version}"
    parts = ("", "parts-list/", "facilities/", "pick/psu/", f"fixes/{version}", "make-valid/")
    # No other test reads in these two, so the marks cannot reach one through a cache.
    for language in ("fy", "eo"):
        for url in ("/", *(tab.url + part for part in parts)):
            response = tab.client.get(url, headers={**HTMX, "Accept-Language": language})
            assert set(re.findall("⟦([a-z-]+)⟧", response.text)) == {language}, url


def test_a_new_policy_shows_at_once_in_every_verdict(tab):
    def objections():
        picker = tab.get("pick/psu/", line=f"{SUPPLY}.1", q=SUPPLY)
        return [
            "Too little power headroom" in text_of(tab.get()),
            "Too little power headroom" in text_of(picker),
            "Not valid" in text_of(Client().get("/")),
        ]

    # The workstation loads its supply to 78%.
    assert objections() == [False] * 3
    policy = ShopPolicy.objects.create(thresholds={"max_supply_load_percent": 70})
    assert objections() == [True] * 3
    policy.delete()
    assert objections() == [False] * 3
