"""Skips the parts that one build cannot hold, such as a second case, and gives the reason."""

import re
from collections import Counter
from dataclasses import replace

from django.utils.translation import gettext as _

from planner.builds.adapter.documents import MAX_BUILD_GPUS, MAX_BUILD_PIECES
from planner.builds.buildfile import MAX_BUILD_LINES, MAX_LINE_COUNT
from planner.builds.lists.facts import valid_facts
from planner.builds.lists.line import ListLine
from planner.builds.lists.occurrences.occurrence import known_facts
from planner.builds.lists.products.lookup import PartLookup
from planner.builds.lists.words.patterns import pattern
from planner.engine.build import IN_A_BAREBONE

_REDUNDANCY = pattern(r"(?<![\d.])([1-6]) ?\+ ?([0-6])(?![\d.])")


def as_one_machine(lines: list[ListLine], catalog: PartLookup) -> list[ListLine]:
    lines = _with_one_barebone(list(lines), catalog)
    first: dict[str, int] = {}
    used: Counter[str] = Counter()
    for at, line in enumerate(lines):
        if not line.taken:
            continue
        if line.kind in ("motherboard", "server", "case"):
            line = _only_one(line, first)
        if line.taken and (reason := _past_a_limit(line, used)):
            line = line.skipped(reason)
        if line.taken:
            used.update({"items": 1, "pieces": line.count, str(line.kind): line.count})
        lines[at] = line
    cpu = next((line for line in lines if line.taken and line.kind == "cpu"), None)
    socket = known_facts(cpu, catalog).get("socket") if cpu else None
    return [with_cooler_sockets(line, socket) for line in lines]


def with_cooler_sockets(line: ListLine, socket: str | None) -> ListLine:
    """Keeps a cooler's typed sockets only if they include the CPU's.

    People name some of its sockets, not all, so a missing one proves nothing.
    """
    facts = dict(line.override)
    if line.kind != "cooler" or not line.item or socket in facts.get("sockets", [socket]):
        return line
    del facts["sockets"]
    return replace(line, item={**line.item, "override": facts})


def _only_one(line: ListLine, first: dict[str, int]) -> ListLine:
    if line.kind in first:
        return line.skipped(_("A build has only one, and line %d gives it.") % first[line.kind])
    first[str(line.kind)] = line.line
    if line.count > 1:
        return line.with_count(1, _("%d are listed, but a build is one machine.") % line.count)
    return line


def _past_a_limit(line: ListLine, used: Counter[str]) -> str:
    if line.kind == "gpu" and used["gpu"] + line.count > MAX_BUILD_GPUS:
        return _("A build has at most %d GPUs.") % MAX_BUILD_GPUS
    if line.count > MAX_LINE_COUNT:
        return _("A build has at most %d of one item.") % MAX_LINE_COUNT
    if used["items"] == MAX_BUILD_LINES:
        return _("A build has at most %d items.") % MAX_BUILD_LINES
    if used["pieces"] + line.count > MAX_BUILD_PIECES:
        return _("A build has at most %d pieces.") % MAX_BUILD_PIECES
    return ""


def _with_one_barebone(lines: list[ListLine], catalog: PartLookup) -> list[ListLine]:
    """A barebone has its own board, case, coolers and supplies. Listed supplies describe it."""
    taken = [(at, line) for at, line in enumerate(lines) if line.taken]
    place, server = next(((at, line) for at, line in taken if line.kind == "server"), (0, None))
    if server is None:
        return lines
    boards = [line for _at, line in taken if line.kind == "motherboard"]
    names_a_model = server.match != "stand-in" or re.search(r"\d{3}|\d g\d", server.name.lower())
    if boards and not names_a_model:
        # "Server: home-built" is a name for the machine, not a product.
        reason = _("The machine is built on the board of line %d.") % boards[0].line
        return [
            line.skipped(reason) if line.taken and line.kind == "server" else line for line in lines
        ]
    supplies = [line for _at, line in taken if line.kind == "psu"]
    lines[place] = _with_supplies(server, supplies, catalog)
    for at, line in taken:
        if line.kind in IN_A_BAREBONE:
            lines[at] = line.skipped(_("It is part of the barebone of line %d.") % server.line)
    return lines


def _with_supplies(server: ListLine, supplies: list[ListLine], catalog: PartLookup) -> ListLine:
    stated = [known_facts(supply, catalog) for supply in supplies]
    outputs = {facts.get("output_230v_w") for facts in stated}
    watts = outputs.pop() if len(outputs) == 1 else None
    if not watts or not server.item:
        return server
    facts = {"output_230v_w": watts, "efficiency": stated[0].get("efficiency")}
    count = sum(supply.count for supply in supplies)
    redundancy = _REDUNDANCY.search(supplies[0].text)
    if redundancy and int(redundancy[1]) + int(redundancy[2]) == count:
        facts |= {"supplies_needed": int(redundancy[1]), "supplies_spare": int(redundancy[2])}
    elif count == 1 and not server.part:
        facts |= {"supplies_needed": 1, "supplies_spare": 0}
    known = catalog.records("server", [server.part])[0] if server.part else {}
    changed = {k: v for k, v in valid_facts("server", facts).items() if known.get(k) != v}
    if not changed:
        return server
    override = {**server.override, **changed}
    note = _("Its supplies are those of line %d.") % supplies[0].line
    return replace(server, item={**server.item, "override": override}, note=note)
