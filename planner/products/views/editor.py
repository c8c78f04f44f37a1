"""The pages on which editors make, check and publish products."""

import json
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from planner import workers
from planner.accounts.roles import SignedInRequest, editor_required
from planner.builds.access import readable_build_or_404
from planner.builds.choices import build_choices, chosen_build
from planner.engine.configuring.menu import PART_GROUPS
from planner.products import services
from planner.products.audit import unusable_choices
from planner.products.choices import GROUP_LABELS
from planner.products.models import Product
from planner.products.offering import Offering, offering_of, offerings_of
from planner.products.product_form import ProductForm
from planner.products.wording import outlet_text
from planner.quotes.views.addresses import site_address
from planner.quotes.views.confirmation import confirmation_page, is_confirmed


@editor_required
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    context = {
        "title": _("Products"),
        "products": offerings_of(Product.objects.all()),
        "build_choices": build_choices(request.user),
    }
    return render(request, "products/manage.html", context)


@editor_required
@require_POST
def new(request: SignedInRequest, key: str = "") -> HttpResponse:
    try:
        if key:
            document = readable_build_or_404(request, key).document
        else:
            choice = request.POST.get("build", "")
            document = chosen_build(request.user, choice)
            if choice.startswith("example:"):
                document = services.at_shops_outlet(document)
        product = services.create_product(document=document)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("products:manage")
    return redirect("products:edit", product.pk)


@editor_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    product = get_object_or_404(Product, pk=pk)
    offering, is_sent = offering_of(product), request.method == "POST"
    typed = request.POST if is_sent else request.GET
    found = {kind: words for kind in PART_GROUPS if (words := typed.get(f"find-{kind}", ""))}
    sent: Any = (request.POST.copy(), request.FILES) if is_sent else (None, None)
    form = ProductForm(*sent, product=product, offering=offering, user=request.user, found=found)
    if form.is_valid():
        try:
            return _after_saving(
                request, services.update_product(product=product, **form.changes())
            )
        except ValidationError as error:
            form.add_error(None, error)
            form.fields["picture"].keep()  # type: ignore[attr-defined]
            sent[0]["version"] = str(product.version)
    context = {
        "title": product.name,
        "product": product,
        "offering": offering,
        "outlet": _outlet_of(offering),
        "form": form,
        "unusable": _unusable(product),
        "groups": [(k, GROUP_LABELS[k], found.get(k, ""), r) for k, r in form.part_rows.items()],
        "services": [(g, GROUP_LABELS[g], rows) for g, rows in form.service_rows.items()],
        "document": json.dumps(product.document),
        "address": site_address(request) + product.get_absolute_url(),
    }
    return render(request, "products/edit.html", context)


def _outlet_of(offering: Offering) -> str:
    site = offering.standard.build.site if offering.is_readable else None
    return outlet_text(site) if site else ""


def _unusable(product: Product) -> dict[str, tuple[str, str]]:
    return workers.search(partial(unusable_choices, product))


def _after_saving(request: SignedInRequest, product: Product) -> HttpResponse:
    """Does what the button that was pressed adds to saving."""
    sent, query = request.POST, {}
    if (kind := sent.get("find") or _searched_by_enter(sent)) in PART_GROUPS:
        query = {f"find-{kind}": sent.get(f"find-{kind}", "")}
    elif "publish" in sent:
        _publish(request, product)
    elif "unpublish" in sent:
        services.update_product(product=product, version=product.version, published=False)
        messages.success(request, _("Saved. Buyers no longer see it."))
    else:
        messages.success(request, _("Saved."))
    anchor = kind if query else None
    return redirect(reverse("products:edit", args=[product.pk], query=query, fragment=anchor))


def _searched_by_enter(sent: QueryDict) -> str:
    """Enter presses one button in any field, so new words tell which search was meant."""
    changed = (k for k in PART_GROUPS if sent.get(f"find-{k}", "") != sent.get(f"found-{k}", ""))
    return next(changed, "") if "enter" in sent else ""


def _publish(request: SignedInRequest, product: Product) -> None:
    if _unusable(product).keys() - set(request.POST.getlist("seen")):
        unseen = _("Saved, and not yet published: some choices cannot be had. Look, then publish.")
        messages.warning(request, unseen)
        return
    try:
        services.publish(product=product)
    except ValidationError:
        messages.error(request, _("Saved, but it cannot be published as it is."))
    else:
        messages.success(request, _("Published."))


@editor_required
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    product = get_object_or_404(Product, pk=pk)
    if not is_confirmed(request):
        return confirmation_page(
            request,
            question=_("Delete %s?") % product,
            effect=_("Its page and its choices go for good. Requests and quotes stay."),
            button=_("Delete the product"),
            back=reverse("products:edit", args=[pk]),
        )
    product.delete()
    messages.success(request, _("“%s” was deleted.") % product)
    return redirect("products:manage")
