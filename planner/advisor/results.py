"""Advice, arranged for its page."""

import json
from typing import Any

from planner.advisor.charts import ChartFrame
from planner.advisor.page_form import advice_url
from planner.advisor.wording import key_figures, proof, way_out_cost
from planner.builds.adapter import to_document
from planner.builds.sheets.wording import price_caveats
from planner.engine.advice.recommendations import named
from planner.engine.advice.values import MAX_ADVISED_CARDS, Advice, Recommendation
from planner.engine.build import Build
from planner.engine.findings import Level
from planner.engine.totals import bom_of, price_of, vram_of
from planner.engine.workloads.gpu_memory import Estimate, estimate
from planner.engine.workloads.job import job_of
from planner.engine.workloads.system_ram import ram_for
from planner.engine.workloads.wording import assumptions, part_label

Context = dict[str, Any]


def results_of(advice: Advice) -> Context:
    job = job_of(advice.question.workload)
    sized = advice.options[0].memory if advice.options else None
    too_large = advice.blocked and advice.blocked.limit == "memory"
    most_gpus = MAX_ADVISED_CARDS - advice.question.spare_cards
    gpus = advice.question.gpus or (most_gpus if too_large else 1)
    ways = advice.blocked.ways_out if advice.blocked else ()
    return {
        "advice": advice,
        "currency": advice.question.currency,
        "options": [_option(option) for option in advice.options],
        "other_vendor": advice.other_vendor and _option(advice.other_vendor),
        "proof": proof(advice),
        "ways_out": [
            {
                "label": way.label,
                "cost": way_out_cost(way),
                "within": not way.more_money,
                "build": _cards(way.option.report.build),
                "address": advice_url(way.question),
            }
            for way in ways
        ],
        "memory": job and _memory(sized or estimate(job, gpus)),
        "plot_address": advice_url(advice.question) + "&plot",
        "plot": _plot(advice) if advice.ladder else None,
    }


def _document(build: Build) -> str:
    return json.dumps(to_document(build))


def _cards(build: Build) -> str:
    return f"{len(build.cards)} × {build.cards[0].gpu.name}"


def _option(option: Recommendation) -> Context:
    report = option.report
    warnings = (finding.title for finding in report.findings if finding.level is Level.WARNING)
    return {
        "option": option,
        "cards": _cards(report.build),
        "chassis": report.build.server or report.build.case,
        "facts": list(key_figures(option)),
        "warnings": list(dict.fromkeys(warnings)),
        "caveats": price_caveats(report.price),
        "document": _document(report.build),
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


def _plot(advice: Advice) -> Context:
    rows: list[Context] = [
        {"build": option.report.build, "price": option.price, "number": number}
        for number, option in enumerate(advice.options, 1)
    ]
    offered = [row["build"].items for row in rows]
    for rung in advice.ladder:
        if rung.build.items not in offered:
            price = price_of(bom_of(rung.build), rung.build.currency).amount
            rows.append({"build": named(rung), "price": price})
    for row in rows:
        build = row["build"]
        row.update(vram_gb=vram_of(build), cards=_cards(build), document=_document(build))
    rows.sort(key=lambda row: (row["vram_gb"], row["price"]))
    frame = ChartFrame.around(rows[-1]["vram_gb"], float(max(row["price"] for row in rows)))
    for row in rows:
        row.update(x=frame.x(row["vram_gb"]), y=frame.y(float(row["price"])))
    line = frame.line((vram_of(rung.build) or 0, float(rung.cost)) for rung in advice.ladder)
    return {"axes": frame.axes(), "rows": rows, "line": line}
