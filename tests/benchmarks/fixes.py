"""Fixes and "Make it valid". Targets: fixes for a four-GPU build in under 300 ms on the starter
catalog, and in under 1 s with OpenDB loaded.

    python -m tests.benchmarks.fixes [OPENDB]

OPENDB is a checkout or an archive of https://github.com/buildcores/buildcores-open-db.
The baseline is one check for each single swap of a part, which finds no combined fix.
"""

import sys
import time

from tests.benchmarks.harness import show, start_site, timings_ms


def builds():
    from planner.builds.adapter import to_build
    from planner.builds.buildfile import normalise
    from tests.engine.fixes.test_scenarios import AIO, BLOCK, THICK, in_a_seven_slot_case

    workstation = [
        {"part": "gigabyte-rtx-3090-turbo", "count": 4},
        {"part": "asus-pro-ws-wrx90e-sage-se"},
        {"part": "amd-threadripper-pro-7975wx"},
        {"part": "noctua-nh-u14s-tr5-sp6"},
        {"part": "kingston-fury-renegade-pro-ddr5-5600-4x16"},
        {"part": "samsung-990-pro-2tb"},
        {"part": "evga-supernova-1600-t2"},
        {"part": "phanteks-enthoo-pro-2-server"},
    ]
    return {
        "4 blowers, short of power and RAM": to_build(normalise({"parts": workstation}, "build")),
        "4 thick cards in 7 slots": in_a_seven_slot_case(THICK),
        "4 AIO cards in 7 slots": in_a_seven_slot_case(AIO),
        "4 water blocks in 7 slots": in_a_seven_slot_case(BLOCK),
    }, in_a_seven_slot_case(THICK, 16)


def measure(target_ms):
    from planner.builds.adapter import stock
    from planner.engine.check import check
    from planner.engine.fixes.offers import fixes_for
    from planner.engine.fixes.repair import make_valid
    from planner.engine.parts import KINDS
    from planner.engine.placement.search import solve

    parts, (four_gpus, hopeless) = stock(), builds()
    print(f"\n{sum(len(parts.of(kind)) for kind in KINDS.values()):,} parts; target {target_ms} ms")

    def afresh(action, subject):
        """Placements are cached, and a person's next build is a new one."""

        def run():
            solve.cache_clear()
            action(subject, parts)

        return timings_ms(run, runs=7)

    first = next(iter(four_gpus.values()))
    start = time.perf_counter()
    fixes_for(check(first), parts)
    show("first call, which also makes the shortlists", [(time.perf_counter() - start) * 1000])
    swaps = sum(len(parts.of(type(item.part))) for item in first.items)
    one_check = min(timings_ms(lambda: check(first, growth=False)))
    show(f"baseline, {swaps:,} single swaps (one check × swaps)", [one_check * swaps])
    for name, build in four_gpus.items():
        show(f"fixes: {name}", afresh(fixes_for, check(build)))
        show(f"make it valid: {name}", afresh(make_valid, build))
    show("make it valid: 16 thick cards, which nothing holds", afresh(make_valid, hopeless))


def main(opendb=None):
    start_site()
    measure(300)
    if opendb:
        from tests.benchmarks.opendb import load_opendb

        load_opendb(opendb)
        measure(1000)


if __name__ == "__main__":
    main(*sys.argv[1:2])
