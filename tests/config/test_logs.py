import logging
import re
import stat
import sys
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from django.contrib.auth.tokens import default_token_generator

from planner.accounts.first_administrator import setup_path
from planner.accounts.tokens import create_token
from planner.builds.models import new_key
from planner.config import settings as product_settings
from planner.config.logs import RedactingFormatter
from planner.ops.housekeeping import tidy
from tests.factories import UserFactory

pytestmark = pytest.mark.django_db


def logged(text):
    """As a message, an argument and the text of an exception."""
    try:
        raise ValueError(text)
    except ValueError:
        message = text.replace("%", "%%") + " %s"
        record = logging.LogRecord("any", logging.ERROR, "", 0, message, (text,), sys.exc_info())
    return RedactingFormatter().format(record)


@pytest.mark.parametrize(
    "written",
    [
        pytest.param(lambda path: path, id="path"),
        pytest.param(lambda path: f"/accounts/sign-in/?next={quote(path, safe='')}", id="in-query"),
        pytest.param(lambda path: path.upper(), id="upper-case"),
    ],
)
def test_no_kind_of_secret_survives(sales, written):
    key, reset = new_key(), default_token_generator.make_token(sales)
    token, set_up = create_token(user=sales, name="Test"), setup_path()
    addresses = {
        f"/quotes/link/{key}/quote.pdf": key,
        f"/quotes/link/{key[:-3]}": key[:-3],
        f"/builds/compare/?build={key}&build={key}": key,
        f"/accounts/reset/MQ/{reset}/": reset[-32:],
        f"/api/v1/quotes/{token}": token[-43:],
        set_up: set_up[-44:-1],
    }
    for address, secret in addresses.items():
        assert secret.lower() in written(address).lower()
        assert secret[-12:].lower() not in logged(written(address)).lower()


def test_the_rest_of_a_line_stays():
    line = "Not Found: /catalog/parts/nvidia-rtx-4090-fe/ at 12:30:05 for Q-2026-0001"
    assert logged(line).count(line) == 3
    assert "/quotes/link/[hidden]/quote.pdf" in logged(f"/quotes/link/{new_key()}/quote.pdf")


def test_with_no_mail_server_a_reset_link_goes_to_a_private_file(
    client, settings, tmp_path, caplog, capsys
):
    settings.EMAIL_BACKEND, settings.DATA_DIR = product_settings.EMAIL_BACKEND, tmp_path
    UserFactory(email="ada@example.com")
    client.post("/accounts/reset/", {"email": "ada@example.com"})
    [mail] = tmp_path.glob("mail/*")
    assert str(mail) in caplog.text
    [token] = re.findall(r"/accounts/reset/\w+/([\w-]+)/", mail.read_text())
    assert token not in caplog.text + "".join(capsys.readouterr())
    assert stat.S_IMODE(mail.stat().st_mode) == 0o600

    written = datetime.fromtimestamp(mail.stat().st_mtime, UTC)
    tidy(now=written + timedelta(days=2))
    assert mail.exists()
    tidy(now=written + timedelta(days=4))
    assert not mail.exists()
