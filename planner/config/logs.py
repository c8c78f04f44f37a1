"""Rewords the log: without the keys in addresses, and with this product's names for settings."""

import logging
import re

_SECRETS = re.compile(
    r"""
      # The key of a build, a share link or a quote link, and the end of a password reset token.
      # Most of a key counts too, since a link that was cut short is what gets logged as not found.
      [0-9a-f]{16,}
      # The signature of the link that creates the first administrator, also inside `?next=`.
    | (?: (?<=:) | (?<=%3A) | (?<=%253A) ) [\w-]{43} (?![\w-])
    | (?<=/set-up/) [^/\s]+
      # An API token.
    | (?<=rigplan_) [\w-]{43}
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class RedactingFormatter(logging.Formatter):
    """Whoever reads a key could use it. The finished text covers every library's messages."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("[hidden]", super().format(record))


class HostSettingFilter(logging.Filter):
    """Django tells the reader to change a setting that only the environment can reach here."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg = record.getMessage().replace("ALLOWED_HOSTS", "RIGPLAN_HOSTS")
        record.args = record.exc_info = None
        return True
