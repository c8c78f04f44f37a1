"""Every write to a saved build. Documents arrive here already normalised and checked."""

from datetime import datetime, timedelta
from itertools import chain, count
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.services.editing import hold_parts
from planner.builds import signals
from planner.builds.access import VISITOR, builds_for, builds_of
from planner.builds.adapter import described_id, parts_by_slug
from planner.builds.buildfile import MAX_BUILD_NAME, Document
from planner.builds.catalog_hooks import missing_products
from planner.builds.editing.renumbering import renumberings_after
from planner.builds.models import NAME_LENGTH, PartUse, Revision, SavedBuild, new_key
from planner.common.text import search_text
from planner.engine.parts import DESCRIBED

UNDO_STEPS = 100
VISITOR_BUILDS_LAST = timedelta(days=30)
_NUMBER_ROOM = len(" (99999)")


class StaleBuild(ValidationError):
    """The build changed after the version that an edit was based on."""

    def __init__(self) -> None:
        super().__init__(
            _(
                "This build was changed in another tab or window, so your change was not "
                "applied. Look at the latest version and try again."
            ),
            code="stale",
        )


@transaction.atomic
def create_build(
    *, document: Document, owner: User | None = None, visitor: str = "", for_sales: bool = False
) -> SavedBuild:
    if not for_sales:  # A quote holds the parts of its builds itself.
        hold_parts(slugs_in(document))
    build = SavedBuild.objects.create(
        **_name_columns(document),
        document=document,
        owner=owner,
        visitor=visitor,
        for_sales=for_sales,
        kept=for_sales,
    )
    Revision.objects.create(build=build, step=0, document=document)
    _record_parts(build, before={})
    build.url_key, build.editable = build.key, True
    return build


def create_for(request: HttpRequest, document: Document) -> SavedBuild:
    """A new build for whoever is asking; a visitor's hangs on their session."""
    if request.user.is_authenticated:
        return create_build(document=document, owner=request.user)
    request.session.setdefault(VISITOR, new_key())
    prolong_visit(request)
    return create_build(document=document, visitor=request.session[VISITOR])


def free_name(request: HttpRequest, name: str) -> str:
    """The name, with a number if this person already has a build of that name."""
    name, stem = name[:MAX_BUILD_NAME].strip(), name[: MAX_BUILD_NAME - _NUMBER_ROOM].strip()
    taken = set(builds_for(request).filter(name__startswith=stem).values_list("name", flat=True))
    names = chain([name], (f"{stem} ({number})" for number in count(2)))
    return next(name for name in names if name not in taken)


def prolong_visit(request: HttpRequest) -> None:
    """Keep a visitor's session a day longer than their builds and links; writes once a day."""
    today = timezone.localdate().isoformat()
    if not request.user.is_authenticated and request.session.get("builds_day") != today:
        request.session["builds_day"] = today
        request.session.set_expiry(int((VISITOR_BUILDS_LAST + timedelta(days=1)).total_seconds()))
        builds_for(request).filter(shared_until__gt=timezone.now()).update(shared_until=_link_end())


def adopt_visitor_builds(request: HttpRequest | None, user: User, **kwargs: Any) -> None:
    """Hand the builds made before signing in to the account."""
    session = getattr(request, "session", None)
    if session is not None and (visitor := session.pop(VISITOR, None)):
        SavedBuild.objects.filter(visitor=visitor).update(owner=user, visitor="")
        builds_of(user).filter(shared_until__gt=timezone.now()).update(shared_until=None)
        session.set_expiry(None)


def limit_links_of(instance: User, **kwargs: Any) -> None:
    """Nobody can revoke the links of an account that is deleted, so they lapse as a visitor's."""
    builds_of(instance).exclude(share_key=None).filter(shared_until=None).update(
        shared_until=_link_end()
    )


def is_current(build: SavedBuild, *, version: int, tab: str) -> bool:
    """Whether nobody but this tab has changed the build since `version`.

    A second click can leave a tab before the answer to the first arrives, so it carries an old
    version without having missed anyone else's work.
    """
    own_run = bool(tab) and tab == build.tab and build.tab_since <= version < build.version
    return version == build.version or own_run


@transaction.atomic
def update_build(
    *,
    build: SavedBuild,
    document: Document,
    version: int,
    label: str,
    tab: str = "",
    removed: int | None = None,
) -> SavedBuild:
    """Store `document` as the next undoable step, or raise StaleBuild if `version` is old.

    `removed` is the index of the line that the edit took out or replaced.
    """
    if document == build.document and version == build.version:
        return build
    if not build.for_sales:
        hold_parts(slugs_in(document) - slugs_in(build.document))
    _move(build, document=document, version=version, step=build.step + 1, tab=tab, removed=removed)
    build.revisions.exclude(step__range=(build.step - UNDO_STEPS, build.step - 1)).delete()
    Revision.objects.create(
        build=build, step=build.step, label=label[:NAME_LENGTH], document=document
    )
    return build


