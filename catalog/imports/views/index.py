"""Uploading files, exporting parts, and the list of imports."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from catalog.imports import jobs, limits, results
from catalog.imports.models import ImportJob, Supplier
from catalog.imports.opendb.attribution import opendb_credit
from catalog.imports.parts.export import CONTENT_TYPES, export_parts
from catalog.imports.prices.profile import supplier_named
from catalog.imports.views.forms import (
    ExportForm,
    OpenDbUploadForm,
    PartsUploadForm,
    PriceUploadForm,
)
from planner.common.downloads import attachment
from planner.common.paging import page_of

UPLOADS = {"prices": PriceUploadForm, "parts": PartsUploadForm, "opendb": OpenDbUploadForm}
JOBS_PER_PAGE = 15


@require_http_methods(["GET", "HEAD", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    forms = {kind: form(prefix=kind) for kind, form in UPLOADS.items()}
    if (kind := request.POST.get("upload", "")) in UPLOADS:
        form = forms[kind] = UPLOADS[kind](request.POST, request.FILES, prefix=kind)
        if form.is_valid():
            return redirect(_submit(request, kind, form.cleaned_data))
    listed = ImportJob.objects.select_related("supplier", "user")
    page = page_of(request, listed, JOBS_PER_PAGE)
    counts = results.counts_of_each(list(page))
    context = {
        "title": _("Price files and imports"),
        "forms": forms,
        "export": ExportForm(initial={"format": "xlsx"}),
        "suppliers": Supplier.objects.all(),
        "page": page,
        "jobs": [(job, results.headline(counts[job.pk]) if job.has_rows else "") for job in page],
        "limits": {"megabytes": limits.FILE_BYTES // limits.MB, "rows": limits.MAX_ROWS},
        "credit": opendb_credit(),
    }
    return render(request, "imports/index.html", context)


def _submit(request: HttpRequest, kind: str, data: dict[str, Any]) -> ImportJob:
    return jobs.submit(
        kind=kind,
        name=data["file"].name,
        chunks=data["file"].chunks(limits.MB),
        user=request.user,
        supplier=supplier_named(data["supplier"]) if "supplier" in data else None,
        options={"kind": data.get("kind", "")},
    )


@require_POST
def starter_prices(request: HttpRequest) -> HttpResponse:
    kind = ImportJob.Kind.STARTER
    return redirect(jobs.submit(kind=kind, name=str(kind.label), chunks=(), user=request.user))


@require_safe
def export(request: HttpRequest) -> HttpResponse:
    form = ExportForm(request.GET or {"format": "csv"})
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    kind, file_format = form.cleaned_data["kind"], form.cleaned_data["format"]
    content = export_parts(kind=kind, file_format=file_format)
    return download(content, f"{kind or 'parts'}.{file_format}")


def download(content: bytes, name: str) -> HttpResponse:
    return attachment(content, name, CONTENT_TYPES[name.rpartition(".")[2]])
