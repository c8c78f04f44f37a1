"""An SMTP server on a free local port, which keeps what it is sent."""

import email
import email.policy
import socket

from aiosmtpd.controller import Controller


class MailServer:
    def __init__(self):
        self.received, self.refusal = [], ""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = host, port = probe.getsockname()
        self._controller = Controller(self, host, port, server_hostname="localhost")

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope):
        if self.refusal:
            return self.refusal
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"


def text_of(message):
    return message.get_body().get_content().replace("\r\n", "\n")
