"""`rigplan serve`"""

import logging
import signal
import socket
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from threading import Thread

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.servers.basehttp import get_internal_wsgi_application
from django.utils.translation import gettext as _
from waitress.server import BaseWSGIServer, create_server

from planner import workers
from planner.accounts.first_administrator import setup_path
from planner.ops.housekeeping import tidy_hourly
from planner.ops.own_address import OwnAddressChannel

EVERY_INTERFACE = ("0.0.0.0", "::")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(_("a port is a number from 0 to 65535"))
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument(
        "--port", type=_port, default=8000, help="default: 8000; 0 takes any free one"
    )


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise ValidationError(
            _("Cannot listen on %(host)s, port %(port)d: %(cause)s. Try another --host or --port.")
            % {"host": host, "port": port, "cause": error.strerror}
        ) from error


def run(args: Namespace) -> int:
    listener = _listen(args.host, args.port)
    name = f"[{args.host}]" if ":" in args.host else args.host
    settings.ALLOWED_HOSTS.append(name)
    if args.host in EVERY_INTERFACE:
        name = socket.gethostname()
        settings.ALLOWED_HOSTS.append(name)
    server = create_server(
        get_internal_wsgi_application(),
        sockets=[listener],
        # With only a few threads, writers that wait for SQLite's lock hold up every reader.
        threads=64 if settings.USES_SQLITE else 16,
        connection_limit=500,
        channel_request_lookahead=1,  # So that slow work learns that its visitor has left.
        clear_untrusted_proxy_headers=not settings.BEHIND_PROXY,
        max_request_body_size=sys.maxsize,  # The channel has a limit for each request.
    )
    assert isinstance(server, BaseWSGIServer)  # It has one socket.
    server.channel_class = OwnAddressChannel
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    workers.warm_up()
    url = settings.SITE_URL or f"http://{name}:{listener.getsockname()[1]}"
    print(_("Rigplan is at %s") % f"{url}/")
    if path := setup_path():
        print(_("Create the administrator at %s") % f"{url}{path}")
    sys.stdout.flush()
    Thread(target=tidy_hourly, daemon=True).start()
    # waitress lets running requests finish when it is left by SystemExit.
    signal.signal(signal.SIGTERM, lambda *_args: sys.exit(0))
    server.run()
    return 0
