"""The dialogs for a build's name, site and workload."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.reference.records import model_records
from planner.builds import workload_fields
from planner.builds.adapter import to_build
from planner.builds.buildfile import MAX_BUILD_NAME, Document, SiteSchema
from planner.builds.editing.base import Edit
from planner.builds.outlet_form import OutletForm
from planner.common.fields import QuantityField
from planner.engine.workloads import workload

FIELD_LABELS = {
    "language": gettext_lazy("Language models"),
    "vision": gettext_lazy("Complex vision"),
    "simple": gettext_lazy("Simple work"),
}
# Stands for a model that the build file describes itself. No slug can look like it.
OWN_MODEL = "(own)"


class Rename(Edit):
    dialog = "builds/dialogs/rename.html"

    name = forms.CharField(label=gettext_lazy("Name"), max_length=MAX_BUILD_NAME)

    def prepare(self) -> None:
        self.initial["name"] = self.saved.name

    def edited(self) -> tuple[Document, str]:
        return self.having(name=self.cleaned_data["name"]), _("Rename")


class SiteSettings(OutletForm, Edit):
    dialog = "builds/dialogs/site.html"

    circuits = QuantityField(label=gettext_lazy("Separate circuits"), whole=True, low=1, high=16)
    other_load_w = QuantityField(
        unit="W",
        label=gettext_lazy("Other loads"),
        help_text=gettext_lazy("Watts, on each circuit."),
        required=False,
        whole=True,
        low=0,
        high=100_000,
        on_page=True,
    )
    ups_w = QuantityField(
        unit="W",
        label=gettext_lazy("UPS rating"),
        help_text=gettext_lazy("Watts, not VA."),
        required=False,
        whole=True,
        low=100,
        high=200_000,
    )
    mission_critical = forms.BooleanField(
        label=gettext_lazy("Mission-critical"),
        help_text=gettext_lazy("The machine must keep running when a supply or a feed fails."),
        required=False,
    )

    def prepare(self) -> None:
        self.initial |= self.saved.document.get("site", {"circuits": 1})
        self.initial["mission_critical"] = self.saved.document.get("mission_critical", False)

    def clean(self) -> dict[str, Any]:
        given = super().clean()
        has_details = (
            given.get("circuits", 1) > 1 or given.get("ups_w") or given.get("other_load_w")
        )
        if has_details and not (given.get("volts") or self.errors):
            needed = _("Choose an outlet too, or clear the circuits, other loads and UPS.")
            self.add_error("outlet", needed)
        return given

    def edited(self) -> tuple[Document, str]:
        given = self.cleaned_data
        site = {key: given[key] for key in SiteSchema.model_fields} if given["volts"] else {}
        document = self.having(site=site, mission_critical=given["mission_critical"])
        return document, _("Change the site")


class WorkloadSettings(Edit):
    dialog = "builds/dialogs/workload.html"

    task = forms.ChoiceField(label=gettext_lazy("Task"), required=False)
    field = forms.ChoiceField(label=gettext_lazy("Kind of work"), required=False)
    model = forms.ChoiceField(label=gettext_lazy("Language model"), required=False)
    precision = forms.ChoiceField(label=gettext_lazy("Precision"), required=False)
    context = QuantityField(
        label=gettext_lazy("Context (tokens)"),
        required=False,
        whole=True,
        low=1,
        high=100_000_000,
        on_page=True,
    )
    batch = QuantityField(
        label=gettext_lazy("Concurrent users, or batch size"),
        required=False,
        whole=True,
        low=1,
        high=workload.MAX_BATCH,
        on_page=True,
    )
    runtime = workload_fields.runtime_field()
    split = workload_fields.split_field()
    kv_cache = workload_fields.kv_cache_field()
    offload_layers = workload_fields.offload_layers_field()
    tokens_per_s = QuantityField(
        label=gettext_lazy("Target tokens/s for each user"),
        required=False,
        low=1,
        high=100_000,
        on_page=True,
    )
    vram_gb = QuantityField(
        unit="GB",
        label=gettext_lazy("VRAM needed, if no model is named"),
        required=False,
        whole=True,
        low=1,
        high=100_000,
        on_page=True,
    )

    def prepare(self) -> None:
        self.stored = dict(self.saved.document.get("workload", {}))
        self.initial |= self.stored
        models = [(record["id"], record["name"]) for record in model_records()]
        if isinstance(own := self.stored.get("model"), dict):
            models.insert(0, (OWN_MODEL, own["name"]))
            self.initial["model"] = OWN_MODEL
        choices: dict[str, list[tuple[str, Any]]] = {
            "task": [(task, capfirst(workload.task_label(task))) for task in workload.TASKS],
            "field": list(FIELD_LABELS.items()),
            "model": models,
            "precision": [(key, value.label) for key, value in workload.PRECISIONS.items()],
        }
        for name, options in choices.items():
            field: Any = self.fields[name]
            field.choices = [("", _("Not stated")), *options]

    def edited(self) -> tuple[Document, str]:
        given = {k: v for k, v in self.cleaned_data.items() if v and k not in ("version", "tab")}
        if given.get("model") == OWN_MODEL:
            given["model"] = self.stored["model"]
        document = self.having(workload=given)
        work = to_build({"parts": [], "workload": given}, stored=True).workload
        if work and (problems := work.problems()):
            raise ValidationError(problems)
        return document, _("Change the workload")
