"""Reads a 30-line parts list with BuildCores OpenDB loaded. Target: under 0.5 s.

    python -m tests.benchmarks.lists PATH

PATH is a checkout or an archive of https://github.com/buildcores/buildcores-open-db.
Every timed read has emptied the reader's own caches, as a list that was never seen would find them.
"""

import re
import sys
import time
from pathlib import Path

from tests.benchmarks.harness import show, start_site
from tests.benchmarks.opendb import load_opendb

LIST = """\
# Four-card trainer
| Part | Model | Qty | Price |
|---|---|---|---|
| CPU | AMD Ryzen Threadripper 3970X 3.7 GHz 32-Core Processor | 1 | $900 |
| CPU cooler | Corsair iCUE H150i ELITE LCD XT Liquid CPU Cooler | 1 | $240 |
| Motherboard | Gigabyte TRX40 AORUS XTREME XL-ATX sTRX4 Motherboard | 1 | $650 |
| Memory | G.Skill Trident Z Neo 128 GB (4 x 32 GB) DDR4-3600 CL18 | 2 | $330 |
| GPU | EVGA GeForce RTX 3090 FTW3 Ultra Gaming 24 GB | 1 | $750 |
| GPU | Zotac GAMING Trinity OC GeForce RTX 3090 | 1 | $700 |
| GPU | MSI GeForce RTX 4090 Ventus 3X OC | 1 | $1,800 |
| GPU | RTX 3060 12GB | 1 | $220 |
| Storage | Samsung 980 Pro 2 TB M.2-2280 PCIe 4.0 X4 NVMe | 2 | $160 |
| Storage | Western Digital Red Plus 12 TB 3.5" HDD | 4 | $230 |
| Storage | Crucial MX500 1 TB 2.5" SSD | 1 | $70 |
| PSU | EVGA SuperNOVA 1600 G+ 80+ Gold | 1 | $300 |
| PSU | Corsair RM1000x | 1 | $170 |
| Case | Phanteks Enthoo Pro 2 Server Edition | 1 | $170 |
| Fans | Noctua NF-A14 industrialPPC-3000 PWM | 6 | $30 |
| Network | Intel X710-DA2 2 x 10 Gb/s | 1 | $90 |
| Risers | PCIe 4.0 x16 riser, 30 cm | 2 | $45 |
| Total | | | $9,000 |
Also on the bench:
- Thermalright Peerless Assassin 120 SE
- be quiet! Silent Base 802
- 2x Tesla P40 (spare)
- Add2PSU adapter
- NVLink bridge, 4-slot
- Kingston KC3000 4TB NVMe
- APC Smart-UPS 3000
It idles at 180 W, and we cap the cards when it is hot.
"""


def main(path):
    start_site()
    from catalog.services import editing
    from planner.builds.lists.document import document_of
    from planner.builds.lists.products.names import normalised_name
    from planner.builds.lists.reader import read_list
    from planner.builds.lists.words.kinds import guess_kind

    def read(text):
        normalised_name.cache_clear()
        guess_kind.cache_clear()
        return document_of([line.item for line in read_list(text) if line.taken])

    def report(label, runs, text=LIST, before=lambda number: None):
        """CPU time too, since that is what a busy machine leaves unchanged."""
        wall, cpu = [], []
        for number in range(runs):
            before(number)
            start, used = time.perf_counter(), time.process_time()
            read(text)
            wall.append((time.perf_counter() - start) * 1000)
            cpu.append((time.process_time() - used) * 1000)
        show(label, wall)
        show("  CPU time", cpu)

    def change(number):
        editing.publish(records=[{"slug": "geforce-rtx-3090", "notes": f"Edit {number}"}])

    print(load_opendb(path))
    report("the process's first read, which builds the search index", 1)
    report(f"{len(LIST.splitlines())} lines", 20)
    report("the first read after a catalog change", 10, before=change)
    rows = re.findall(r"\| (\w+) \| ([^|]+) \| \d", LIST)
    longest = "\n".join(f"{label}: {name} v{n}" for n in range(40) for label, name in rows)
    longest = "\n".join(longest.splitlines()[:500])
    report("500 lines, all different", 2, longest)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
