"""The builds that the editor offers for a system."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from planner.builds.access import builds_of
from planner.builds.buildfile import Document
from planner.builds.examples import examples
from planner.quotes.drafts.edits import with_another_build
from planner.quotes.schema.draft import Draft

OWN_BUILDS_OFFERED = 50


def build_choices(user: User) -> list[tuple[str, list[tuple[str, str]]]]:
    own = builds_of(user).only("key", "name")[:OWN_BUILDS_OFFERED]
    groups = [
        (_("Examples"), [(f"example:{e.slug}", e.document["name"]) for e in examples()]),
        (_("My builds"), [(f"build:{build.key}", str(build)) for build in own]),
        (_("Other"), [("none", _("No build, only lines"))]),
    ]
    return [group for group in groups if group[1]]


def with_chosen_builds(draft: Draft, user: User, data: QueryDict) -> Draft:
    """Each system with the build that was chosen under “Another build”, if any."""
    for system in draft.systems:
        if choice := data.get(f"build-{system.id}"):
            draft = draft.with_group(with_another_build(system, chosen_build(user, choice)))
    return draft


def chosen_build(user: User, choice: str) -> Document | None:
    kind, _colon, key = choice.partition(":")
    if kind == "none":
        return None
    if kind == "build" and key.isalnum() and (build := builds_of(user).filter(key=key).first()):
        return dict(build.document)
    for example in examples():
        if (kind, key) == ("example", example.slug):
            return example.document
    raise ValidationError(_("Choose a build from the list."))
