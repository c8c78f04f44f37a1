"""The list of products, the page that configures one, and the two ways on from there."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh, replace_url

from planner import workers
from planner.accounts.limits import limited
from planner.accounts.roles import is_editor
from planner.builds import services as builds
from planner.builds.drawing import drawing_svg
from planner.builds.sheets.wording import outlet_sentence
from planner.common.htmx import HtmxRequest
from planner.common.pictures import lasting_response
from planner.engine.configuring.menu import PART_GROUPS
from planner.engine.findings import Level
from planner.products import wording
from planner.products.choices import GROUP_LABELS
from planner.products.configured import Configured
from planner.products.models import Product
from planner.products.offering import offering_of
from planner.products.speed import speed_for
from planner.quotes.pricing.data_sheet import circuits_needed, verdict_summary
from planner.quotes.requesting import RequestForm
from planner.shop.embedding import embeddable, is_embedded
from planner.shop.switches import switched_by

# A page that takes longer, as the first after a change of the catalog may, moves to a worker.
PAGE_SECONDS = 0.6


def _product_or_404(request: HttpRequest, slug: str) -> Product:
    """An editor can try a draft."""
    product = get_object_or_404(Product, slug=slug)
    if not (product.published or is_editor(request.user)):
        raise Http404
    return product


def _not_on_offer(request: HtmxRequest, product: Product) -> HttpResponse:
    if request.htmx:
        return HttpResponseClientRefresh()
    context = {"product": product, "embedded": is_embedded(request)}
    return render(request, "products/not_on_offer.html", context, status=404)


@require_safe
@embeddable
@limited("compute")
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "products/index.html", {"embedded": is_embedded(request)})


@require_safe
@embeddable
@limited("compute")
def page(request: HtmxRequest, slug: str) -> HttpResponse:
    product = _product_or_404(request, slug)
    if offering_of(product).problems:
        return _not_on_offer(request, product)
    notices = [] if request.htmx else list(messages.get_messages(request))
    return workers.respond_within(request, PAGE_SECONDS, _page, product, notices)


def _page(request: HtmxRequest, product: Product, notices: list[object]) -> HttpResponse:
    offering = offering_of(product)
    configured = Configured.of(product, offering, request.GET.dict())
    report, asked_model = configured.report, request.GET.get("model", "")
    speed = speed_for(report, offering.standard, asked_model)
    context = {
        "product": product,
        "configured": configured,
        "groups": list(configured.groups()),
        "query": urlencode(configured.keys),
        "report": report,
        "currency": report.price.currency,
        "verdict": verdict_summary(report).removesuffix(outlet_sentence(report)),
        "outlet": report.outlets.text if report.outlets else circuits_needed([(report, 1)]),
        "remarks": [f for f in report.findings if f.waived or f.level is Level.WARNING],
        "caps": wording.caps_text(report.build),
        "drawing": drawing_svg(report),
        "speed": speed,
        "embedded": is_embedded(request),
        "may_edit": is_editor(request.user),
        "messages": notices,
    }
    if not request.htmx:
        return render(request, "products/product.html", context)
    model = f"&{urlencode({'model': speed.model})}" if speed and asked_model else ""
    response = render(request, "products/configurator.html", context | {"live": True})
    return replace_url(response, configured.address + model)


def _as_asked(request: HtmxRequest, slug: str) -> Configured | HttpResponse:
    """Or else the page that shows what can be had instead."""
    product, asked = _product_or_404(request, slug), request.GET.dict()
    if (offering := offering_of(product)).problems:
        return _not_on_offer(request, product)
    configured = Configured.of(product, offering, asked)
    if all(configured.keys.get(g) == asked[g] for g in GROUP_LABELS if asked.get(g)):
        return configured
    messages.warning(request, _("Not every choice could stay as it was. Please look again."))
    return redirect(f"{product.get_absolute_url()}?{request.GET.urlencode()}")


@require_http_methods(["GET", "HEAD", "POST"])
@limited("create", methods=("POST",))
@limited("compute", methods=("GET",))
def ask(request: HtmxRequest, slug: str) -> HttpResponse:
    if isinstance(configured := _as_asked(request, slug), HttpResponse):
        return configured
    form = RequestForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        services = [
            {"description": f"{GROUP_LABELS[group]}: {each.name}", "price": f"{each.price:f}"}
            for group, each in configured.services.items()
        ]
        form.send(request, configured.document, services)
        return redirect(configured.address)
    menu, selection = configured.offering.configurator.menu, configured.configuration.selection
    chosen: list[tuple[object, str]] = [
        (GROUP_LABELS[group], wording.name_of(menu, selection, group, key)[0])
        for group, key in selection._asdict().items()
        if key
    ]
    if also := list(filter(None, (wording.beside(menu, kind) for kind in PART_GROUPS))):
        chosen.append((_("Also"), "; ".join(also)))
    if site := configured.configuration.build.site:
        chosen.append((_("Needs"), wording.outlet_text(site)))
    chosen += [(GROUP_LABELS[group], each.name) for group, each in configured.services.items()]
    context = {"configured": configured, "form": form, "chosen": chosen}
    return render(request, "products/request.html", context)


@require_POST
@switched_by("builder")
@limited("create")
def open_in_builder(request: HtmxRequest, slug: str) -> HttpResponse:
    if isinstance(configured := _as_asked(request, slug), HttpResponse):
        return configured
    if names := [each.name for each in configured.services.values()]:
        left_out = _("The builder holds only the hardware, so its total leaves out: %s.")
        messages.info(request, left_out % "; ".join(names))
    name = builds.free_name(request, configured.product.name)
    return redirect(builds.create_for(request, configured.readers_document | {"name": name}))


@require_safe
def picture(request: HttpRequest, slug: str, digest: str) -> HttpResponse:
    if (product := _product_or_404(request, slug)).picture_digest != digest:
        raise Http404
    return lasting_response(bytes(product.picture), "image/webp")
