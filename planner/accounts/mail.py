"""Keeps mail in files on a site with no mail server. In the log, a reset link would leak."""

import logging
import os
import tempfile
from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

_PREFIX = "rigplan-"

logger = logging.getLogger(__name__)


class PrivateFileBackend(BaseEmailBackend):
    """Keeps each message in a file that only the server's user can read."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        folder = settings.DATA_DIR / "mail"
        folder.mkdir(mode=0o700, exist_ok=True)
        for message in email_messages:
            handle, path = tempfile.mkstemp(".eml", _PREFIX, folder)
            with os.fdopen(handle, "wb") as file:
                file.write(message.message().as_bytes())
            logger.warning("RIGPLAN_EMAIL_URL is not set, so a message was kept in %s", path)
        return len(email_messages)


def forget_mail(*, now: datetime) -> None:
    """Removes the messages whose links have expired."""
    for path in settings.DATA_DIR.glob(f"mail/{_PREFIX}*.eml"):
        if path.stat().st_mtime < now.timestamp() - settings.PASSWORD_RESET_TIMEOUT:
            path.unlink(missing_ok=True)
