"""Tops up the case fans until `case-airflow` is satisfied."""

from dataclasses import replace
from math import ceil

from planner.engine.build import Build, Policy
from planner.engine.parts import Accessory, Case
from planner.engine.power.load import FAN_W, load_of
from planner.engine.rules.airflow import WATTS_PER_FAN, fan_places
from planner.engine.search.lines import MAX_SEARCH_UNITS, plus
from planner.engine.search.shortlists import accessories
from planner.engine.search.stock import Stock


def with_fans(build: Build, stock: Stock) -> Build:
    """The build with more of the cheapest fan that its case takes, as far as there are places."""
    case = None if build.server else build.case
    if case is None or (fan := fan_for(case, stock)) is None:
        return build
    load = load_of(build)
    added = len(build.accessories("case_fan"))
    more = fans_to_add(case, added, load.cards_w + load.rest_w, build.policy)
    return replace(build, items=plus(build.items, fan, more)) if more else build


def fans_to_add(case: Case, added: int, load_w: float, policy: Policy) -> int:
    """Each new fan adds to the load too. A case that does not say is taken to come with none."""
    if case.is_open_frame or policy[WATTS_PER_FAN] <= FAN_W:
        return 0
    fitted = added + (case.fans_included or 0)
    more = ceil((load_w - fitted * policy[WATTS_PER_FAN]) / (policy[WATTS_PER_FAN] - FAN_W))
    if case.fan_mounts is not None:
        more = min(more, fan_places(case) - fitted)
    return max(min(more, MAX_SEARCH_UNITS - added), 0)


def fan_for(case: Case, stock: Stock) -> Accessory | None:
    sizes = {layout.partition("x")[2] for m in case.fan_mounts or () for layout in m.layouts}
    fitting = (
        fan
        for fan in accessories(stock, "case_fan")
        if fan.price is not None and (case.fan_mounts is None or str(fan.size_mm) in sizes)
    )
    return next(fitting, None)