@transaction.atomic
def undo_or_redo(*, build: SavedBuild, steps: int, tab: str = "") -> None:
    """Undo (−1) or redo (+1). With nowhere to go, the build stays as it is."""
    if target := build.revisions.filter(step=build.step + steps).first():
        _move(build, document=target.document, version=build.version, step=target.step, tab=tab)


def undo_and_redo(build: SavedBuild) -> tuple[str | None, str | None]:
    """The labels of the edits that undo would take back and redo would repeat."""
    near = build.revisions.filter(step__range=(build.step - 1, build.step + 1))
    labels = dict(near.values_list("step", "label"))
    undo = labels.get(build.step) if build.step - 1 in labels else None
    return undo, labels.get(build.step + 1)


def share(build: SavedBuild) -> None:
    """Give the build a read-only link, unless it has one. Only an account's link lasts for good."""
    unshared = Q(share_key=None) | Q(shared_until__lte=timezone.now())
    SavedBuild.objects.filter(unshared, pk=build.pk).update(
        share_key=new_key(), shared_until=None if build.owner_id or build.for_sales else _link_end()
    )
    build.refresh_from_db(fields=["share_key", "shared_until"])


def revoke_share(build: SavedBuild) -> None:
    build.share_key = build.shared_until = None
    SavedBuild.objects.filter(pk=build.pk).update(
        share_key=None, shared_until=None, updated_at=timezone.now()
    )


def _link_end() -> datetime:
    return timezone.now() + VISITOR_BUILDS_LAST


def keep(build: SavedBuild) -> None:
    """Exempt a build from expiry, as when it is quoted."""
    build.kept = True
    SavedBuild.objects.filter(pk=build.pk).update(kept=True)


def delete_build(build: SavedBuild) -> None:
    """Delete a build with its history and its share link. Quotes hold their own copies."""
    if build.for_sales:
        raise ValidationError(_("This build belongs to a draft quote. Remove its option there."))
    build.delete()


def expire_builds(*, now: datetime) -> int:
    """Delete ownerless builds unchanged for 30 days, unless shared or kept; gives their number."""
    SavedBuild.objects.filter(shared_until__lte=now).update(share_key=None, shared_until=None)
    abandoned = SavedBuild.objects.filter(
        owner=None, kept=False, share_key=None, updated_at__lt=now - VISITOR_BUILDS_LAST
    )
    expired = 0
    # In batches, so that no transaction holds up the people who are editing.
    while batch := list(abandoned.values_list("pk", flat=True)[:500]):
        expired += abandoned.filter(pk__in=batch).delete()[1].get(SavedBuild._meta.label, 0)
    return expired


def slugs_in(document: Document) -> set[str]:
    """The catalog parts that a document holds."""
    named = (line.get(key) for line in document.get("parts", ()) for key in ("part", "riser"))
    return {slug for slug in named if slug and not slug.startswith(DESCRIBED)}


def _move(
    build: SavedBuild,
    *,
    document: Document,
    version: int,
    step: int,
    tab: str,
    removed: int | None = None,
) -> None:
    """Compare and swap on the version, which holds across processes on either database."""
    if build.for_sales:
        signals.sales_build_changing.send(sender=SavedBuild, build=build, document=document)
    parts = parts_by_slug(slugs_in(build.document) | slugs_in(document), drafts=True)
    gpus = {described_id("gpu"), *(slug for slug, part in parts.items() if part.kind == "gpu")}
    changes = {
        "document": document,
        **_name_columns(document),
        "version": version + 1,
        "step": step,
        "tab": tab,
        "tab_since": build.tab_since if tab and tab == build.tab else version,
        "renumberings": renumberings_after(build, document, gpus=gpus, removed=removed),
        "updated_at": timezone.now(),
    }
    row = SavedBuild.objects.filter(pk=build.pk, version=version)
    if version != build.version or not row.update(**changes):
        raise StaleBuild
    before = build.document
    for field, value in changes.items():
        setattr(build, field, value)
    _record_parts(build, before=before)


def _record_parts(build: SavedBuild, *, before: Document) -> None:
    old, new = slugs_in(before), slugs_in(build.document)
    if gone := old - new:
        build.part_uses.filter(slug__in=gone).delete()
    PartUse.objects.bulk_create(PartUse(build=build, slug=slug) for slug in sorted(new - old))
    if missing_products.named_lines(before) != missing_products.named_lines(build.document):
        missing_products.record(build)


def _name_columns(document: Document) -> dict[str, str]:
    name = str(document.get("name") or "")[:NAME_LENGTH]
    return {"name": name, "search": search_text(name)[:NAME_LENGTH]}
