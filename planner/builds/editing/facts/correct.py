"""The form that corrects any fact of a part, for one build."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.kinds import KINDS
from planner.builds.buildfile import Document
from planner.builds.editing.facts.base import FactsEdit, entered
from planner.builds.editing.facts.inputs import Input, column_input
from planner.builds.editing.facts.rows import RowsInput
from planner.builds.editing.facts.stating import fact_names, without_facts
from planner.common.fields import MoneyField


class CorrectFacts(FactsEdit):
    dialog = "builds/dialogs/facts.html"

    def prepare(self) -> None:
        super().prepare()
        part, kind = self.part, KINDS[self.part.kind]
        self.inputs = []
        # A catalog product keeps the shop's name and price for it.
        if not part.is_catalog_product:
            self.known |= {"name": part.name, "price": part.price}
            label = _("Price for one (%s)") % self.build.currency
            self.inputs.append(column_input(self, kind.key, "name", part.name))
            self.inputs.append(column_input(self, kind.key, "price", part.price, label))
            self.fields["name"].required = True
            self.fields["price"] = MoneyField(
                label=label, currency=self.build.currency, required=False
            )
        self.lists: list[Input] = []
        for fact in fact_names(part):
            if fact in kind.rows:
                self.lists.append(RowsInput(self, fact, "", kind.rows[fact], self.known[fact]))
            else:
                self.inputs.append(column_input(self, kind.key, fact, self.known[fact]))

    def edited(self) -> tuple[Document, str]:
        given = entered((*self.inputs, *self.lists), self.cleaned_data)
        changed = {fact: value for fact, value in given.items() if value != self.known[fact]}
        return self.stating(changed), _("Correct the facts of %s") % self.part.name


class ResetFacts(FactsEdit):
    """Returns a catalog part to the catalog's facts."""

    def edited(self) -> tuple[Document, str]:
        if self.part.described:
            raise ValidationError(_("%s is not from the catalog.") % self.part.name)
        document = without_facts(self.saved.document, self.build, self.part)
        return document, _("Use the catalog's facts for %s") % self.part.name
