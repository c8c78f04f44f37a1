"""A job's speed on some like cards, for the command line and the API."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.search import search
from planner.advisor.forms import VISION, SizeForm
from planner.builds.adapter import parts_by_slug
from planner.common.fields import QuantityField, TextField, require_valid
from planner.common.text import excerpt
from planner.engine.parts import Gpu
from planner.engine.placement.links import Hop, narrowest
from planner.engine.software.generations import generation_of
from planner.engine.software.kernels import need_of
from planner.engine.workloads.job import job_of
from planner.engine.workloads.speed.links import nvlink_joins, pcie_gb_s, ram_gb_s
from planner.engine.workloads.speed.predict import like_cards, predict, predict_vision
from planner.engine.workloads.speed.values import Request, Rig, Speed
from planner.engine.workloads.workload import Workload

NVLINK = "nvlink"
_PCIE = re.compile(r"pcie ?([1-6])(?:\.0)? ?x(1|2|4|8|16)")
_MAX_TOKENS = 100_000_000


def _whole(label: Any, low: int, high: int, unit: str = "") -> QuantityField:
    return QuantityField(
        label=label, unit=unit, whole=True, on_page=True, low=low, high=high, required=False
    )


class SpeedForm(SizeForm):
    gpu = TextField(label=gettext_lazy("GPU"), max_length=200)
    prompt = _whole(gettext_lazy("Tokens of prompt"), 0, _MAX_TOKENS)
    output = _whole(gettext_lazy("Tokens of answer"), 0, _MAX_TOKENS)
    link = TextField(label=gettext_lazy("Link"), max_length=40, required=False)
    power_limit = _whole(gettext_lazy("Power limit of each card"), 10, 5000, "W")
    ram_speed = _whole(gettext_lazy("RAM speed in MT/s"), 400, 20_000)
    ram_channels = _whole(gettext_lazy("Filled memory channels"), 1, 64)

    def clean_gpu(self) -> Gpu:
        slug = self.cleaned_data["gpu"].lower()
        part = parts_by_slug([slug]).get(slug)
        if isinstance(part, Gpu):
            return part
        cause = _("No GPU in the catalog has the id “%s”.") % excerpt(slug)
        if near := [hit.slug for hit in search("gpu", slug.replace("-", " "), limit=3)]:
            cause += " " + _("The nearest are %s.") % ", ".join(near)
        raise ValidationError(cause)

    def clean_link(self) -> Hop | str | None:
        typed = self.cleaned_data["link"].lower()
        if typed in ("", NVLINK):
            return typed or None
        if match := _PCIE.fullmatch(typed):
            return Hop(lanes=int(match[2]), gen=int(match[1]))
        raise ValidationError(
            _("Give nvlink, or a generation and a width such as pcie4x16, not “%s”.")
            % excerpt(typed)
        )

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        gpu = data["gpu"]
        if data["link"] == NVLINK and gpu.nvlink == "none" and gpu.form == "pcie":
            self.add_error("link", _("%s has no NVLink.") % gpu.name)
        # With no floor on file, a fifth of the stock power is what memory and fans take.
        floor = gpu.min_power_limit_w or (gpu.tdp_w or 0) // 5
        if data["power_limit"] and data["power_limit"] < floor:
            cause = _("%(card)s cannot be capped below %(floor)s W.")
            self.add_error("power_limit", cause % {"card": gpu.name, "floor": floor})
        if bool(data["ram_speed"]) != bool(data["ram_channels"]):
            lacking = "ram_channels" if data["ram_speed"] else "ram_speed"
            self.add_error(lacking, _("Give both the speed and the channels of the RAM."))
        if data["workload"].model:
            self._check_lengths(data["workload"])
        return data

    def _workload(self) -> Workload:
        if self.cleaned_data["model"].lower() == VISION:
            return Workload(field=VISION)
        return super()._workload()

    def _check_lengths(self, workload: Workload) -> None:
        assert workload.model is not None
        prompt, longest = self.cleaned_data["prompt"], workload.model.longest_context
        for name in ("prompt", "output"):
            if (self.cleaned_data[name] or 0) > longest:
                cause = _("%(model)s takes at most %(limit)s tokens.")
                values = {"model": workload.model.name, "limit": f"{longest:,}"}
                self.add_error(name, cause % values)
        if workload.trains and prompt == 0:
            self.add_error("prompt", _("In training this is the sequence length, so it is not 0."))

    def speed(self) -> Speed:
        data = self.cleaned_data
        job = job_of(_with_a_runtime_for(data["gpu"], data["workload"]))
        if job is None:
            return predict_vision(self._rig())
        prompt, output = data["prompt"], data["output"]
        if job.trains:
            return predict(replace(job, context=prompt or job.context), self._rig())
        usual = Request.usual(job)
        request = Request(
            usual.prompt if prompt is None else prompt,
            usual.output if output is None else max(output, 1),
        )
        # Whether it fits is judged for the request, or for a longer context that was named.
        if prompt is not None or output is not None:
            job = replace(job, context=max(request.prompt + request.output, data["context"] or 0))
        return predict(job, self._rig(), request)

    def _rig(self) -> Rig:
        data = self.cleaned_data
        gpu, count, link = data["gpu"], data["gpus"] or 1, data["link"]
        link_gb_s = None
        if isinstance(link, Hop):
            lanes, gen = narrowest(link, Hop(gpu.pcie_lanes, gpu.pcie_gen))
            link_gb_s = pcie_gb_s(gen, lanes)
        return like_cards(
            gpu,
            count,
            link_gb_s=link_gb_s,
            nvlink=link and link == NVLINK and nvlink_joins(gpu, count),
            power_limit_w=data["power_limit"],
            ram_gb_s=data["ram_speed"] and ram_gb_s(data["ram_speed"], data["ram_channels"]),
        )


def _with_a_runtime_for(gpu: Gpu, workload: Workload) -> Workload:
    """Where none is named and the usual one does not run on the card, one that does."""
    need, generation = need_of(workload), generation_of(gpu)
    if need and generation and need.gap(generation) and (other := need.other_runtime(generation)):
        changed = replace(workload, runtime=other)
        return workload if changed.problems() else changed
    return workload


def speed_on_cards(*, answers: Mapping[str, Any]) -> Speed:
    """`answers` has the fields of `SpeedForm`."""
    form = SpeedForm(answers)
    require_valid(form)
    return form.speed()
