"""The questions, as pages, the command line and the API all ask them."""

import json
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.reference.records import model_record
from catalog.services import state
from planner.advisor.owned import OwnedField
from planner.builds import workload_fields
from planner.builds.policy import current_policy
from planner.common.fields import ChoiceField, MoneyField, QuantityField
from planner.common.hidden_prices import prices_are_hidden
from planner.engine.advice.values import CHASSIS, MAX_ADVISED_CARDS, AdviceRequest
from planner.engine.build import Site
from planner.engine.parts import Case, Gpu, Server
from planner.engine.workloads.job import job_of
from planner.engine.workloads.model import LanguageModel
from planner.engine.workloads.splits import count_problem
from planner.engine.workloads.workload import MAX_BATCH, PRECISIONS, TASKS, Workload

# Answers to "which model?" that are not a model of the catalog.
VISION, AMOUNT, UPLOAD = "vision", "vram", "config"
MAX_SHAPE_CHARACTERS = 2000


def _whole(label: Any, low: int, high: int, unit: str = "", **options: Any) -> QuantityField:
    widget = forms.TextInput({"inputmode": "numeric"})
    return QuantityField(
        label=label,
        unit=unit,
        whole=True,
        on_page=True,
        low=low,
        high=high,
        required=False,
        widget=widget,
        **options,
    )


_TASK_LABELS = (
    gettext_lazy("Inference"),
    gettext_lazy("QLoRA fine-tuning"),
    gettext_lazy("LoRA fine-tuning"),
    gettext_lazy("Full training"),
)


class SizeForm(forms.Form):
    model = forms.CharField(label=gettext_lazy("Model"), required=False, max_length=200)
    shape = forms.CharField(
        required=False, max_length=MAX_SHAPE_CHARACTERS, widget=forms.HiddenInput
    )
    task = ChoiceField(
        label=gettext_lazy("Task"),
        required=False,
        words=dict(zip(TASKS, _TASK_LABELS, strict=True)),
        fallback=TASKS[0],
    )
    precision = ChoiceField(
        label=gettext_lazy("Precision"),
        required=False,
        words={name: precision.label for name, precision in PRECISIONS.items()},
        blank=gettext_lazy("Usual for the task"),
    )
    context = _whole(
        gettext_lazy("Context in tokens"),
        1,
        100_000_000,
        help_text=gettext_lazy("8,192 if left empty, or 2,048 for training."),
    )
    batch = _whole(
        gettext_lazy("Concurrent users"),
        1,
        MAX_BATCH,
        help_text=gettext_lazy("For training, the batch on each card."),
    )
    runtime = workload_fields.runtime_field()
    split = workload_fields.split_field()
    kv_cache = workload_fields.kv_cache_field()
    offload_layers = workload_fields.offload_layers_field()
    gpus = _whole(gettext_lazy("Number of cards"), 1, 64)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "model" in self.errors or "shape" in self.errors:
            return data
        try:
            data["workload"] = self._workload()
        except ValidationError as error:
            self.add_error("model", error)
        else:
            for field, cause in data["workload"].problems().items():
                self.add_error(field, cause)
            job = None if self.errors else job_of(data["workload"])
            if job and (cause := count_problem(job, data.get("gpus") or 1)):
                self.add_error("split", cause)
        return data

    def _workload(self) -> Workload:
        data = self.cleaned_data
        return Workload(
            model=LanguageModel(**model_record(self._model())),
            task=data.get("task", TASKS[0]),
            precision=data.get("precision"),
            context=data.get("context"),
            batch=data.get("batch"),
            **{name: data.get(name) for name in workload_fields.RUNTIME_FIELDS},
        )

    def _model(self) -> str | dict[str, Any]:
        name, shape = self.cleaned_data["model"], self.cleaned_data["shape"]
        if name not in ("", UPLOAD):
            return str(name)
        if not shape:
            raise ValidationError(_("Name a model, or give its config.json."))
        try:
            return dict(json.loads(shape))
        except (ValueError, TypeError, RecursionError):
            raise ValidationError(_("The model’s shape is damaged. Give the file again.")) from None


