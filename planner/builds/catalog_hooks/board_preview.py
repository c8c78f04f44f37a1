"""Tries cards in a motherboard that has not been published yet."""

from dataclasses import replace

from django.db.models import F

from catalog.models import Cpu as CpuRow
from planner.builds.adapter import to_build
from planner.builds.checking import check_build
from planner.engine.build import Item
from planner.engine.findings import Level
from planner.engine.partial import Role
from planner.engine.parts import Motherboard
from planner.engine.report import Report
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Group


def try_board(*, board: Motherboard, gpu: str, count: int, cpu: str = "", case: str = "") -> Report:
    """The report of a partial build, cut down to what the board has a say in."""
    chosen = [(cpu or _cheapest_cpu(board), board.sockets or 1), (case, 1)]
    lines = [{"part": slug, "count": number} for slug, number in chosen if slug]
    others = to_build({"parts": [{"part": gpu, "count": count}, *lines]})
    report = check_build(
        replace(others, items=(*others.items, Item(board))), growth=False, bases=False
    )
    rules = {r.id for r in RULES.values() if r.group is Group.SLOTS or Role.HOST in r.roles}
    findings = (f for f in report.findings if f.level >= Level.WARNING and f.rule in rules)
    return replace(report, findings=tuple(findings))


def _cheapest_cpu(board: Motherboard) -> str:
    cpus = CpuRow.objects.filter(state="active", socket=board.socket or "")
    cpus = cpus.exclude(max_sockets__lt=board.sockets or 1)
    if board.cpu_families:
        cpus = cpus.filter(family__in=board.cpu_families)
    ordered = cpus.order_by(F("price").asc(nulls_last=True), "slug")
    return ordered.values_list("slug", flat=True).first() or ""
