"""Advice, arranged for its page."""

import json
from typing import Any

from planner.advisor import wording
from planner.advisor.charts import ChartFrame
from planner.advisor.page_form import advice_url
from planner.builds.adapter import to_document
from planner.builds.sheets.wording import price_caveats
from planner.engine.advice.recommendations import as_offered
from planner.engine.advice.values import (
    MAX_ADVISED_CARDS,
    Advice,
    FoundBuild,
    Recommendation,
    WayOut,
)
from planner.engine.build import Build
from planner.engine.workloads.gpu_memory import Estimate, estimate
from planner.engine.workloads.job import job_of
from planner.engine.workloads.system_ram import ram_for
from planner.engine.workloads.wording import assumptions, part_label
from planner.products.wording import cards_text

Context = dict[str, Any]
# Prices and speeds within this factor would be one point on the plot.
_ALIKE = 1.05


def results_of(advice: Advice) -> Context:
    job, options = job_of(advice.question.workload), advice.recommended_first
    sized = options[0].memory if options else None
    too_large = advice.blocked and advice.blocked.limit == "memory"
    most_gpus = MAX_ADVISED_CARDS - advice.question.spare_cards
    gpus = advice.question.gpus or (most_gpus if too_large else 1)
    ways = advice.blocked.ways_out if advice.blocked else advice.alternatives
    return {
        "advice": advice,
        "currency": advice.question.currency,
        "options": [_option(option) for option in options],
        "other_vendor": advice.other_vendor and _option(advice.other_vendor),
        "proof": wording.proof(advice),
        "ways_out": [_way(way) for way in ways],
        "memory": job and _memory(sized or estimate(job, gpus)),
        "plot": None if advice.among_products else _plot(advice),
    }


def _document(build: Build) -> str:
    return json.dumps(to_document(build))


def _option(option: Recommendation) -> Context:
    build = option.report.build
    return {
        "option": option,
        "cards": cards_text(build),
        "owned_cards": sum(n.count for n in build.items if n.owned and n.part.kind == "gpu"),
        "speed": wording.speed_words(option),
        "setup": wording.setup_of(build),
        "parts": [*wording.main_parts(option), *wording.totals(option)],
        "price_caveats": price_caveats(option.report.price),
        "document": _document(build),
    }


def _way(way: WayOut) -> Context:
    return {
        "label": way.label,
        "cost": wording.way_out_cost(way),
        "within": not way.more_money,
        "build": wording.way_out_build(way),
        "catch": way.option.caveat if way.option.drawbacks else "",
        "address": advice_url(way.question),
    }


def _memory(sized: Estimate) -> Context:
    return {
        "estimate": sized,
        "parts": [
            (part_label(name), gib, gib * sized.gpus, f"{gib / sized.per_gpu_gib:.3f}")
            for name, gib in sized.on_card
        ],
        "ram_gb": ram_for(sized.job, sized.gpus),
        "assumptions": assumptions(sized),
    }


def _is_no_better(rung: FoundBuild, option: Recommendation) -> bool:
    return rung.pace <= option.pace * _ALIKE and float(rung.cost) * _ALIKE >= option.price


def _plot(advice: Advice) -> Context | None:
    """The options, and the builds that would be good buys at other prices."""
    rows: list[Context] = [
        {"build": option.report.build, "price": option.price, "pace": option.pace, "number": number}
        for number, option in enumerate(advice.recommended_first, 1)
    ]
    sound = [option for option in advice.options if option.kind == "fastest" or option.recommended]
    for rung in advice.ladder:
        if not any(_is_no_better(rung, option) for option in sound):
            build = as_offered(advice.question, rung)
            rows.append({"build": build, "price": rung.price.amount, "pace": rung.pace})
    rows = sorted((row for row in rows if row["pace"]), key=lambda row: row["price"])
    if len(rows) < 2:
        return None
    frame = ChartFrame.around(float(rows[-1]["price"]), max(row["pace"] for row in rows))
    for row in rows:
        build = row["build"]
        row.update(
            cards=cards_text(build),
            speed=wording.pace_words(build, row["pace"]),
            document=_document(build),
            x=frame.x(float(row["price"])),
            y=frame.y(row["pace"]),
        )
    return {"axes": frame.axes(), "rows": rows, "unit": wording.pace_unit(advice.question.workload)}
