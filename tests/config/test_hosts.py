"""Which host names a served site answers to, and what it logs about the others."""

import logging
import socket
from types import SimpleNamespace

from waitress.adjustments import Adjustments

from planner.ops.own_address import OwnAddressChannel


def test_the_address_that_a_visitor_reached_is_allowed_and_no_other(db, client, settings):
    settings.ALLOWED_HOSTS = ["rigplan.example"]

    def status(host):
        return client.get("/catalog/", headers={"host": host}).status_code

    assert status("127.0.0.1:8000") == 400
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for _visit in range(2):
            with socket.create_connection(listener.getsockname()):
                server = SimpleNamespace(active_channels={})
                OwnAddressChannel(server, *listener.accept(), Adjustments(), map={}).close()
    assert settings.ALLOWED_HOSTS == ["rigplan.example", "127.0.0.1"]
    assert (status("127.0.0.1:8000"), status("192.0.2.7:8000")) == (200, 400)


def test_the_log_names_the_setting_for_another_host(db, client, caplog):
    with caplog.at_level(logging.ERROR):
        client.get("/catalog/", headers={"host": "shop.example"})
    assert "add 'shop.example' to RIGPLAN_HOSTS" in caplog.text
    assert "ALLOWED_HOSTS" not in caplog.text
