"""What the edits that state facts share."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.builds.buildfile import Document
from planner.builds.editing.base import LineEdit
from planner.builds.editing.facts.inputs import Input
from planner.builds.editing.facts.stating import Facts, facts_of, refuse_contradictions, with_facts
from planner.engine.parts import Part


def entered(inputs: Iterable[Input], cleaned: dict[str, Any]) -> Facts:
    return {fact: value for each in inputs for fact, value in each.read(cleaned).items()}


class FactsEdit(LineEdit):
    """An edit of the facts of one line's part or, with `riser` in the subject, of its riser."""

    part: Part
    inputs: list[Input]

    def prepare(self) -> None:
        super().prepare()
        part = self.item.riser if self.subject.get("riser") else self.item.part
        if part is None:
            raise ValidationError(_("That part is no longer in the build."))
        self.part, self.known = part, facts_of(part)

    def stating(self, facts: Facts) -> Document:
        # A CPU's TDP alone would replace its peak power too.
        if "tdp_w" in facts and self.known.get("peak_power_w"):
            facts = {"peak_power_w": self.known["peak_power_w"], **facts}
        refuse_contradictions(self.part, facts)
        return with_facts(self.saved.document, self.build, self.part, facts)
