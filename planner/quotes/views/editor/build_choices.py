"""The builds that the editor offers for a system, which may also have none."""

from django.contrib.auth.models import User
from django.http import QueryDict
from django.utils.translation import gettext as _

from planner.builds import choices
from planner.builds.buildfile import Document
from planner.quotes.drafts.edits import with_another_build
from planner.quotes.schema.draft import Draft


def build_choices(user: User) -> list[tuple[str, list[tuple[str, str]]]]:
    return [*choices.build_choices(user), (_("Other"), [("none", _("No build, only lines"))])]


def with_chosen_builds(draft: Draft, user: User, data: QueryDict) -> Draft:
    """Each system with the build that was chosen under “Another build”, if any."""
    for system in draft.systems:
        if choice := data.get(f"build-{system.id}"):
            draft = draft.with_group(with_another_build(system, chosen_build(user, choice)))
    return draft


def chosen_build(user: User, choice: str) -> Document | None:
    return None if choice == "none" else choices.chosen_build(user, choice)
