"""The catalog's search with OpenDB loaded. Target: a few milliseconds for one kind, warm.

    python -m tests.benchmarks.search PATH

PATH is as for `tests.benchmarks.opendb`.
"""

import itertools
import sys
import time
import tracemalloc
from functools import partial

from tests.benchmarks.harness import show, start_site, timings_ms
from tests.benchmarks.opendb import load_opendb

SEARCHES = [
    ("gpu", "RTX 3090 24GB"),
    ("gpu", "used 3090 graphics card"),
    ("gpu", "rtx 40"),
    ("gpu", "r"),
    ("motherboard", "romed"),
    ("memory", "corsair ddr5 64gb"),
    ("cooler", "Noctau"),
    ("psu", "1600w titanium"),
    ("case", "no such thing"),
    (None, "threadriper 7960x"),
]


def main(path):
    start_site()
    from catalog.kinds import KINDS
    from catalog.search import search
    from catalog.search.index import SearchIndex
    from catalog.services import editing, state

    print(load_opendb(path))
    start = time.perf_counter()
    search(None, "anything")
    print(f"first search of every kind {time.perf_counter() - start:.1f} s")
    for kind, text in SEARCHES:
        label = f"{kind or 'every kind'}: “{text}”, {len(search(kind, text))} hits"
        show(label, timings_ms(partial(search, kind, text)))

    samples = []
    for watts in itertools.islice(itertools.cycle((350, 351)), 10):
        editing.publish(records=[{"slug": "geforce-rtx-3090", "tdp_w": watts}])
        start = time.perf_counter()
        search("gpu", "3090")
        samples.append((time.perf_counter() - start) * 1000)
    show("first search after an edit of a GPU model", samples)

    tracemalloc.start()
    indexes = [SearchIndex(kind) for kind in KINDS]
    for index in indexes:
        index.refresh(state.current().token)
    parts = sum(len(index.entries) for index in indexes)
    print(f"{tracemalloc.get_traced_memory()[0] / 1e6:.0f} MB for {parts:,} parts")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
