"""Uploaded pictures. Each is drawn again, which drops its metadata and anything hidden in it."""

import hashlib
import io
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from PIL import Image, ImageOps

from planner.common.uploads import KeptFileField

MAX_PICTURE_BYTES = 10 * 1024 * 1024
MAX_PICTURE_PIXELS = 50_000_000


@dataclass(frozen=True)
class Picture:
    content: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


class PictureField(KeptFileField):
    """Gives a `Picture` of at most `size` pixels, in the `format` named."""

    def __init__(
        self, *, size: tuple[int, int] = (1200, 900), format: str = "WEBP", **kwargs: Any
    ) -> None:
        about = gettext_lazy("PNG, JPEG, GIF or WebP, up to 10 MB.")
        super().__init__(max_bytes=MAX_PICTURE_BYTES, help_text=about, **kwargs)
        self.size, self.format = size, format
        self.widget.attrs["accept"] = "image/png,image/jpeg,image/gif,image/webp"

    def clean(self, data: Any, initial: Any = None) -> Picture | None:
        upload = super().clean(data, initial)
        return self._redrawn(upload.read(MAX_PICTURE_BYTES + 1)) if upload else None

    def _redrawn(self, content: bytes) -> Picture:
        if len(content) > MAX_PICTURE_BYTES:
            raise ValidationError(_("A picture is at most 10 MB. Save it smaller, or as a JPEG."))
        too_large = ValidationError(_("A picture is at most 50 megapixels. Scale it down."))
        try:
            with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP")) as upload:
                if upload.width * upload.height > MAX_PICTURE_PIXELS:
                    raise too_large
                upload.draft(None, (max(self.size),) * 2)
                image = ImageOps.exif_transpose(upload).convert("RGBA")
        except Image.DecompressionBombError:
            raise too_large from None
        except (OSError, ValueError, SyntaxError):
            raise ValidationError(_("This is not a PNG, JPEG, GIF or WebP image.")) from None
        image.thumbnail(self.size)
        image.info.clear()
        image.save(drawn := io.BytesIO(), self.format)
        return Picture(drawn.getvalue())


def lasting_response(content: bytes | str, content_type: str) -> HttpResponse:
    """For an address that holds the content's digest, and so changes with it."""
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(content, content_type, headers=headers)
