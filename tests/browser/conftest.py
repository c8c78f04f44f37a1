"""Chromium against a live server. A console error on any page fails the test."""

import os
import socket
import threading
from unittest import mock

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.browser import driver
from tests.programs import rerun_in_ci
from tests.stack_room import with_stack_room

# htmx logs these two when a newer request or a navigation cancels one. A request that really
# fails logs sendError, timeout or its status as well.
CANCELLED = ("htmx:sendAbort", "htmx:afterRequest")
CONSOLE_ERRORS = pytest.StashKey[list]()


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.browser)
    item.add_marker(rerun_in_ci)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    result = yield
    assert item.stash.get(CONSOLE_ERRORS, []) == []
    return result


@pytest.fixture(scope="package")
def browser(django_db_setup):
    # Playwright runs an event loop in this thread, which Django takes for async code.
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), sync_playwright() as pw:
        expect.set_options(timeout=driver.TIMEOUT_MS)
        chromium = driver.launch(pw)
        yield chromium
        chromium.close()


@pytest.fixture
def console_errors(request):
    """What the pages have logged. A test that expects an error checks it and clears the list."""
    request.node.stash[CONSOLE_ERRORS] = errors = []
    return errors


class Gate:
    """A WSGI application that lets requests through only while a test is using the database."""

    def __init__(self, application):
        self.application = application
        self.is_open, self.inside, self.changed = False, 0, threading.Condition()

    def __call__(self, environ, start_response):
        with self.changed:
            if not self.is_open:
                start_response("503 Service Unavailable", [])
                return []
            self.inside += 1
        try:
            return with_stack_room(self.application, environ, start_response)
        finally:
            with self.changed:
                self.inside -= 1
                self.changed.notify_all()

    def close(self):
        with self.changed:
            self.is_open = False
            self.changed.wait_for(lambda: not self.inside, timeout=driver.TIMEOUT_MS / 1000)


def with_static_files_cached(application):
    """WhiteNoise lets a browser keep them for a minute, but the live server gets to them first."""

    def respond(environ, start_response):
        is_static = environ["PATH_INFO"].startswith(settings.STATIC_URL)
        more = [("Cache-Control", "max-age=60")] if is_static else []
        return application(environ, lambda status, headers: start_response(status, headers + more))

    return respond


@pytest.fixture(scope="session")
def gate(live_server):
    server = live_server.thread.httpd
    server.set_app(Gate(with_static_files_cached(server.get_app())))
    # It sends a response's head and body apart, and the body would wait 40 ms for an ACK.
    server.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # With Django's backlog of 10, a busy machine drops connections and Chromium has to retry.
    server.socket.listen(128)
    return server.get_app()


@pytest.fixture
def idle_server(live_server, gate, transactional_db):
    """The live server, which finishes its requests before the database is emptied."""
    gate.is_open = True
    yield live_server
    gate.close()


@pytest.fixture
def new_page(browser, idle_server, console_errors):
    """Opens a page in a browser profile of its own; takes Playwright's context options."""
    contexts = []

    def record(message):
        if message.type == "error" and not message.text.startswith(CANCELLED):
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(**options):
        context = browser.new_context(
            **{"base_url": idle_server.url, "viewport": driver.DESKTOP, "locale": "en-US"} | options
        )
        contexts.append(context)
        context.set_default_timeout(driver.TIMEOUT_MS)
        context.on("console", record)
        context.on("weberror", lambda error: console_errors.append(str(error.error)))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
