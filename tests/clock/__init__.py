"""The day on which every test runs. `TEST_TODAY=2028-12-20 make test` chooses another.

`conftest.py` freezes the clock at `NOW` for each test, and a test moves it with the `time_machine`
fixture. Servers, commands and workers in other processes need a clock that runs, so theirs starts
at `NOW` with the test run. The browser needs none: no script on the pages reads the date.
"""

import os
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from django.template import defaultfilters
from time_machine import escape_hatch

TODAY = date.fromisoformat(os.environ.get("TEST_TODAY", "2026-12-20"))
NOW = datetime(TODAY.year, TODAY.month, TODAY.day, 12, tzinfo=UTC)

_OFFSET_SECONDS = NOW.timestamp() - time.time()
_SEARCH_PATH = [str(Path(__file__).parent / "startup"), os.environ.get("PYTHONPATH")]

# Puts a new Python process on the tests' clock, by way of `startup/sitecustomize.py`.
CHILD_ENVIRONMENT = {
    "TEST_CLOCK_OFFSET": str(_OFFSET_SECONDS),
    "PYTHONPATH": os.pathsep.join(filter(None, _SEARCH_PATH)),
}


def child_time():
    """What `time.time()` gives in the other processes."""
    return escape_hatch.time.time() + _OFFSET_SECONDS


def day(offset):
    """The date `offset` days after today."""
    return TODAY + timedelta(days=offset)


def as_on_pages(a_date):
    """Such as "Dec. 20, 2026"."""
    return defaultfilters.date(a_date, "N j, Y")
