"""Who may read or edit a saved build."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from planner.accounts.roles import is_sales
from planner.builds.models import SavedBuild

VISITOR = "builds_visitor"  # the session key that ties a visitor to their builds


def builds_of(user: User) -> QuerySet[SavedBuild]:
    return SavedBuild.objects.filter(owner=user).order_by("-updated_at")


def builds_for(request: HttpRequest) -> QuerySet[SavedBuild]:
    """The builds of whoever is asking, signed in or not, newest first."""
    if request.user.is_authenticated:
        return builds_of(request.user)
    if visitor := request.session.get(VISITOR):
        return SavedBuild.objects.filter(visitor=visitor).order_by("-updated_at")
    return SavedBuild.objects.none()


def readable_build_or_404(request: HttpRequest, key: str) -> SavedBuild:
    """The owner's build by its key, or anyone's by its share key, which never allows edits."""
    if not key.isalnum():
        raise Http404
    build = get_object_or_404(SavedBuild, Q(key=key) | Q(share_key=key))
    build.url_key, build.editable = key, build.key == key
    if not (_owns(request, build) if build.editable else build.is_shared):
        raise Http404
    return build


def editable_build_or_404(request: HttpRequest, key: str) -> SavedBuild:
    build = readable_build_or_404(request, key)
    if not build.editable:
        raise Http404
    return build


def read_again_or_404(build: SavedBuild) -> SavedBuild:
    """The latest version, for someone who has already been let in."""
    latest = get_object_or_404(SavedBuild, pk=build.pk)
    latest.url_key, latest.editable = build.url_key, build.editable
    return latest


def _owns(request: HttpRequest, build: SavedBuild) -> bool:
    if build.for_sales:
        return is_sales(request.user)
    if build.owner_id is not None:
        return build.owner_id == request.user.pk
    # A closed site keeps a build's pages open for share links only.
    if not (settings.VISITORS_ALLOWED and build.visitor):
        return False
    return build.visitor == request.session.get(VISITOR)
