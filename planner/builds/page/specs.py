"""A part's main figures in one line. What is not on file is left out."""

import math
from functools import singledispatch

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.sheets.wording import choice_text
from planner.common.locales import format_number
from planner.engine import parts


def spec_line(part: parts.Part) -> str:
    return " · ".join(spec.replace(" ", "\xa0") for spec in _specs(part) if spec)


def _in(value: float | None, unit: str) -> str:
    return f"{format_number(value)} {unit}" if value else ""


def _words(part: parts.Part, fact: str) -> str:
    return choice_text(part, fact, getattr(part, fact))


def _code(choice: str | None) -> str:
    return (choice or "").replace("_", "-").upper()


def _slots(count: float | None) -> str:
    if not count:
        return ""
    return ngettext("%s slot", "%s slots", math.ceil(count)) % format_number(count)


def _link(gen: int | None, lanes: int | None) -> str:
    return f"PCIe {gen}.0" + (f" x{lanes}" if lanes else "") if gen else ""


def _cooling(part: parts.Gpu | parts.Cooler) -> str:
    if part.cooling == "aio" and part.radiator_mm:
        return _("Liquid, %d mm radiator") % part.radiator_mm
    return _words(part, "cooling")


@singledispatch
def _specs(part: parts.Part) -> list[str]:
    raise TypeError(f"No line of specifications for {part.kind}.")


@_specs.register
def _gpu(gpu: parts.Gpu) -> list[str]:
    size = [_slots(gpu.slot_width), _in(gpu.length_mm, "mm")]
    return [
        _in(gpu.vram_gb, "GB"),
        *(size if gpu.form == "pcie" else [_code(gpu.form)]),
        _in(gpu.tdp_w, "W"),
        _cooling(gpu),
    ]


@_specs.register
def _motherboard(board: parts.Motherboard) -> list[str]:
    return [
        _slots(len(board.slots or ())),
        board.socket or "",
        _code(board.form_factor),
        _code(board.memory_type),
    ]


@_specs.register
def _server(server: parts.Server) -> list[str]:
    return [
        f"{server.rack_units}U" if server.rack_units else _words(server, "style"),
        _in(server.gpu_bays, _("GPU bays")),
        "" if server.bay_form == "pcie" else _code(server.bay_form),
        f"{server.sockets or 1} × {server.socket}" if server.socket else "",
    ]


@_specs.register
def _cpu(cpu: parts.Cpu) -> list[str]:
    return [
        _in(cpu.cores, _("cores")),
        _in(cpu.pcie_lanes, _("lanes")),
        _in(cpu.tdp_w, "W"),
        cpu.socket or "",
    ]


@_specs.register
def _cooler(cooler: parts.Cooler) -> list[str]:
    return [
        _cooling(cooler),
        _in(cooler.height_mm, "mm") if cooler.cooling == "air" else "",
        ", ".join((cooler.sockets or ())[:4]),
    ]


@_specs.register
def _memory(kit: parts.Memory) -> list[str]:
    several = kit.module_gb and (kit.modules or 1) > 1
    return [
        f"{kit.modules} × {_in(kit.module_gb, 'GB')}"
        if several
        else _in(kit.size_gb or kit.module_gb, "GB"),
        _code(kit.memory_type),
        _code(kit.module),
    ]


@_specs.register
def _storage(drive: parts.Storage) -> list[str]:
    names = {"m2_nvme": "M.2", "u2_nvme": "U.2", "e3s_nvme": "E3.S"}
    return [
        names.get(drive.interface or "") or _code(drive.interface),
        _link(drive.pcie_gen, drive.pcie_lanes),
    ]


@_specs.register
def _psu(psu: parts.Psu) -> list[str]:
    low = ""
    if psu.output_115v_w == 0:
        low = _("not for 120 V")
    elif psu.output_115v_w and psu.output_115v_w != psu.output_230v_w:
        low = _("%s at 120 V") % _in(psu.output_115v_w, "W")
    return [
        _in(psu.output_230v_w, "W"),
        low,
        _words(psu, "efficiency"),
        f"ATX {psu.atx_version}" if psu.atx_version else "",
        _("redundant") if psu.redundant else "",
    ]


@_specs.register
def _case(case: parts.Case) -> list[str]:
    return [
        _words(case, "style"),
        _slots(case.expansion_slots),
        _("cards to %s") % _in(case.max_gpu_length_mm, "mm") if case.max_gpu_length_mm else "",
    ]


@_specs.register
def _accessory(accessory: parts.Accessory) -> list[str]:
    return [
        _words(accessory, "purpose"),
        _link(accessory.pcie_gen, accessory.pcie_lanes),
        ", ".join(accessory.modes or ()),
    ]


@_specs.register
def _other(item: parts.Other) -> list[str]:
    return [
        "" if item.category == "misc" else _words(item, "category"),
        _slots(item.slot_width),
        _in(item.power_w, "W"),
        f"{item.rack_units}U" if item.rack_units else "",
        _in(item.weight_kg, "kg"),
    ]
