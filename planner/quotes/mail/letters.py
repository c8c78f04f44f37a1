"""What each mail says. `site` is the address that its links start with."""

from datetime import date, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from planner.builds.sheets.wording import one_line
from planner.common.locales import format_money
from planner.quotes.drafts import storage
from planner.quotes.exports import labels
from planner.quotes.exports.option_text import optional_name
from planner.quotes.issuing.acceptance import QuoteClosed, closed_reason
from planner.quotes.mail import outbox
from planner.quotes.models import Company, Mail, Quote, QuoteRequest, QuoteStatus
from planner.quotes.orders.accepted import accepted_option
from planner.quotes.schema.document import QuoteDocument

DOUBLE_CLICK = timedelta(minutes=1)


@translation.override(settings.LANGUAGE_CODE)
def tell_of_request(*, asked: QuoteRequest, site: str) -> None:
    build = asked.document.get("name") or _("Untitled build")
    _tell_sales(
        _("Request for a quote from %s") % asked,
        [
            f"{asked.contact} <{asked.email}>\n{labels.counted(asked.units, build)}",
            asked.message,
            site + reverse("quotes:requests"),
        ],
        reply_to=asked.email,
    )


@translation.override(settings.LANGUAGE_CODE)
def tell_of_answer(*, quote: Quote, site: str) -> None:
    """Also marks the answer as new, which is all that happens on a site without mail."""
    Quote.objects.filter(pk=quote.pk).update(answer_is_new=True)
    values = {"quote": quote, "customer": quote.customer_name, "name": quote.answered_by}
    if quote.state == QuoteStatus.ACCEPTED:
        option = accepted_option(quote)
        values |= {
            "option": option.name,
            "total": format_money(option.totals.total, quote.currency),
        }
        subject = _("%(customer)s accepted %(quote)s") % values
        facts = [_("%(name)s accepted %(option)s, at a total of %(total)s.") % values]
        chosen = (row for row in option.optional_rows if row.chosen)
        facts += [_("With: %s") % optional_name(option, row) for row in chosen]
        facts += [_("Order number %s") % quote.order_number] if quote.order_number else []
    else:
        subject = _("%(customer)s declined %(quote)s") % values
        facts = [_("%(name)s declined the quote.") % values]
    notes = (quote.answer_note, *quote.remarks.values_list("note", flat=True))
    _tell_sales(subject, ["\n".join(facts), *notes, site + quote.get_absolute_url()], quote=quote)


def _tell_sales(subject: str, paragraphs: list[str], **columns: object) -> None:
    if settings.MAIL_IS_SET_UP:
        body = "\n\n".join(filter(None, paragraphs))
        outbox.send_later(Mail.objects.create(subject=one_line(subject), body=body, **columns))


def usual_message(document: QuoteDocument) -> str:
    with translation.override(document.language):
        return _("Please find our quote attached. It is valid until %(day)s.\n\n%(seller)s") % {
            "day": labels.date_label(document.valid_until),
            "seller": document.seller.name,
        }


def send_quote(*, quote: Quote, to: str, message: str, user: User, site: str, today: date) -> Mail:
    """Mail the PDF, and the link unless `site` is empty. The result says whether it went."""
    if reason := closed_reason(quote, today):
        raise QuoteClosed(reason)
    if not settings.MAIL_IS_SET_UP:
        raise ValidationError(_("Mail is not set up on this site."))
    document = storage.issued_document(quote.pk)
    with translation.override(document.language):
        subject = ": ".join(filter(None, (labels.heading(document), document.title)))
        link = site + reverse("quotes:link", args=[quote.link_key])
        invitation = _("You can read and answer it here:\n%s") % link if site else ""
    columns = {"subject": one_line(subject), "body": f"{message}\n\n{invitation}".strip()}
    recent = quote.mails.filter(for_customer=True, created_at__gt=timezone.now() - DOUBLE_CLICK)
    mail = next((each for each in recent.filter(**columns) if each.to == [to]), None)
    reply_to = user.email or Company.current().email
    mail = mail or quote.mails.create(for_customer=True, to=[to], reply_to=reply_to, **columns)
    outbox.send(mail)
    return mail
