"""A part's photo, and the page on which an editor changes it."""

from django import forms
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from catalog.models import Part, PartPhoto
from planner.common.pictures import PictureField, lasting_response


class PhotoForm(forms.Form):
    photo = PictureField(label=_("Photo"))


def photo_digest(part: Part) -> str | None:
    return PartPhoto.objects.filter(part=part.pk).values_list("digest", flat=True).first()


@require_safe
def photo(request: HttpRequest, slug: str, digest: str) -> HttpResponse:
    found = get_object_or_404(PartPhoto, part__slug=slug, digest=digest)
    return lasting_response(bytes(found.webp), "image/webp")


@login_required
@permission_required("catalog.change_part", raise_exception=True)
@require_http_methods(["GET", "HEAD", "POST"])
def change_photo(request: HttpRequest, slug: str) -> HttpResponse:
    part = get_object_or_404(Part, slug=slug)
    form = PhotoForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if "remove" in request.POST:
        PartPhoto.objects.filter(part=part).delete()
    elif form.is_valid():
        picture = form.cleaned_data["photo"]
        columns = {"digest": picture.digest, "webp": picture.content}
        PartPhoto.objects.update_or_create(part=part, defaults=columns)
    else:
        context = {"part": part, "form": form, "photo": photo_digest(part)}
        return render(request, "catalog/photo.html", context)
    return redirect("catalog:part", slug)
