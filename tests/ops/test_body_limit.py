import socket
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest

from planner.handover import smi
from planner.ops.body_limit import ORDINARY_BYTES
from tests.factories import PASSWORD
from tests.http_browser import Browser

MB = 1024 * 1024


class Unreadable:
    def read(self, *size):
        pytest.fail("The body was read.")

    readline = read


def status_for(client, path, length):
    options = {"CONTENT_LENGTH": str(length), "wsgi.input": Unreadable()}
    return client.post(path, **options).status_code


def test_under_any_server_an_oversized_body_is_refused_unread(client, sales, editor):
    assert status_for(client, "/builds/open/", 10 * MB + 1) == 413
    assert status_for(client, "/admin/files/", 10 * MB + 1) == 413
    client.force_login(sales)
    assert status_for(client, "/admin/files/", 10 * MB + 1) == 413
    client.force_login(editor)
    assert status_for(client, "/builds/open/", 10 * MB + 1) == 413
    assert status_for(client, "/admin/files/", 260 * MB + 1) == 413


def test_the_largest_file_that_a_visitor_may_send_fits():
    assert smi.MAX_REPORT_BYTES + MB <= ORDINARY_BYTES


def answer_to(served, path, headers, body=b""):
    """Sends no more than `body`, so an answer shows that the server did not wait for the rest."""
    address = urlsplit(served.url)
    with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n".encode())
        connection.sendall(body)
        response = HTTPResponse(connection)
        response.begin()
        return response.status, response.read().decode()


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        pytest.param("/builds/open/", f"Content-Length: {10 * MB + 1}", id="one-byte-over"),
        pytest.param("/builds/open/", f"Content-Length: {5000 * MB}", id="past-waitress-limit"),
        pytest.param("/admin/files/", f"Content-Length: {100 * MB}", id="admin-not-signed-in"),
        pytest.param(
            "/admin/files/",
            f"Content-Length: {100 * MB}\r\nCookie: sessionid={'a' * 32}",
            id="admin-made-up-session",
        ),
        pytest.param(
            "/builds/open/", f"Content-Length: {100 * MB}\r\nExpect: 100-continue", id="expect"
        ),
    ],
)
def test_serve_answers_before_the_body_is_sent(served, path, headers):
    status, page = answer_to(served, path, headers)
    assert status == 413
    assert "larger than 10 MB" in page


def test_a_chunked_body_is_cut_off_at_the_limit_and_its_sender_gets_the_answer(served):
    unfinished = (b"100000\r\n" + bytes(MB) + b"\r\n") * 30
    answer = answer_to(served, "/api/v1/check", "Transfer-Encoding: chunked", unfinished)
    assert answer == (
        413,
        '{"errors": ["The request is larger than 10 MB, so nothing was saved."]}',
    )


def test_an_editors_large_file_arrives_whole(served):
    browser = Browser(served.url).sign_in("editor", PASSWORD)
    values = {"upload": "opendb"}
    answer = browser.upload("/admin/files/", values, "opendb-file", "large.zip", "x" * 11 * MB)
    assert "large.zip" in browser.get(answer.location).text

    cookie = f"Cookie: sessionid={browser.cookies['sessionid'].value}"
    status, page = answer_to(served, "/admin/files/", f"Content-Length: {261 * MB}\r\n{cookie}")
    assert status == 413
    assert "larger than 260 MB" in page
