"""The checks column: the verdict in words, and findings sorted by what they ask of the reader."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.adapter import to_document
from planner.engine.build import Build, Waiver
from planner.engine.findings import Finding, Level
from planner.engine.fixes.values import Fix, FoundFixes
from planner.engine.questions.asking import questions_of
from planner.engine.report import Report, Verdict
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Display


@dataclass(frozen=True)
class FixButton:
    """A fix, with the document that its button sends."""

    fix: Fix
    document: str

    @property
    def headline(self) -> str:
        """A label that only strings the changes together gives way to the first of them."""
        return self.fix.label.partition("; ")[0]

    @property
    def details(self) -> list[str]:
        """Every change that the headline does not already spell out."""
        return [change.text for change in self.fix.changes if change.text != self.headline]


@dataclass(frozen=True)
class ShownProblem:
    finding: Finding
    offers: list[FixButton]
    searched_fully: bool
    fixed_above: bool = False  # some of its fixes stand under earlier problems

    @property
    def waivable(self) -> bool:
        return self.finding.level is Level.WAIVABLE


@dataclass(frozen=True)
class Checks:
    problems: list[ShownProblem]
    waiting: list[ShownProblem]  # unknowns that the questions ask about
    waived: list[Finding]
    idle_waivers: list[Waiver]  # those that have no finding to cover at present
    notes: list[Finding]
    unchecked: list[Finding]  # notes on missing facts that could hide no error
    passed: list[Finding]

    @property
    def wall_notes(self) -> list[Finding]:
        return [note for note in self.notes if Display.WALL_METER in RULES[note.rule].shown_on]

    @property
    def waiting_has_fixes(self) -> bool:
        return any(problem.offers for problem in self.waiting)

    @property
    def may_have_fixes(self) -> bool:
        return bool(self.problems or self.waiting)


def document_json(build: Build) -> str:
    return json.dumps(to_document(build), separators=(",", ":"))


def _without_repeats(problems: Iterable[ShownProblem]) -> Iterator[ShownProblem]:
    shown: set[str] = set()
    for problem in problems:
        new = [offer for offer in problem.offers if offer.document not in shown]
        yield replace(problem, offers=new, fixed_above=len(new) < len(problem.offers))
        shown.update(offer.document for offer in new)


def checks_of(report: Report, fixes: FoundFixes | None = None) -> Checks:
    findings = report.findings
    idle = Counter(report.build.waivers) - Counter(filter(None, (f.waiver_given for f in findings)))
    found = FoundFixes() if fixes is None else fixes
    problems = [
        ShownProblem(
            f,
            [FixButton(fix, document_json(fix.build)) for fix in found.get(f, ())],
            searched_fully=fixes is not None and f not in found.unfinished,
        )
        for f in findings
        if f.level >= Level.WARNING and not f.waived
    ]
    return Checks(
        problems=list(_without_repeats(p for p in problems if not p.finding.asks)),
        waiting=[problem for problem in problems if problem.finding.asks],
        waived=[f for f in findings if f.waived],
        idle_waivers=list(idle.elements()),
        notes=[f for f in findings if f.level is Level.NOTE and not f.asks],
        unchecked=[f for f in findings if f.level is Level.NOTE and f.asks],
        passed=[f for f in findings if f.level is Level.PASS],
    )


def verdict_word(verdict: Verdict) -> str:
    return {
        Verdict.VALID: _("Valid"),
        Verdict.INVALID: _("Not valid"),
        Verdict.INCOMPLETE: _("Incomplete"),
        Verdict.UNVERIFIED: _("Unverified"),
    }[verdict]


def headline(report: Report) -> str:
    """Such as “Not valid: 1 error, 2 warnings”."""
    errors = sum(f.blocks for f in report.findings)
    missing = len(report.build.missing_kinds)
    questions = len(questions_of(report))
    unknown = sum(f.level is Level.UNKNOWN and not f.asks for f in report.findings)
    warnings = sum(f.level is Level.WARNING for f in report.findings)
    waived = sum(f.waived for f in report.findings)
    counts = (
        (errors, ngettext("%d error", "%d errors", errors)),
        (missing, ngettext("%d part to choose", "%d parts to choose", missing)),
        (questions, ngettext("%d question", "%d questions", questions)),
        (unknown, ngettext("%d unknown", "%d unknowns", unknown)),
        (warnings, ngettext("%d warning", "%d warnings", warnings)),
        (waived, ngettext("%d waiver", "%d waivers", waived)),
    )
    detail = ", ".join(text % count for count, text in counts if count)
    word = verdict_word(report.verdict)
    if report.verdict is Verdict.VALID and report.outlets:
        word = _("Valid on %s") % report.outlets.text
    return ": ".join(filter(None, (word, detail)))
