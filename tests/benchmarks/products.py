"""A buyer's choice on a product with 60 alternatives, through the whole Django stack.

Target: under 150 ms at p95, with the price change or the obstacle of every alternative. Buyers
click at random, starting from empty caches. The baseline checks each alternative from its build
file, which would find nothing to bring along.
"""

import random
import time

from tests.benchmarks.harness import p95, show, start_site, timings_ms

TARGET_MS = 150
BUYERS, CLICKS = 30, 10
CARDS = (
    *("nvidia-rtx-pro-4000-blackwell", "nvidia-rtx-pro-5000-blackwell-48gb", "nvidia-rtx-a6000"),
    *("nvidia-rtx-pro-6000-blackwell-max-q", "nvidia-rtx-pro-6000-blackwell-workstation"),
    *("nvidia-rtx-6000-ada", "nvidia-rtx-5000-ada", "nvidia-rtx-4000-ada", "nvidia-rtx-5090-fe"),
    *("asus-rog-astral-rtx-5090-oc", "nvidia-rtx-4090-fe", "nvidia-rtx-5080-fe"),
    *("powercolor-radeon-ai-pro-r9700", "amd-radeon-pro-w7900-dual-slot"),
)
CPUS = ("pro-7975wx", "pro-9975wx", "pro-9995wx", "9980x")
MODULES = (
    *("samsung-ddr5-6400-64-rdimm", "samsung-ddr5-5600-96-rdimm", "samsung-ddr5-6400-96-rdimm"),
    *("micron-ddr5-5600-128-rdimm", "samsung-ddr5-6400-128-rdimm"),
    "kingston-server-premier-ddr5-4800-64",
)
DRIVES = ("990-pro-1tb", "990-pro-2tb", "870-evo-4tb", "9100-pro-4tb", "9100-pro-8tb")


def main():
    start_site()
    from django.test import Client

    from planner.builds.checking import check_document
    from tests.products.support import WARRANTIES, BuyersPage, a_product

    product = a_product(
        *CARDS,
        *(f"amd-threadripper-{name}" for name in CPUS),
        *((slug, count) for slug in MODULES for count in (4, 8)),
        *((f"samsung-{name}", count) for name in DRIVES for count in (1, 2, 3, 4)),
        counts=(1, 2, 3),
        warranty=WARRANTIES,
    )
    client, dice, samples = Client(), random.Random(0), []
    client.get("/products/")
    began = time.perf_counter()
    first = BuyersPage(client, product)
    print(f"{len(first.radios)} alternatives; first page {time.perf_counter() - began:.2f} s")
    for _buyer in range(BUYERS):
        page = first
        for _click in range(CLICKS):
            key = dice.choice([radio.key for radio in page.radios if not radio.state])
            began = time.perf_counter()
            page = page.choose(key)
            samples.append((time.perf_counter() - began) * 1000)

    def each_from_its_file():
        for _radio in first.radios:
            check_document(product.document, growth=False, bases=False)

    show("baseline: a check of each alternative", timings_ms(each_from_its_file, 10))
    show("the first 30 choices", samples[:30])
    show(f"all {len(samples)} choices", samples)
    print(f"target {TARGET_MS} ms at p95: {'met' if p95(samples) < TARGET_MS else 'MISSED'}")


if __name__ == "__main__":
    main()
