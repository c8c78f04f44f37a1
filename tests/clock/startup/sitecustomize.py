"""Python imports this as it starts, in each process that has `tests.clock.CHILD_ENVIRONMENT`."""

import os
import time

import time_machine

time_machine.travel(time.time() + float(os.environ["TEST_CLOCK_OFFSET"])).start()
