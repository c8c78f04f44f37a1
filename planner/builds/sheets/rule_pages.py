"""The pages that explain the rules. A rule's text is its docstring, in Markdown."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from planner.builds.policy import current_policy
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Group
from planner.engine.rules.registry import Rule

GROUP_TITLES = {
    Group.SLOTS: _("Slot spacing"),
    Group.LANES: _("Lane counts"),
    Group.POWER: _("Power"),
    Group.MEMORY: _("Memory"),
    Group.COOLING: _("Cooling"),
    Group.PLATFORM: _("Platform"),
}


def _code_html(renderer: object, tokens: list[Token], index: int, *context: object) -> str:
    """The id of a rule links to its page."""
    text = tokens[index].content
    code = format_html("<code>{}</code>", text)
    if text not in RULES:
        return code
    return format_html('<a href="{}">{}</a>', reverse("sheets:rule", args=[text]), code)


_MARKDOWN = MarkdownIt("zero").enable(["backticks", "list"])
_MARKDOWN.add_render_rule("code_inline", _code_html)


@login_not_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    groups = [
        (title, [_summary(rule) for rule in RULES.values() if rule.group == key])
        for key, title in GROUP_TITLES.items()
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
        "group": GROUP_TITLES[shown.group],
        "explanation": SafeString(_MARKDOWN.render(shown.explanation)),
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


def _summary(rule: Rule) -> dict[str, object]:
    """A template would call the rule itself, so it gets this instead."""
    first_paragraph = SafeString(_MARKDOWN.renderInline(rule.explanation.partition("\n\n")[0]))
    return {"id": rule.id, "title": _(rule.title), "text": first_paragraph}
