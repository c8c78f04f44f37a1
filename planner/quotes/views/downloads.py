"""A quote's file as an HTTP answer, for the pages and the API alike."""

from django.http import Http404, HttpResponse

from planner.common.downloads import attachment
from planner.quotes import services
from planner.quotes.exports import FORMATS, labels
from planner.quotes.issuing import links
from planner.quotes.models import Quote


def quote_download(quote: Quote, format: str, *, by_link: bool = False) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    export = links.linked_export if by_link else services.export
    content = export(quote, format, today=services.seller_today())
    stem = labels.file_stem(quote.number, quote.revision, draft=quote.is_draft)
    return attachment(content, f"{stem}.{format}", FORMATS[format].content_type)
