"""Outside programs that some tests drive."""

import os
import shutil

import pytest

# For tests of a browser or a daemon, which can miss a beat. No other test is run twice: where
# threads or processes race, one failure is the bug.
rerun_in_ci = pytest.mark.flaky(reruns=1, condition=bool(os.environ.get("CI")))


def find_program(*names):
    """The first of `names` on PATH. Without one the test is skipped, and in CI it fails."""
    search = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    for name in names:
        if found := shutil.which(name, path=search):
            return found
    message = f"{names[0]} is not installed"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)
