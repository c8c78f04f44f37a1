"""Loads BuildCores OpenDB. Target: under 2 minutes.

    python -m tests.benchmarks.opendb PATH

PATH is a checkout or an archive of https://github.com/buildcores/buildcores-open-db.
The baseline is what it takes only to unpack and parse the same records.
"""

import json
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.harness import start_site

TARGET_SECONDS = 120


def load_opendb(path):
    """Load it into the running site, for other benchmarks too. Gives the counts by status."""
    from django.utils import timezone

    from catalog.imports import jobs, results

    with jobs.run_now(
        kind="opendb", path=Path(path), apply=True, today=timezone.localdate()
    ) as job:
        return results.counts_of(job)


def main(path):
    start_site()
    from catalog.imports.opendb.source import opendb_files
    from catalog.services import state

    start = time.perf_counter()
    parsed = sum(bool(json.loads(entry.content)) for entry in opendb_files(path, path.name, float))
    print(f"baseline, unpack and parse {parsed:,} records {time.perf_counter() - start:8.1f} s")

    locked = time_the_write_lock(state)
    for label in ("first load", "same load again"):
        start, cpu = time.perf_counter(), time.process_time()
        counts = load_opendb(path)
        seconds = time.perf_counter() - start
        print(
            f"{label:<16} {seconds:6.1f} s ({time.process_time() - cpu:.1f} s CPU; target "
            f"{TARGET_SECONDS} s), other writers wait {max(locked):.1f} s   {counts}"
        )
        locked.clear()


def time_the_write_lock(state):
    seconds, writing = [], state.writing

    @contextmanager
    def timed():
        start = time.perf_counter()
        with writing() as settings:
            yield settings
        seconds.append(time.perf_counter() - start)

    state.writing = timed
    return seconds


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
