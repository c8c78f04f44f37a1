"""A file as an HTTP answer."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header


def attachment(content: str | bytes, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
