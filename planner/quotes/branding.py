"""The company's name, logo and colour on the site's pages and its documents."""

import re

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_safe

from planner.common.colours import WHITE, mixed, readable
from planner.common.pictures import lasting_response
from planner.quotes.models import Company, Logo

# The backgrounds of `colours.css` on which the accent is hardest to read, and the cards'.
_LIGHT_SUNKEN, _DARK_SUNKEN, _DARK_SURFACE = "#e9eef4", "#222c3a", "#18202b"
_USUAL_ON_PAPER = "#1b3a78"


def context(request: HttpRequest) -> dict[str, object]:
    brands = Company.objects.values("name", "logo", "accent")
    return {"brand": SimpleLazyObject(lambda: brands.first() or {})}


def on_paper(accent: str) -> str:
    """For text on white or on a tint, and behind white text."""
    return readable(accent, on=(_LIGHT_SUNKEN,)) if accent else _USUAL_ON_PAPER


def palettes(accent: str) -> list[dict[str, str]]:
    """The variables that replace those of `colours.css`, for the light scheme and the dark."""
    light, dark = mixed(WHITE, accent, 0.12), mixed(_DARK_SURFACE, accent, 0.12)
    return [
        {"--accent": readable(accent, on=(sunken, soft)), "--accent-soft": soft}
        for sunken, soft in ((_LIGHT_SUNKEN, light), (_DARK_SUNKEN, dark))
    ]


@login_not_required
@require_safe
def style_sheet(request: HttpRequest, digits: str) -> HttpResponse:
    if not re.fullmatch("[0-9a-f]{6}", digits):
        raise Http404
    light, dark = (
        " ".join(f"{name}: {value};" for name, value in palette.items())
        for palette in palettes(f"#{digits}")
    )
    when_dark = "@media screen and (prefers-color-scheme: dark)"
    return lasting_response(
        f":root {{ {light} }}\n{when_dark} {{ :root {{ {dark} }} }}\n", "text/css"
    )


@login_not_required
@require_safe
def logo(request: HttpRequest, digest: str) -> HttpResponse:
    get_object_or_404(Company, logo=digest)
    return lasting_response(bytes(Logo.objects.get(digest=digest).png), "image/png")
