"""Finds out what a rule really reads, to compare with what it declares."""

import sys
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from unittest.mock import patch

from planner.engine.build import Build, Card, Item, Policy
from planner.engine.parts import KINDS, Part
from planner.engine.placement import place as placement
from planner.engine.placement.layout import Layout
from planner.engine.plan import Plan
from planner.engine.power import split

# These name a part, or say where its facts come from.
WORDING = {"id", "name", "full_name", "key", "identity", "is_catalog_product"}
WORDING |= {"unconfirmed", "bulk", "overridden", "assumed", "inherited"}
WATCHED = {kind: {field.name for field in fields(kind)} for kind in KINDS.values()}
WATCHED[Build] = {"name", "site", "workload", "mission_critical", "currency"}
WATCHED[Item] = {"power_limit_w", "owned", "locked"}
# Parts of the layout that no seat depends on: only a rule that uses one reads what is behind it.
SIDE_RESULTS = {"radiators": "seat_radiators", "gpu_clearance_mm": "_clearance"}


class Recorder:
    def __init__(self, rule):
        self.declared = {
            kind: {name for f in rule.reads if issubclass(kind, f.kind) for name in f.names}
            for kind in WATCHED
        }
        self.undeclared = set()
        self.behind = {name: set() for name in SIDE_RESULTS}

    @contextmanager
    def into(self, reads):
        outer, self.undeclared = self.undeclared, reads
        yield
        self.undeclared = outer

    def read(self, thing, name):
        kind = Item if isinstance(thing, Card) else type(thing)
        if kind is Layout:
            self.undeclared |= self.behind.get(name, set())
        elif name in self.declared[kind] or (name in WORDING and issubclass(kind, Part)):
            # A declared property stands for the fields that it is worked out from.
            with self.into(set()):
                return object.__getattribute__(thing, name)
        elif name in WATCHED[kind]:
            self.undeclared.add(f"{kind.__name__}.{name}")
        return object.__getattribute__(thing, name)

    @contextmanager
    def watching(self):
        def getattribute(thing, name):
            copies = sys._getframe(1).f_code.co_name in ("__eq__", "__hash__", "replace", "cards")
            if copies or name.startswith("__"):
                return object.__getattribute__(thing, name)
            return self.read(thing, name)

        def set_aside(result):
            compute = getattr(placement, SIDE_RESULTS[result])

            def computed(*args, **kwargs):
                with self.into(self.behind[result]):
                    return compute(*args, **kwargs)

            return computed

        with ExitStack() as patches:
            for kind in (Part, Build, Item, Card, Layout):
                patches.enter_context(patch.object(kind, "__getattribute__", getattribute))
            for result, function in SIDE_RESULTS.items():
                patches.enter_context(patch.object(placement, function, set_aside(result)))
            # A cached answer would hide the reads behind it.
            patches.enter_context(
                patch.object(split, "_best_shares", split._best_shares.__wrapped__)
            )
            yield


def undeclared_reads(rule, builds):
    """The facts that the rule reads on these builds without declaring them, and the kinds."""
    recorder = Recorder(rule)
    with recorder.watching():
        findings = [rule(Plan(replace(build))) for build in builds]
    for build, found in zip(builds, findings, strict=True):
        for kind in {type(line.part) for line in build.items}:
            if not rule.reads_kind(kind) and rule(Plan(_without(kind, build))) != found:
                recorder.undeclared.add(kind.__name__)
    return recorder.undeclared


def _without(kind, build):
    return replace(build, items=tuple(n for n in build.items if not isinstance(n.part, kind)))


def thresholds_read(rule, builds):
    """Those that the rule reads itself, once its layout and power are worked out."""
    plans = [Plan(build) for build in builds]
    assert all(plan.layout and plan.power for plan in plans)
    with patch.object(Policy, "__getitem__", autospec=True, side_effect=Policy.__getitem__) as get:
        for plan in plans:
            rule(plan)
    return {call.args[1] for call in get.call_args_list}
