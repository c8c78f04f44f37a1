"""`{% load builder %}`: the wording that the builder's templates share."""

import re

from django import template
from django.http import HttpRequest
from django.utils.safestring import SafeData, mark_safe

from planner.builds.access import builds_for
from planner.builds.editing import waivers
from planner.builds.page import checks
from planner.builds.sheets import wording
from planner.builds.slot_choices import slot_choices
from planner.common.locales import format_number

register = template.Library()
register.filter("headline", checks.headline)
register.filter("verdict_word", checks.verdict_word)
register.filter("finding_ref", waivers.finding_ref)
register.filter("waiver_ref", waivers.waiver_ref)
register.simple_tag(slot_choices)
for _word in ("card_label", "level_word", "link_text", "price_caveats", "total_text", "where_text"):
    register.filter(_word, getattr(wording, _word))

RECENT_BUILDS_OFFERED = 5
MM_PER_INCH = 25.4
_LENGTH = re.compile(r"(?<![\w.,])(\d+(?:[.,]\d+)?)\smm\b(?!\s(?:radiator|fan))")


@register.inclusion_tag("builds/add_part.html", takes_context=True)
def add_to_a_build(context: template.RequestContext, part: object) -> dict[str, object]:
    builds = builds_for(context.request).only("key", "name", "version")
    return {"part": part, "builds": builds[:RECENT_BUILDS_OFFERED]}


@register.filter
def lengths(text: str, request: HttpRequest) -> str:
    """In inches for a reader who chose them. Radiators and fans keep their metric names."""
    if not request.COOKIES.get("inches"):
        return text
    converted = _LENGTH.sub(_inches, text)
    return mark_safe(converted) if isinstance(text, SafeData) else converted


def _inches(match: re.Match[str]) -> str:
    # No length has three decimals, so a mark before three digits groups thousands.
    digits = re.sub(r"[.,](?=\d{3}$)", "", match[1]).replace(",", ".")
    return f"{format_number(float(digits) / MM_PER_INCH, 2)}\xa0in"
