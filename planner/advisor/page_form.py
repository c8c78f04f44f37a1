"""The advisor's form as the page shows it: menus of models and outlets, and a file to upload."""

import json
from copy import copy
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.reference.records import model_records
from planner.advisor.forms import AMOUNT, UPLOAD, VISION, AdviceForm, answers_of
from planner.advisor.model_config import read_model_config
from planner.advisor.owned import MAX_OWNED_LINES
from planner.engine.advice.values import AdviceRequest
from planner.engine.power.outlets import OUTLETS, outlet_at

OTHER_OUTLET = "other"
FURTHER = (
    "precision",
    "context",
    "batch",
    "circuits",
    "chassis",
    "gpus",
    "spare_cards",
    "any_vendor",
)


class AdvicePageForm(AdviceForm):
    config = forms.FileField(
        label=gettext_lazy("Hugging Face config.json"),
        required=False,
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )
    outlet = forms.ChoiceField(label=gettext_lazy("Outlet"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.data.get("volts") and "outlet" not in self.data:
            # An address with a rating alone must not read as "any outlet".
            self.data = copy(self.data)
            self.data["outlet"] = OTHER_OUTLET  # type: ignore[index]
        others = [
            (VISION, _("Vision work")),
            (AMOUNT, _("An amount of VRAM")),
            (UPLOAD, _("Another model, from its config.json")),
        ]
        models = [(record["id"], record["name"]) for record in model_records()]
        self.fields["model"].widget = forms.Select(
            choices=[("", _("Choose…")), (_("Language models"), models), (_("Other work"), others)]
        )
        regions = groupby(OUTLETS, lambda outlet: outlet.region)
        self.fields["outlet"].choices = [  # type: ignore[attr-defined]
            ("", _("Any")),
            *((region, [(o.id, o.rating) for o in outlets]) for region, outlets in regions),
            (OTHER_OUTLET, _("Another rating")),
        ]
        self.fields["budget"].label = _("Budget in %s") % self.currency
        self.fields["budget"].widget.attrs["placeholder"] = _("No limit")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        # The page hides the fields that go with another choice, so what they hold must not count.
        if outlet := next((o for o in OUTLETS if o.id == data.get("outlet")), None):
            self._replace(volts=outlet.volts, amps=outlet.amps)
        elif data.get("outlet") == "":
            self._replace(volts=None, amps=None)
        if data.get("model") != AMOUNT:
            self._replace(vram=None)
        if data.get("model") not in ("", UPLOAD):
            self._replace(config=None, shape="")
        if data.get("config") or "config" in self.errors:
            self._take_config()
        return data if "config" in self.errors else super().clean()

    def _take_config(self) -> None:
        """A chosen file replaces the previous model, also in a form that is shown again."""
        shape = ""
        if upload := self.cleaned_data.get("config"):
            try:
                shape = json.dumps(read_model_config(upload, upload.name))
            except ValidationError as error:
                self.add_error("config", error)
        self._replace(shape=shape)
        self.data = copy(self.data)
        self.data["shape"] = shape  # type: ignore[index]

    @property
    def uploaded_model(self) -> str:
        """The name of the model whose shape the form carries."""
        try:
            return str(json.loads(self["shape"].value() or "{}").get("name", ""))
        except (ValueError, AttributeError, RecursionError):
            return ""

    def _replace(self, **values: Any) -> None:
        self.cleaned_data.update(values)
        for name in values:
            self.errors.pop(name, None)

    @property
    def further_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FURTHER]

    @property
    def owned_lines(self) -> list[str]:
        """What was typed, and empty lines for more."""
        lines = [line for line in self["owned"].value() or () if line.strip()]
        return [*lines, "", "", ""][:MAX_OWNED_LINES]

    @property
    def shows_further(self) -> bool:
        given = (field.errors or field.value() for field in self.further_fields)
        return any(given) or any(self.owned_lines)


def advice_url(question: AdviceRequest) -> str:
    """The page that answers `question`."""
    answers = answers_of(question)
    if site := question.site:
        outlet = outlet_at(site.volts, site.amps)
        answers["outlet"] = outlet.id if outlet else OTHER_OUTLET
        if outlet:
            del answers["volts"], answers["amps"]
        if site.circuits == 1:
            del answers["circuits"]
    return f"{reverse('advisor:index')}?{urlencode(answers, doseq=True)}"
