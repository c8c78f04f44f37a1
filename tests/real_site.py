"""Rigplan as users run it: separate processes with a data folder and database of their own."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import environ
import psycopg
from psycopg import sql

ROOT = Path(__file__).resolve().parent.parent
POSTGRES_URL = os.environ.get("DATABASE_URL", "")


def fetch(url, body=None):
    """The text at an address of a site that is being served; with a `body`, by POST."""
    with build_opener(ProxyHandler({})).open(Request(url, body), timeout=120) as response:
        return response.read().decode(errors="replace")


@contextmanager
def scratch_database():
    """The URL of a new database on the PostgreSQL server under test; empty for SQLite."""
    if not POSTGRES_URL:
        yield ""
        return
    config = environ.Env.db_url_config(POSTGRES_URL)
    keys = {
        "dbname": "NAME",
        "user": "USER",
        "password": "PASSWORD",
        "host": "HOST",
        "port": "PORT",
    }
    name = f"rigplan_{uuid.uuid4().hex}"
    with psycopg.connect(autocommit=True, **{k: config[v] or None for k, v in keys.items()}) as db:
        db.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        try:
            yield f"{POSTGRES_URL.rpartition('/')[0]}/{name}"
        finally:
            db.execute(sql.SQL("DROP DATABASE {} WITH (FORCE)").format(sql.Identifier(name)))


class RealSite:
    # The test suite adds its clock here. Benchmarks run on the machine's own.
    base_environment = {}

    def __init__(self, data_dir, database_url="", command=None, cwd=ROOT, **variables):
        self.data_dir = Path(data_dir)
        self.command = command or [sys.executable, "-m", "planner.cli"]
        self.cwd = cwd
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("RIGPLAN", "DJANGO"))}
        own = {"RIGPLAN_DATA_DIR": str(data_dir), "DATABASE_URL": database_url}
        self.env = inherited | self.base_environment | own | variables

    def set_up(self):
        """Spares a new site on SQLite the seconds of a first start, by copying another's result."""
        if not self.env["DATABASE_URL"]:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.copy(_database_after_a_first_start(), self.data_dir)
        return self

    def start(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [*self.command, *map(str, words)]
        return subprocess.Popen(command, env=self.env, cwd=self.cwd, text=True, **pipes)

    def run(self, *words, status=0):
        """Run a command to its end, and give its stdout; or its stderr, if it is meant to fail."""
        process = self.start(*words)
        out, err = process.communicate(timeout=600)
        assert process.returncode == status, out + err
        return err if status == 2 else out

    def python(self, code):
        """Run code with Django set up on this site, and give what it prints."""
        return self.run("manage", "shell", "--no-imports", "-c", code).strip()

    @contextmanager
    def serving(self, log=None, **options):
        """Serve on a free port, and give the address. Its log goes to `log`, or to our stderr."""
        process = self.start("serve", "--port", 0, stderr=log, **options)
        try:
            announced = re.search(r"http://\S+(?=/)", process.stdout.readline())
            assert announced, "the server did not start"
            yield announced[0]
        finally:
            process.terminate()
            process.communicate(timeout=60)


@cache
def _database_after_a_first_start():
    site = RealSite(tempfile.mkdtemp(prefix="rigplan-test-"))
    atexit.register(shutil.rmtree, site.data_dir, ignore_errors=True)
    site.python("pass")
    assert not list(site.data_dir.glob("*-wal")), "the command left its database open"
    return site.data_dir / "rigplan.sqlite3"
