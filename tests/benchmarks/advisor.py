"""The advisor's whole answer. Targets: under 1 s on the starter catalog, 3 s with 30,000 parts.

The baseline is how many builds there are to try without any pruning. The large catalog is the
starter one with seeded variations of its parts, so every added part has a price and enough facts
to be a real contender. "First" is the first question after a catalog edit; only placements, which
the process keeps, are remembered. The plot loads after the answer and is not counted.
"""

import random
import time
from dataclasses import replace
from decimal import Decimal

from planner.engine import parts as p
from planner.engine.advice.advise import advise
from planner.engine.advice.values import MAX_ADVISED_CARDS
from planner.engine.check import check
from planner.engine.search.stock import Stock
from tests.benchmarks.harness import start_site

LARGE = 30_000
US = {"volts": 120, "amps": 15}
QUESTIONS = {
    "70B QLoRA, 40,000, 120 V 15 A": {"model": "llama-3.1-70b", "task": "qlora", "budget": 40000}
    | US,
    "70B full training (refused)": {"model": "llama-3.1-70b", "task": "full", "budget": 40000} | US,
    "8B inference, no limits": {"model": "llama-3.1-8b"},
    "32B inference, 3,000 (refused)": {"model": "qwen3-32b", "budget": 3000},
    "vision, tower, 2 more cards": {"model": "vision", "chassis": "tower", "spare_cards": 2},
    "600 GB, 120 V 15 A": {"vram": 600} | US,
}
VARIED = {
    p.Gpu: {"length_mm": 30, "height_mm": 10},
    p.Cooler: {"height_mm": 10, "rated_w": 30},
    p.Memory: {"speed_mt_s": 400},
    p.Storage: {"capacity_gb": 500},
    p.Psu: {"length_mm": 20},
    p.Case: {"max_gpu_length_mm": 40, "max_cooler_height_mm": 15},
    p.Motherboard: {"m2_slots": 1},
}


def enlarged(parts, count):
    rng = random.Random(1)
    priced = [part for part in parts if part.price is not None]
    extra = []
    for number in range(count - len(priced)):
        part = rng.choice(priced)
        changes = {
            field: max(1, getattr(part, field) + rng.randint(-spread, spread))
            for field, spread in VARIED.get(type(part), {}).items()
            if getattr(part, field)
        }
        price = round(part.price * Decimal(rng.uniform(0.8, 1.5)), 2)
        extra.append(replace(part, id=f"{part.id}-{number}", price=price, **changes))
    return [*parts, *extra]


def exhaustive_count(parts):
    """One product of each kind and 1 to 8 cards; kit counts, caps and risers would multiply it."""

    def number(kind):
        return sum(isinstance(part, kind) and part.price is not None for part in parts)

    towers = number(p.Motherboard) * number(p.Cooler) * number(p.Psu) * number(p.Case)
    shared = (
        number(p.Gpu) * MAX_ADVISED_CARDS * number(p.Cpu) * number(p.Memory) * number(p.Storage)
    )
    return shared * (towers + number(p.Server))


def timed(action, *args):
    start = time.perf_counter()
    return action(*args), time.perf_counter() - start


def main():
    start_site()
    from planner.advisor.forms import AdviceForm
    from planner.builds.adapter import stock

    starter = [part for kind in p.KINDS.values() for part in stock().of(kind)]
    for parts, target in ((starter, 1), (enlarged(starter, LARGE), 3)):
        print(f"{len(parts):,} parts, target {target} s")
        one_check = None
        for label, answers in QUESTIONS.items():
            form, shelf = AdviceForm(answers), Stock(parts)
            assert form.is_valid(), form.errors
            advice, first = timed(advise, form.question(), shelf)
            _again, warm = timed(advise, form.question(), shelf)
            outcome = advice.blocked.limit if advice.blocked else f"{len(advice.options)} options"
            cut = "" if advice.thorough else ", extras cut short" if advice.proven else ", UNPROVEN"
            print(f"  {label:<34} first {first:5.2f} s   again {warm:5.2f} s   {outcome}{cut}")
            if advice.options and not one_check:
                one_check = timed(lambda b: check(b, growth=False), advice.options[0].report.build)[
                    1
                ]
        count = exhaustive_count(parts)
        days = count * one_check / 86_400
        print(f"  baseline: exhaustive search checks {count:.1e} builds, about {days:.2g} days")


if __name__ == "__main__":
    main()
