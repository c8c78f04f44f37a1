"""Short ways to look at what a list gave."""

from textwrap import dedent

from planner.builds.checking import check_document
from planner.builds.lists.document import document_of
from planner.builds.lists.reader import read_list
from planner.builds.report_schema import ReportSchema


def lines_of(text):
    return read_list(dedent(text).strip("\n"))


def parts_of(text):
    """The kind and count of every part that is taken."""
    return [(line.kind, line.count) for line in lines_of(text) if line.taken]


def build_of(text):
    return document_of([line.item for line in lines_of(text) if line.taken])


def totals_of(text):
    """VRAM and RAM, as `rigplan check` reports them."""
    totals = ReportSchema.of(check_document(build_of(text)), None).model_dump()["totals"]
    return totals["vram_gb"], totals["ram_gb"]


def facts_of(line):
    return {key: value for key, value in line.item.get("override", {}).items() if key != "name"}
