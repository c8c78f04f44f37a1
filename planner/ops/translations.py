"""Keeps a page in one language.

Django translates its own words, such as “Add” and “Change”, into the browser's language, and has
no setting that stops it while numbers and dates still follow that language.
"""

import gettext
from typing import Any

from django.conf import settings
from django.utils.translation import to_locale, trans_real

# Dates are written in the browser's format, so their words have to be in its language.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_DATE_WORDS = {
    *(word for name in _MONTHS.split() for word in (name, name[:3].lower())),
    *(word for name in _DAYS.split() for word in (name, name[:3])),
}
_DATE_CONTEXTS = ("abbrev. month\x04", "alt. month\x04")


class InterfaceTranslation(trans_real.DjangoTranslation):
    """Translates only dates, unless the site has a translation of Rigplan into the language."""

    def __init__(self, language: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(language, *args, **kwargs)
        self.instead: gettext.NullTranslations | None
        if _is_translated(language):
            self.instead = None
        elif _is_translated(settings.LANGUAGE_CODE) and not language.startswith("en"):
            self.instead = trans_real.translation(settings.LANGUAGE_CODE)
        else:
            self.instead = gettext.NullTranslations()

    def gettext(self, message: str) -> str:
        if self.instead is None or message in _DATE_WORDS or message.startswith(_DATE_CONTEXTS):
            return super().gettext(message)
        return self.instead.gettext(message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        if self.instead is None:
            return super().ngettext(msgid1, msgid2, n)
        return self.instead.ngettext(msgid1, msgid2, n)


def _is_translated(language: str) -> bool:
    locales = [to_locale(language)]
    return any(gettext.find("django", str(folder), locales) for folder in settings.LOCALE_PATHS)


def install() -> None:
    trans_real.DjangoTranslation = InterfaceTranslation  # type: ignore[misc]
    # The site's own language was loaded along with the models.
    vars(trans_real).update(_translations={}, _default=None)
