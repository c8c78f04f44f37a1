"""Sets Django up for a command's process."""

import atexit
import gc

import django
from django.apps import apps
from django.db import connections


def set_up_django() -> None:
    """What it loads lives as long as the process. Hidden from the garbage collector, it is not
    searched again and again at the start, nor at the exit, which saves a third of a short command.
    """
    if apps.ready:
        return
    gc.disable()
    try:
        django.setup()
        gc.freeze()
    finally:
        gc.enable()
    # The collector would have closed them, and SQLite folds its WAL into the database only then.
    atexit.register(connections.close_all)
