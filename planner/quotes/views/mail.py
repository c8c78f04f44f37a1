"""Sending a quote by mail, and the list of mail that did not go."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from planner.accounts.roles import SignedInRequest, sales_required
from planner.common.paging import uncounted_page_of
from planner.quotes import services
from planner.quotes.issuing.acceptance import closed_reason
from planner.quotes.mail import letters, outbox
from planner.quotes.models import Company, Mail, Quote, QuoteStatus
from planner.quotes.views.addresses import is_local, site_address
from planner.quotes.views.quote import SendForm, issued_page


@sales_required
@require_POST
def send_quote(request: SignedInRequest, pk: int) -> HttpResponse:
    quote = get_object_or_404(Quote.objects.exclude(state=QuoteStatus.DRAFT), pk=pk)
    form = SendForm(request.POST)
    if not form.is_valid():
        return issued_page(request, quote, send_form=form)
    try:
        mail = letters.send_quote(
            quote=quote,
            user=request.user,
            site="" if is_local(request) else site_address(request),
            today=services.seller_today(),
            **form.cleaned_data,
        )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        _report(request, mail)
    return redirect(quote)


@sales_required
@require_safe
def failures(request: HttpRequest) -> HttpResponse:
    page = uncounted_page_of(request, outbox.failed_mail().select_related("quote").order_by("-pk"))
    return render(request, "quotes/mail.html", {"page": page, "zone": Company.current().zone})


@sales_required
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    """With `drop`, give it up instead. A colleague may have dealt with it already."""
    mail = outbox.failed_mail().filter(pk=pk).first()
    if mail is None:
        return redirect("quotes:mail")
    if "drop" in request.POST:
        mail.delete()
    elif (
        mail.quote
        and mail.for_customer
        and (reason := closed_reason(mail.quote, services.seller_today()))
    ):
        messages.error(request, reason)
    else:
        outbox.send(mail)
        _report(request, mail)
    return redirect("quotes:mail")


def _report(request: HttpRequest, mail: Mail) -> None:
    if mail.sent_at:
        messages.success(request, _("Sent to %s.") % ", ".join(mail.to))
    elif mail.error:
        messages.error(request, _("The mail was not sent, and is kept. %s") % mail.error)
