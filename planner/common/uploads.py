"""Keeps a chosen file while another field of its form is corrected.

A browser empties a file input when a page is shown again, and no page can fill it. So the file
waits in the data folder, where every process finds it, and the form carries a signed ticket.
"""

import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _

KEPT_FOR = timedelta(hours=2)
MAX_KEPT_BYTES = 1024**3
_SALT = "planner.common.uploads"


@dataclass(frozen=True)
class Ticket:
    signed: str


class KeptFileInput(forms.FileInput):
    template_name = "forms/kept_file.html"
    kept: dict[str, str] | None = None

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        signed = data.get(f"{name}-kept")
        return files.get(name) or (Ticket(signed) if signed else None)

    def use_required_attribute(self, initial: Any) -> bool:
        return super().use_required_attribute(initial) and not self.kept

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"kept": self.kept}


class KeptFileField(forms.FileField):
    """For a form with `KeepsUploads`. `max_bytes` is the size past which its reader refuses."""

    widget = KeptFileInput

    def __init__(self, *, max_bytes: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.max_bytes = max_bytes
        self.upload: UploadedFile | None = None

    def to_python(self, data: Any) -> Any:
        self.upload = _redeem(data) if isinstance(data, Ticket) else data
        return super().to_python(self.upload)

    def keep(self) -> None:
        upload = self.upload
        if upload and (upload.size or 0) <= self.max_bytes:
            self.widget.kept = {"name": str(upload.name), "ticket": _store(upload)}


class KeepsUploads(forms.BaseForm):
    def full_clean(self) -> None:
        super().full_clean()
        for name, field in self.fields.items():
            if isinstance(field, KeptFileField) and self.errors and name not in self.errors:
                field.keep()


def forget_kept_uploads(*, now: datetime) -> None:
    """Delete the files whose time is up, and the oldest while they take too much room."""
    found = []
    for path in _folder().glob("*"):
        with suppress(FileNotFoundError):  # Another process is tidying too.
            status = path.stat()
            found.append((status.st_mtime, status.st_size, path))
    total = 0
    for written, size, path in sorted(found, reverse=True):
        total += size
        if total > MAX_KEPT_BYTES or written < (now - KEPT_FOR).timestamp():
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return Path(settings.DATA_DIR, "kept-uploads")


def _store(upload: UploadedFile) -> str:
    _folder().mkdir(mode=0o700, exist_ok=True)
    path = _folder() / secrets.token_hex(16)
    upload.seek(0)
    with path.open("wb") as file:
        shutil.copyfileobj(upload, file)
    # The file expires by our clock, which a file server's may differ from.
    now = timezone.now()
    os.utime(path, (now.timestamp(), now.timestamp()))
    forget_kept_uploads(now=now)
    return signing.dumps([path.name, upload.name], salt=_SALT)


def _redeem(ticket: Ticket) -> UploadedFile:
    try:
        stored, name = signing.loads(ticket.signed, salt=_SALT, max_age=KEPT_FOR)
        return SimpleUploadedFile(name, (_folder() / stored).read_bytes())
    except (signing.BadSignature, FileNotFoundError):
        raise ValidationError(_("The file is no longer kept. Choose it again.")) from None
