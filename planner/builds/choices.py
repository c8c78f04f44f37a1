"""The builds that a menu offers someone: the examples and their own."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.builds.access import builds_of
from planner.builds.buildfile import Document
from planner.builds.examples import examples, offered_examples

OWN_BUILDS_OFFERED = 50


def build_choices(user: User) -> list[tuple[str, list[tuple[str, str]]]]:
    own = builds_of(user).only("key", "name")[:OWN_BUILDS_OFFERED]
    groups = [
        (_("Examples"), [(f"example:{e.slug}", e.document["name"]) for e in offered_examples()]),
        (_("My builds"), [(f"build:{build.key}", str(build)) for build in own]),
    ]
    return [group for group in groups if group[1]]


def chosen_build(user: User, choice: str) -> Document:
    kind, _colon, key = choice.partition(":")
    if kind == "build" and key.isalnum() and (build := builds_of(user).filter(key=key).first()):
        return dict(build.document)
    for example in examples():
        if (kind, key) == ("example", example.slug):
            return example.document
    raise ValidationError(_("Choose a build from the list."))
