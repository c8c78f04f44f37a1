"""Python imports this as it starts, in each process that has `tests.clock.CHILD_ENVIRONMENT`."""

import os
import sys
import time
from importlib import import_module

# time-machine imports pytest if it can, which would add a fifth of a second to every process.
sys.modules["pytest"] = None
time_machine = import_module("time_machine")
del sys.modules["pytest"]

time_machine.travel(time.time() + float(os.environ["TEST_CLOCK_OFFSET"])).start()
