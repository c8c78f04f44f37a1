"""Parses the command line and turns bad input into a message and exit status 2.

A command is a module with `add_arguments(parser)` and `run(args) -> int`. Only the one that was
asked for is imported, after Django is set up.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.management import execute_from_command_line
from django.db import OperationalError

from planner import __version__
from planner.cli.terminal import print_nearest_letters
from planner.ops.startup import set_up_django
from planner.ops.write_gate import writing

COMMANDS = {
    "serve": "serve the site",
    "check": "check build files",
    "read-list": "turn a parts list into a build file",
    "quote": "price or issue a quote",
    "size": "estimate the GPU memory that a workload needs",
    "speed": "predict how fast a workload runs on some cards",
    "advise": "find the cheapest valid build for a workload",
    "handover": "write Slurm, cloud and acceptance files for a build",
    "verify": "compare nvidia-smi output with a build",
    "import-prices": "preview or apply a supplier's price file",
    "undo-import": "take back an import",
    "import-parts": "preview or apply a file of parts",
    "export-parts": "write parts to a file",
    "import-opendb": "load a BuildCores OpenDB folder or archive",
    "import-starter-prices": "preview or apply this release's starter prices",
    "backup": "write the whole site to one file",
    "restore": "replace the site with a backup",
    "tidy": "remove expired builds and sessions",
    "revoke-share": "revoke anyone's share link to a build",
    "demo": "add sample customers and quotes to an empty site",
    "manage": "run a Django management command",
}
# Django's commands that need no database, or that manage its schema themselves.
UNPREPARED = {
    *("check", "compilemessages", "diffsettings", "help", "makemessages", "version"),
    *("makemigrations", "migrate", "showmigrations", "sqlmigrate"),
}
# A restore waits for these to finish, and they are refused while it runs.
WRITING = {
    *("quote", "import-prices", "undo-import", "import-parts", "import-opendb"),
    *("import-starter-prices", "tidy", "revoke-share", "demo"),
}


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "planner.config.settings")
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, so Python's last flush must go elsewhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except ValidationError as error:
        problem = "\n".join(error.messages)
    except OSError as error:
        problem = f"{error.filename or 'rigplan'}: {error.strerror or error}"
    except ImproperlyConfigured as error:
        problem = f"rigplan: {error}"
    except OperationalError as error:
        problem = f"rigplan: the database cannot be used: {error}"
    print(problem, file=sys.stderr)
    return 2


def _run(words: list[str]) -> int:
    if words[:1] == ["manage"]:
        if words[1:] and words[1] not in UNPREPARED and not words[1].startswith("-"):
            set_up_django()
            _prepare_site()
        execute_from_command_line(["rigplan manage", *words[1:]])
        return 0
    # Not for Django's commands, since `dumpdata` must fail rather than alter a letter.
    print_nearest_letters()
    parser = argparse.ArgumentParser(
        prog="rigplan", description="Plan, check and quote multi-GPU workstations and servers."
    )
    parser.add_argument("--version", action="version", version=f"rigplan {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        if words[:1] == [name]:
            set_up_django()
            module = import_module(f"planner.cli.{name.replace('-', '_')}")
            module.add_arguments(command)
    args = parser.parse_args(words)
    if args.command != "backup":
        _prepare_site()
    with writing() if args.command in WRITING else nullcontext():
        return int(module.run(args))


def _prepare_site() -> None:
    from planner.ops.prepare import prepare_site  # It needs Django's models.

    prepare_site()
