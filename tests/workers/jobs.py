"""Jobs for real workers, which find them by name."""

import os
import signal
import socket
from itertools import count

from django.utils import timezone, translation

from planner import workers
from planner.engine.time_limit import checkpoint


def surroundings():
    return os.nice(0), translation.get_language(), timezone.get_current_timezone_name()


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def endless():
    for _turn in count():
        checkpoint()


def deaf():
    signal.pause()


def until_hurried(port):
    """Says that it has begun by connecting to the test."""
    socket.create_connection(("127.0.0.1", port)).close()
    out_of_time = workers.time_is_up(1000, or_hurried=True)
    while not out_of_time():
        checkpoint()
    return "best so far"


def deaf_while_connected(port):
    with socket.create_connection(("127.0.0.1", port)):
        signal.pause()


def endless_in(pid):
    return endless() if os.getpid() == pid else "done elsewhere"
