"""Previews a distributor's price file of 100,000 rows, and one of 1,000,000.

Targets: the first in under 10 s and 300 MB, the second in at most ten times that time.
Each preview is the whole `rigplan import-prices` process, start-up included, on a catalog of
2,000 more parts than the starter one. Every part is in the file; the other rows are not ours.
The baseline is Python's csv module only splitting the same file.

    python -m tests.benchmarks.price_files [ROWS ...]
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import xlsxwriter

from tests.benchmarks.harness import start_site

OUR_PARTS = 2000
HEADER = ["SKU", "Manufacturer", "Mfr Part #", "Description", "UPC", "Your Price", "MSRP", "Stock"]
MAKERS = ["HP Inc.", "Lenovo", "Dell", "Cisco", "ASUS", "MSI", "Samsung", "PNY", "Corsair"]
WORDS = "toner cable 24 port switch pro rtx 4070 16gb ddr5 ssd 2tb black kit licence 3yr atx 850w"


def add_parts():
    from catalog.models import Part
    from catalog.services import editing
    from tests.catalog.factories import a_record

    editing.publish(
        records=[
            a_record("gpu", slug=f"own-{n}", name=f"Model {n + 10_000}", mpn=f"OWN-{n}")
            for n in range(OUR_PARTS)
        ]
    )
    return list(Part.objects.exclude(mpn="").values_list("maker", "mpn", "name"))


def rows_of(count, ours):
    chance, words = random.Random(1), WORDS.split()
    places = dict(zip(chance.sample(range(count), len(ours)), ours, strict=True))
    yield HEADER
    for n in range(count):
        text = " ".join(chance.choices(words, k=9)) + (', 3.5"' if n % 5 == 0 else "")
        maker, mpn, name = places.get(n) or (chance.choice(MAKERS), f"X{n:07}-B", text)
        cost = chance.randrange(5_000, 30_000) / 100
        yield [f"S{n}", maker, mpn, name, f"7{n:011}", f"{cost:.2f}", f"{cost * 1.3:.2f}", n % 50]


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_xlsx(path, rows):
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def preview(path):
    """Seconds, CPU seconds and peak MB of the command or its child, and its summary."""
    command = [sys.executable, "-m", "planner.cli", "import-prices", path, "--supplier", "Bench"]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "planner.config.settings"}
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, "--markup", "20"], env=environment, stdout=subprocess.PIPE
    )
    summary = process.stdout.read().decode().splitlines()[-2]
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - start
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, summary


def main(counts):
    start_site()
    ours = add_parts()
    with tempfile.TemporaryDirectory() as folder:
        files = [(count, "csv", write_csv) for count in counts] + [(counts[0], "xlsx", write_xlsx)]
        for count, suffix, write in files:
            path = Path(folder) / f"{count}.{suffix}"
            write(path, rows_of(count, ours))
            if suffix == "csv":
                start = time.perf_counter()
                with path.open(newline="") as file:
                    assert sum(1 for _ in csv.reader(file)) == count + 1
                print(
                    f"baseline, csv.reader on {count:,} rows: {time.perf_counter() - start:.2f} s"
                )
            seconds, cpu, megabytes, summary = preview(path)
            print(f"{seconds:6.1f} s ({cpu:.1f} s CPU) {megabytes:5.0f} MB   {summary}")


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [100_000, 1_000_000])
