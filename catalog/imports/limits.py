"""How much an import takes. docs/limits.md states the same figures."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MB = 1024 * 1024

FILE_BYTES = 250 * MB
UNPACKED_BYTES = 1024 * MB
MAX_ROWS = 2_000_000
MAX_FILE_COLUMNS = 1_000
LINE_CHARACTERS = 100_000
# Rows that get a line of their own in a preview: ours, or rejected.
MAX_PREVIEW_ROWS = 200_000
MAX_IMPORTED_PARTS = 100_000
WORKBOOK_MEMORY_BYTES = 2048 * MB
WORKBOOK_SECONDS = 300


def check_file_size(name: str, size: int) -> None:
    if not size:
        raise ValidationError(_("%s is empty.") % name)
    if size > FILE_BYTES:
        raise ValidationError(
            _("%(file)s is larger than the limit of %(limit)d MB. Zip it, or split it.")
            % {"file": name, "limit": FILE_BYTES // MB}
        )


def check_unpacked_size(name: str, size: int) -> None:
    if size > UNPACKED_BYTES:
        raise ValidationError(
            _("%(file)s unpacks to more than the limit of %(limit)d MB.")
            % {"file": name, "limit": UNPACKED_BYTES // MB}
        )


def check_count(name: str, count: int, limit: int) -> None:
    if count > limit:
        raise ValidationError(
            _("%(file)s has more than the limit of %(limit)s rows. Split it.")
            % {"file": name, "limit": f"{limit:,}"}
        )
