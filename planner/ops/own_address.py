"""Lets a site be opened by any of its machine's own addresses.

Other addresses stay refused, since a password reset's link is made from the host that was named.
"""

import socket
from typing import Any

from django.conf import settings

from planner.ops.http_channel import LimitingChannel


class OwnAddressChannel(LimitingChannel):
    """Only a connection tells for certain which addresses the machine has."""

    def __init__(self, server: Any, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        address = sock.getsockname()[0]
        host = f"[{address}]" if ":" in address else address
        if host not in settings.ALLOWED_HOSTS:
            settings.ALLOWED_HOSTS.append(host)
        super().__init__(server, sock, *args, **kwargs)
