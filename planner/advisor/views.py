"""The advisor, own or rent, and the models that a build can run."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from planner.accounts.limits import limited
from planner.accounts.roles import is_sales, sales_required
from planner.advisor import services
from planner.advisor.abilities import abilities_of
from planner.advisor.owned import suggestions
from planner.advisor.page_form import AdvicePageForm, advice_url
from planner.advisor.rent_page import rent_context
from planner.advisor.results import results_of
from planner.builds import buildfile
from planner.builds.adapter import to_build, to_document
from planner.builds.home_outlet import home_site
from planner.builds.models import SavedBuild
from planner.builds.sheets.opening import with_report
from planner.common.htmx import HtmxRequest
from planner.engine.report import Report
from planner.engine.workloads.job import INFERENCE_CONTEXT, TRAINING_CONTEXT
from planner.quotes.services import create_quote, seller_today
from planner.shop.switches import shop_for, switched_by

MAX_QUOTED_OPTIONS = 3


@require_http_methods(["GET", "HEAD", "POST"])
@limited("compute")
def index(request: HttpRequest) -> HttpResponse:
    """The form is posted, for its file. The answer has an address, so that it can be shared."""
    home = home_site(request)
    if request.method == "POST":
        form = AdvicePageForm(request.POST, request.FILES, home=home)
        if form.is_valid():
            return redirect(advice_url(form.question()))
    else:
        form = AdvicePageForm(request.GET or None, home=home)
        if form.is_valid():
            return _answer(request, form)  # type: ignore[return-value]
    return render(request, "advisor/index.html", {"form": form})


@limited("search")
def _answer(request: HttpRequest, form: AdvicePageForm) -> HttpResponse:
    freely = shop_for(request).advises_freely
    advice = services.answer(question=form.question(), ladder=True, freely=freely)
    return render(
        request,
        "advisor/index.html",
        {"form": form, "may_quote": is_sales(request.user), **results_of(advice)},
    )


@require_safe
@limited("compute")
def parts(request: HttpRequest) -> HttpResponse:
    found = suggestions(request.GET.get("owned", ""))
    return render(request, "advisor/_suggestions.html", {"suggestions": found})


@require_POST
@sales_required
def quote(request: HttpRequest) -> HttpResponse:
    posted = zip(request.POST.getlist("label"), request.POST.getlist("document"), strict=False)
    try:
        documents = [
            (buildfile.normalise({"name": label, "parts": []})["name"], _checked(text))
            for label, text in list(posted)[:MAX_QUOTED_OPTIONS]
        ]
        if not documents:
            raise ValidationError(_("There are no options to quote."))
        user = cast(User, request.user)
        draft = create_quote(documents=documents, user=user, today=seller_today())
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("advisor:index")
    return redirect(draft)


def _checked(text: str) -> buildfile.Document:
    return to_document(to_build(buildfile.read(text, "")))


@require_safe
@switched_by("compares_with_rent")
@with_report
def rent(request: HttpRequest, build: SavedBuild, report: Report) -> HttpResponse:
    context = {"build": build, **rent_context(report, request.GET.dict())}
    return render(request, "advisor/rent.html", context)


@require_safe
@with_report
def models_for(request: HtmxRequest, saved: SavedBuild, report: Report) -> HttpResponse:
    build = report.build
    abilities = abilities_of(build)
    context = {
        "build": saved,
        "cards": build.cards,
        "unsized": report.vram_gb is None,
        "fitting": [(model, tasks) for model, tasks in abilities if any(tasks)],
        "too_large": [model.name for model, tasks in abilities if not any(tasks)],
        "inference_context": INFERENCE_CONTEXT,
        "training_context": TRAINING_CONTEXT,
    }
    part = "#models" if request.htmx else ""
    return render(request, f"advisor/models.html{part}", context)
