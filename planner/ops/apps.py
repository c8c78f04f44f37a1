from functools import cache

from django.apps import AppConfig
from django.utils import translation

from planner.engine.text import Translate, use_translator
from planner.ops import translations


@cache
def _translator(language: str | None) -> Translate:
    # Looking each sentence up afresh would take a third of a check's time.
    @cache
    def translate(message: str) -> str:
        with translation.override(language):
            return translation.gettext(message)

    return translate


class OpsConfig(AppConfig):
    name = "planner.ops"

    def ready(self) -> None:
        translations.install()
        use_translator(lambda: _translator(translation.get_language()))
