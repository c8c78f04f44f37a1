"""Waivers. The builder always records the shortfall, so that a waiver lapses when it grows."""

from dataclasses import replace

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planner import workers
from planner.builds.buildfile import MAX_WAIVER_REASON, Document
from planner.builds.editing.base import Edit
from planner.engine.build import Build
from planner.engine.findings import Finding, Level
from planner.engine.plan import Plan
from planner.engine.rules import RULES


def _waivable(plan: Plan, rule: str) -> list[Finding]:
    found = RULES[rule](plan) if rule in RULES else []
    return [finding for finding in found if finding.level is Level.WAIVABLE]


def _shortfall(findings: list[Finding]) -> float:
    return round(max([0, *(f.numbers.shortfall for f in findings if f.numbers)]), 3)


def with_shortfalls(build: Build) -> Build:
    """A file's bare reasons accept today's shortfall, and must not go on to cover later edits."""
    plan = Plan(build)
    waivers = (
        replace(waiver, shortfall=_shortfall(_waivable(plan, waiver.rule)))
        if waiver.shortfall is None
        else waiver
        for waiver in build.waivers
    )
    return replace(build, waivers=tuple(waivers))


class Waive(Edit):
    dialog = "builds/dialogs/waive.html"

    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        help_text=gettext_lazy("The parts list and any quote will print it."),
        max_length=MAX_WAIVER_REASON,
    )

    def prepare(self) -> None:
        self.rule = self.subject.get("rule", "")
        self.findings = workers.run_if_slow(_waivable, Plan(self.build), self.rule)
        if not self.findings:
            raise ValidationError(_("That check has nothing that can be waived."))
        waiver = self.saved.document.get("waivers", {}).get(self.rule, {})
        self.initial["reason"] = waiver.get("reason", "")

    def edited(self) -> tuple[Document, str]:
        waiver = {"reason": self.cleaned_data["reason"], "shortfall": _shortfall(self.findings)}
        waivers = {**self.saved.document.get("waivers", {}), self.rule: waiver}
        return self.having(waivers=waivers), _("Waive “%s”") % self.findings[0].title


class Unwaive(Edit):
    def edited(self) -> tuple[Document, str]:
        rule, waivers = self.subject.get("rule"), dict(self.saved.document.get("waivers", {}))
        if waivers.pop(rule, None) is None:
            raise ValidationError(_("That waiver has already been removed."))
        return self.having(waivers=waivers), _("Remove the waiver of %s") % rule
