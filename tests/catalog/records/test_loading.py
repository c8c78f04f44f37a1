import pytest

from catalog.kinds import KINDS
from catalog.records.loading import record_of, records
from catalog.services import editing
from tests.catalog.factories import CaseFactory, MotherboardFactory, a_record


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_record_reads_back_the_same(db, kind):
    record = a_record(kind)
    assert record_of(editing.save_record(record=record)) == record


def test_rows_that_are_not_on_file_differ_from_having_none(db):
    case = CaseFactory(riser_mounts=None, radiator_mounts=[])
    assert (record_of(case)["riser_mounts"], record_of(case)["radiator_mounts"]) == (None, [])


def test_many_boards_take_as_many_queries_as_one(db, django_assert_num_queries):
    rule = {
        "slots_filled": ["PCIE2"],
        "effects": [{"slot": "PCIE1", "lanes": 8}, {"slot": "PCIE2", "lanes": 4}],
    }
    slugs = [MotherboardFactory(sharing=[rule] * count).slug for count in (1, 2, 3)]
    # Parts, boards, slots, rules, effects, M.2 sockets and switches.
    with django_assert_num_queries(7):
        found = records([*reversed(slugs), "unknown", "nul\x00"])
    assert [len(board["sharing"]) for board in found] == [3, 2, 1]
    assert [effect["lanes"] for effect in found[0]["sharing"][2]["effects"]] == [8, 4]
