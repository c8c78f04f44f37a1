"""SAS drives need a controller, and a bay."""

from planner.engine.build import Item
from planner.engine.check import check
from planner.engine.findings import Level
from planner.engine.fixes.repair import make_valid
from planner.engine.report import Verdict
from planner.engine.search.stock import Stock
from tests.engine.parts import a_build, a_drive, a_raid_card, a_server
from tests.engine.rules.judging import level_of

DISK = a_drive(id="disk", interface="sas")


def test_sas_drives_need_a_raid_card():
    assert level_of("sas-controller", a_build()) is None
    assert level_of("sas-controller", a_build(drive=DISK)) is Level.WAIVABLE
    assert check(a_build(drive=DISK, extras=[a_raid_card()])).verdict is Verdict.VALID


def test_sas_drives_take_a_barebones_bays():
    def level(count):
        drives = [a_drive(), Item(DISK, count)]
        return level_of("storage", a_build(server=a_server(drive_bays=8), drive=drives))

    assert (level(8), level(9)) == (Level.PASS, Level.HARD)


def test_a_repair_swaps_a_sas_drive_only_if_it_has_no_controller():
    stock = Stock([a_drive(), a_raid_card()])
    without = make_valid(a_build(drive=DISK), stock).build
    assert [drive.id for drive in without.units(type(DISK))] == ["test-drive"]
    kept = make_valid(a_build(drive=DISK, extras=[a_raid_card()]), stock).build
    assert DISK in kept.units(type(DISK))
