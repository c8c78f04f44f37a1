"""What a search keeps with the stock serves only readers of the same language."""

from planner.engine import text
from planner.engine.build import Build
from planner.engine.fixes.repair import make_valid
from planner.engine.search import constraint_checks
from planner.engine.search.stock import Stock
from tests.engine import parts as made


def test_a_search_never_reads_findings_that_were_worded_for_another_reader(monkeypatch):
    parts = [item.part for item in made.a_build().items]
    stock, findings_of = Stock(parts), constraint_checks.ConstraintChecker._findings_of
    bare = Build(items=tuple(i for i in made.a_build().items if i.part.kind == "gpu"))
    read = []

    def recorded(*given):
        read.append(findings := findings_of(*given))
        return findings

    monkeypatch.setattr(constraint_checks.ConstraintChecker, "_findings_of", recorded)

    def results_read(translate):
        monkeypatch.setattr(text, "_choose", lambda: translate)
        before = len(read)
        assert make_valid(bare, stock).build is not None
        return {id(findings) for findings in read[before:]}

    def german(template):
        return f"de: {template}"

    first = results_read(str)
    assert first & results_read(str)
    assert not first & results_read(german)
