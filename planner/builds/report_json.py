"""A report as the JSON that `rigplan check --json` and the API give."""

from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from planner.builds.adapter import to_document
from planner.builds.checking import hints_of
from planner.common.rounding import rounded
from planner.engine.findings import Finding, Level
from planner.engine.fixes.values import Fix, FoundFixes
from planner.engine.placement.layout import Seat
from planner.engine.questions.asking import Question, questions_of
from planner.engine.report import BomLine, Report


def report_json(report: Report, fixes: FoundFixes | None = None) -> dict[str, Any]:
    """Passed checks stand apart, under `passed`, so that `findings` is what needs attention."""
    price, power, layout = report.price, report.power, report.layout
    currency = price.currency
    return {
        "name": report.build.name,
        "verdict": report.verdict.value,
        "findings": [
            _finding(finding, (fixes or FoundFixes()).get(finding, ()), currency)
            for finding in report.findings
            if finding.level is not Level.PASS
        ],
        "fixes_cut_short": fixes is not None and fixes.cut_short,
        "questions": [_question(report, question) for question in questions_of(report)],
        "passed": [
            {"rule": finding.rule, "message": finding.message, "rests_on": list(finding.rests_on)}
            for finding in report.findings
            if finding.level is Level.PASS
        ],
        "placement": [_seat(seat) for seat in layout.seats if seat.card and seat.slot],
        "other_cards": [_seat(seat) for seat in layout.seats if not seat.card and seat.slot],
        "settings": list(layout.settings),
        "totals": {
            "vram_gb": report.vram_gb,
            "ram_gb": report.ram_gb,
            "load_w": power.load_w,
            "capacity_w": power.capacity_w,
            "wall_w": power.wall_w,
            "price": money_text(price.amount, currency),
            "currency": currency,
            "unpriced": price.unpriced,
            "estimated": money_text(price.estimated, currency),
            "stale": money_text(price.stale, currency),
        },
        "parts": [_part(line, currency) for line in report.bom],
        "growth": report.growth and asdict(report.growth),
    }


def money_text(amount: Decimal | None, currency: str) -> str | None:
    """A decimal string with the currency's number of places."""
    return None if amount is None else f"{rounded(amount, currency):f}"


def _finding(finding: Finding, fixes: Sequence[Fix], currency: str) -> dict[str, Any]:
    numbers = finding.numbers
    return {
        "rule": finding.rule,
        "level": finding.level.word,
        "waivable": finding.level is Level.WAIVABLE,
        "waived": finding.waived,
        "waiver": finding.waiver,
        "title": finding.title,
        "message": finding.message,
        "needed": numbers and _plain(numbers.needed),
        "available": numbers and _plain(numbers.available),
        "unit": numbers and numbers.unit,
        "parts": list(finding.part_ids),
        "rests_on": list(finding.rests_on),
        "fixes": [
            {
                "label": fix.label,
                "price_change": money_text(fix.price_change, currency),
                "note": fix.note,
                "build": to_document(fix.build),
            }
            for fix in fixes
        ],
    }


def _question(report: Report, question: Question) -> dict[str, Any]:
    hints = hints_of(report, question)
    items = enumerate(report.build.items, 1)
    return {
        "text": question.text,
        "part": question.part.id,
        "items": [number for number, item in items if question.part in (item.part, item.riser)],
        "facts": [
            {"fact": fact, "hint": hints[fact].text if fact in hints else None}
            for fact in question.facts
        ],
        "rules": list(question.rules),
    }


def _plain(number: float) -> float:
    return int(number) if number == int(number) else round(number, 3)


def _seat(seat: Seat) -> dict[str, Any]:
    return {
        "part": seat.part.id,
        "card": seat.card,
        "slot": seat.slot,
        "position": seat.position,
        "lanes": seat.lanes,
        "gen": seat.gen,
        "mount": seat.mount,
    }


def _part(line: BomLine, currency: str) -> dict[str, Any]:
    return {
        "part": line.part.id,
        "name": line.part.full_name,
        "mpn": line.part.mpn or None,
        "count": line.count,
        "unit_price": money_text(line.part.price, currency),
        "owned": line.owned,
        "assumed": sorted(line.part.assumed),
    }