class AdviceForm(SizeForm):
    vram = _whole(gettext_lazy("VRAM needed, in GB"), 1, 100_000, "GB")
    gpus = _whole(
        gettext_lazy("Number of cards"),
        1,
        MAX_ADVISED_CARDS,
        help_text=gettext_lazy("Any, if left empty."),
    )
    tokens_per_s = QuantityField(
        label=gettext_lazy("Tokens/s for each user"),
        required=False,
        low=1,
        high=100_000,
        widget=forms.TextInput({"inputmode": "decimal"}),
    )
    budget = MoneyField(
        label=gettext_lazy("Budget"),
        required=False,
        widget=forms.TextInput({"inputmode": "decimal"}),
    )
    volts = _whole(gettext_lazy("Volts"), 90, 277, "V")
    amps = _whole(gettext_lazy("Amps"), 1, 200, "A")
    circuits = _whole(gettext_lazy("Separate circuits"), 1, 16)
    any_vendor = forms.BooleanField(
        label=gettext_lazy("I do not need CUDA"),
        required=False,
        help_text=gettext_lazy("AMD and Intel cards then compete with NVIDIA’s."),
    )
    chassis = ChoiceField(
        label=gettext_lazy("Chassis"),
        required=False,
        words=dict(zip(CHASSIS, (gettext_lazy("Tower"), gettext_lazy("Rack")), strict=True)),
        blank=gettext_lazy("Any, or an open frame"),
    )
    spare_cards = _whole(gettext_lazy("Cards to add later"), 0, MAX_ADVISED_CARDS - 1)
    owned = OwnedField(label=gettext_lazy("Parts that you own"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.currency = state.current().currency
        self.fields["budget"].currency = self.currency  # type: ignore[attr-defined]

    def clean_budget(self) -> Decimal | None:
        budget: Decimal | None = self.cleaned_data["budget"]
        if budget is not None and prices_are_hidden():
            raise ValidationError(_("This site gives prices on request, so leave out the budget."))
        if budget == 0:
            raise ValidationError(_("A budget of zero buys nothing. Leave it out for no limit."))
        return budget

    def _workload(self) -> Workload:
        data = self.cleaned_data
        name, task = data["model"].lower(), data.get("task", TASKS[0])
        if name == VISION:
            return Workload(task=task, field=VISION, vram_gb=data.get("vram"))
        if name == AMOUNT or (data.get("vram") and not name and not data["shape"]):
            if not data.get("vram") and "vram" not in self.errors:
                self.add_error("vram", _("Say how many gigabytes the work needs."))
            return Workload(task=task, vram_gb=data.get("vram"))
        return replace(super()._workload(), tokens_per_s=data.get("tokens_per_s"))

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if not self.errors:
            self._check_together()
        return data

    def _check_together(self) -> None:
        data = self.cleaned_data
        if bool(data["volts"]) != bool(data["amps"]):
            self.add_error("amps" if data["volts"] else "volts", _("Give both volts and amps."))
        if data["tokens_per_s"] and data["workload"].model is None:
            self.add_error("tokens_per_s", _("A speed can be predicted only for a named model."))
        owned = sum(item.count for item in data["owned"] if isinstance(item.part, Gpu))
        styles = {i.part.style for i in data["owned"] if isinstance(i.part, Case | Server)}
        if data["chassis"] and styles - {data["chassis"]}:
            self.add_error("chassis", _("The chassis that you own is of another kind."))
        if max(data["gpus"] or 1, owned) + (data["spare_cards"] or 0) > MAX_ADVISED_CARDS:
            field = "spare_cards" if data["spare_cards"] else "owned"
            self.add_error(field, _("The advisor plans for at most %d cards.") % MAX_ADVISED_CARDS)
        elif data["gpus"] and owned > data["gpus"]:
            self.add_error("gpus", _("You already own more cards than that."))

    def question(self) -> AdviceRequest:
        data = self.cleaned_data
        site = Site(data["volts"], data["amps"], data["circuits"] or 1) if data["volts"] else None
        return AdviceRequest(
            workload=data["workload"],
            budget=data["budget"],
            site=site,
            any_vendor=data["any_vendor"],
            chassis=data["chassis"],
            gpus=data["gpus"],
            spare_cards=data["spare_cards"] or 0,
            owned=data["owned"],
            policy=current_policy(),
            currency=self.currency,
        )


def answers_of(question: AdviceRequest) -> dict[str, Any]:
    """The answers that `AdviceForm` turns into `question`."""
    workload, model = question.workload, question.workload.model
    shape = model and not model.id and model.shape
    answers = {
        "model": (model.id or UPLOAD) if model else workload.field or AMOUNT,
        "shape": shape and json.dumps(shape, separators=(",", ":"), ensure_ascii=False),
        "vram": workload.vram_gb,
        "task": workload.task,
        "precision": workload.precision,
        "context": workload.context,
        "batch": workload.batch,
        **{name: getattr(workload, name) for name in workload_fields.RUNTIME_FIELDS},
        "tokens_per_s": workload.tokens_per_s and f"{workload.tokens_per_s:g}",
        "budget": question.budget and f"{question.budget:.2f}".removesuffix(".00"),
        **(vars(question.site) if question.site else {}),
        "any_vendor": question.any_vendor,
        "chassis": question.chassis,
        "gpus": question.gpus,
        "spare_cards": question.spare_cards,
        "owned": [f"{item.count} x {item.part.id}" for item in question.owned],
    }
    return {key: value for key, value in answers.items() if value}
