"""The pages that explain the rules. A rule's text is its docstring."""

import re
from collections.abc import Iterator

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from planner.builds.policy import current_policy
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Group
from planner.engine.rules.registry import Rule


def _groups() -> dict[Group, str]:
    return {
        Group.SLOTS: _("Slot spacing"),
        Group.LANES: _("Lane counts"),
        Group.POWER: _("Power"),
        Group.MEMORY: _("Memory"),
        Group.COOLING: _("Cooling"),
        Group.PLATFORM: _("Platform"),
    }


@login_not_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    groups = [
        (title, [_summary(rule) for rule in RULES.values() if rule.group == key])
        for key, title in _groups().items()
    ]
    return render(request, "sheets/rules.html", {"groups": groups})


@login_not_required
@require_safe
def rule(request: HttpRequest, id: str) -> HttpResponse:
    if id not in RULES:
        raise Http404
    shown, policy = RULES[id], current_policy()
    context = {
        "rule": _summary(shown),
        "group": _groups()[shown.group],
        "blocks": list(map(_block_html, _blocks(shown.explanation))),
        "thresholds": [(capfirst(_(each.label)), policy[each]) for each in shown.thresholds],
        "related": [
            _summary(r) for r in RULES.values() if r.group == shown.group and r is not shown
        ],
    }
    return render(request, "sheets/rule.html", context)


@login_not_required
@require_safe
def not_checked(request: HttpRequest) -> HttpResponse:
    return render(request, "sheets/not_checked.html")


def _summary(rule: Rule) -> dict[str, str]:
    """A template would call the rule itself, so it gets this instead."""
    return {"id": rule.id, "title": _(rule.title), "text": _inline(_blocks(rule.explanation)[0])}


def _blocks(explanation: str) -> list[str]:
    return re.split(r"\n\s*\n", explanation)


def _block_html(block: str) -> SafeString:
    """A paragraph, which may end in a list of lines that begin with a dash."""
    lead, *entries = re.split(r"(?m)^\s*- ", block)
    html = format_html("<p>{}</p>", _inline(lead)) if lead.strip() else SafeString()
    if entries:
        items = format_html_join("", "<li>{}</li>", ((_inline(entry),) for entry in entries))
        html += format_html("<ul>{}</ul>", items)
    return html


def _inline(text: str) -> SafeString:
    return SafeString("".join(_spans(" ".join(text.split()))))


def _spans(text: str) -> Iterator[str]:
    for index, span in enumerate(text.split("`")):
        if index % 2 == 0:
            yield conditional_escape(span)
        elif span in RULES:
            url = reverse("sheets:rule", args=[span])
            yield format_html('<a href="{}"><code>{}</code></a>', url, span)
        else:
            yield format_html("<code>{}</code>", span)
