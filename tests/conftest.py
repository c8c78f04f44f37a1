import gc
from functools import partial
from importlib import import_module
from pkgutil import walk_packages

import pytest
from django.core.cache import cache
from django.utils import translation
from hypothesis import HealthCheck, is_hypothesis_test, settings

import catalog
import planner
from planner.accounts import roles
from planner.workers.process import SEARCH_GC_THRESHOLD
from tests import clock, starter_rows
from tests.factories import UserFactory
from tests.mail_server import MailServer
from tests.real_site import RealSite, scratch_database
from tests.stack_room import with_stack_room

RealSite.base_environment = clock.CHILD_ENVIRONMENT
gc.set_threshold(SEARCH_GC_THRESHOLD)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Importing these would start the command line, or tune the interpreter for serving.
ENTRY_POINTS = ("planner.cli.__main__", "planner.config.wsgi")


def pytest_collection_modifyitems(items):
    _load_every_module(items)
    # Workers take files in this order. The engine's are short, so that none is left waiting.
    items.sort(key=lambda item: item.nodeid.startswith("tests/engine/"))


def pytest_itemcollected(item):
    item.setup = partial(with_stack_room, item.setup)
    item.runtest = partial(with_stack_room, item.runtest)


def pytest_collection_finish():
    """What is loaded by now stays, so the garbage collector need not search it again."""
    gc.freeze()


def _load_every_module(items):
    """Hypothesis draws on the literals of the modules that are loaded. With all of them loaded
    first, its examples do not depend on which tests have run."""
    if any(is_hypothesis_test(item.obj) for item in items):
        for package in (catalog, planner):
            for module in walk_packages(package.__path__, f"{package.__name__}."):
                if module.name not in ENTRY_POINTS:
                    import_module(module.name)


@pytest.fixture(autouse=True)
def frozen_clock(time_machine):
    time_machine.move_to(clock.NOW, tick=False)


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    """Searches stop at their step limits alone, so that a slow machine gets the same answers."""
    monkeypatch.setattr("planner.workers.clock.now", lambda: 0.0)


@pytest.fixture(autouse=True)
def empty_cache():
    cache.clear()


@pytest.fixture
def starter(db):
    """The starter catalog, language models and cloud offers."""
    starter_rows.install()


@pytest.fixture
def sales(db):
    return UserFactory(username="sales", role=roles.SALES)


@pytest.fixture
def editor(db):
    return UserFactory(username="editor", role=roles.EDITOR)


@pytest.fixture
def administrator(db):
    return UserFactory(username="administrator", role=roles.ADMINISTRATOR)


@pytest.fixture
def rigplan(db, capsys):
    """Run the command in this process; gives its exit status, stdout and stderr."""
    from planner.cli.main import main

    def run(*words):
        capsys.readouterr()
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def new_site(tmp_path):
    """A site in separate processes, on the kind of database that the suite is running on."""
    with scratch_database() as url:
        yield RealSite(tmp_path / "site", url)


@pytest.fixture
def smtp(settings):
    """Mail is set up, and goes to a server of the test's own."""
    with MailServer() as server:
        settings.MAIL_IS_SET_UP = True
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.address
        yield server


@pytest.fixture
def real_site(new_site):
    """The same, for a test that is not about the first start."""
    return new_site.set_up()


@pytest.fixture(autouse=True)
def english():
    """A request leaves its language active in the thread, where the next test would inherit it."""
    translation.deactivate()
