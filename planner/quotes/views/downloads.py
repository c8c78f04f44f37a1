"""A quote's file as an HTTP answer, for the pages and the API alike."""

from django.http import Http404, HttpResponse

from planner.common.downloads import attachment
from planner.quotes import services
from planner.quotes.exports import FORMATS
from planner.quotes.issuing import links
from planner.quotes.models import Quote


def quote_download(quote: Quote, format: str, *, by_link: bool = False) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    if by_link and links.follows_other_customer(quote):
        content = FORMATS[format].render(links.linked_document(quote))
    else:
        content = services.export(quote, format, today=services.seller_today())
    revision = f"-r{quote.revision}" if quote.revision > 1 else ""
    draft = "-draft" if quote.is_draft else ""
    name = f"{quote.number or 'quote'}{revision}{draft}.{format}"
    return attachment(content, name, FORMATS[format].content_type)
