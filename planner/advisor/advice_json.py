"""Estimates and advice as the command line and the API print them."""

from typing import Any

from planner.advisor.forms import answers_of
from planner.builds.adapter import to_document
from planner.builds.report_json import money_text
from planner.engine.advice.values import Advice, Blocked, Recommendation, WayOut
from planner.engine.workloads.gpu_memory import Estimate
from planner.engine.workloads.system_ram import ram_for
from planner.engine.workloads.wording import assumptions

Json = dict[str, Any]


def size_json(estimate: Estimate) -> Json:
    job = estimate.job
    return {
        "model": job.model.id or job.model.name,
        "task": job.task,
        "precision": job.precision,
        "context": job.context,
        "batch": job.batch,
        "gpus": estimate.gpus,
        "total_gib": round(estimate.total_gib, 2),
        "per_gpu_gib": round(estimate.per_gpu_gib, 2),
        "low_gib": round(estimate.low_gib, 2),
        "high_gib": round(estimate.high_gib, 2),
        "breakdown": {name: round(gib * estimate.gpus, 2) for name, gib in estimate.on_card},
        "system_ram_gb": ram_for(job, estimate.gpus),
        "assumptions": assumptions(estimate),
    }


def advice_json(advice: Advice) -> Json:
    return {
        "options": [_option(option) for option in advice.options],
        "proven": advice.proven,
        "blocked_by": advice.blocked and _blocked(advice.blocked),
        "other_vendor": advice.other_vendor and _option(advice.other_vendor),
        "currency": advice.question.currency,
    }


def _option(option: Recommendation) -> Json:
    report, speed = option.report, option.most_tokens_per_second
    return {
        "kind": option.kind,
        "label": option.label,
        "price": money_text(option.price, report.price.currency),
        "price_estimated": money_text(report.price.estimated, report.price.currency),
        "price_stale": money_text(report.price.stale, report.price.currency),
        "vram_gb": report.vram_gb,
        "wall_w": report.power.wall_w,
        "more_cards": report.growth and report.growth.more_cards,
        "bandwidth_gb_s": option.bandwidth_gb_s,
        "tokens_per_second_upper_bound": speed and round(speed, 1),
        "notes": list(option.notes),
        "build": to_document(report.build),
    }


def _blocked(blocked: Blocked) -> Json:
    return {
        "limit": blocked.limit,
        "message": blocked.message,
        "ways_out": [_way_out(way) for way in blocked.ways_out],
    }


def _way_out(way: WayOut) -> Json:
    return {
        "kind": way.kind,
        "label": way.label,
        "price": money_text(way.option.price, way.question.currency),
        "more_money": money_text(way.more_money, way.question.currency),
        "answers": answers_of(way.question),
        "build": to_document(way.option.report.build),
    }
