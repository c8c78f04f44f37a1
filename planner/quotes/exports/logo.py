"""The seller's logo, as documents hold it."""

import base64

from planner.quotes.models import Logo


def logo_png(digest: str) -> bytes:
    return bytes(Logo.objects.get(digest=digest).png) if digest else b""


def logo_address(digest: str) -> str:
    return data_address("image/png", logo_png(digest)) if digest else ""


def data_address(content_type: str, content: bytes) -> str:
    """An image for a page's `<img>`, with no URL of its own to guard."""
    return f"data:{content_type};base64,{base64.b64encode(content).decode()}"
