"""The columns that each kind's list shows, sorts by and filters on."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, FloatField, QuerySet
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext_lazy as _

from catalog.kinds import Kind
from catalog.records.inheritance import effective

PER_GB = "price_per_gb"


@dataclass(frozen=True)
class ListColumns:
    columns: tuple[str, ...]
    at_least: tuple[str, ...] = ()
    at_most: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()
    gigabytes: Any = None  # what the price is divided by, for a price per GB


LIST_COLUMNS = {
    "gpu": ListColumns(
        ("vram_gb", "tdp_w", "slot_width", "cooling", "cuda_cores", "tensor_cores"),
        at_least=("vram_gb", "cuda_cores", "tensor_cores"),
        at_most=("tdp_w", "slot_width", "length_mm"),
        one_of=("cooling", "chip_maker"),
        gigabytes=effective("gpu", "vram_gb"),
    ),
    "motherboard": ListColumns(
        ("socket", "form_factor", "memory_type", "memory_slots", "m2_slots"),
        at_least=("memory_slots",),
        one_of=("socket", "form_factor", "memory_type"),
    ),
    "server": ListColumns(
        ("gpu_bays", "bay_form", "socket", "rack_units", "memory_slots"),
        at_least=("gpu_bays",),
        one_of=("bay_form", "socket"),
    ),
    "cpu": ListColumns(
        ("socket", "cores", "tdp_w", "pcie_lanes", "memory_channels"),
        at_least=("cores", "pcie_lanes"),
        at_most=("tdp_w",),
        one_of=("socket",),
    ),
    "cooler": ListColumns(
        ("cooling", "height_mm", "radiator_mm", "rated_w"),
        at_most=("height_mm",),
        one_of=("cooling",),
    ),
    "memory": ListColumns(
        ("memory_type", "module", "modules", "module_gb", "speed_mt_s"),
        at_least=("module_gb",),
        one_of=("memory_type", "module"),
        gigabytes=Coalesce(F("modules") * F("module_gb"), "total_gb"),
    ),
    "storage": ListColumns(
        ("interface", "capacity_gb", "pcie_gen", "power_w"),
        at_least=("capacity_gb",),
        one_of=("interface",),
        gigabytes=F("capacity_gb"),
    ),
    "psu": ListColumns(
        ("output_230v_w", "output_115v_w", "efficiency", "plugs_8pin", "plugs_16pin"),
        at_least=("output_230v_w", "output_115v_w", "plugs_16pin"),
        one_of=("efficiency",),
    ),
    "case": ListColumns(
        ("style", "expansion_slots", "max_gpu_length_mm", "max_cooler_height_mm", "psu_bays"),
        at_least=("expansion_slots", "max_gpu_length_mm", "psu_bays"),
        one_of=("style",),
    ),
    "accessory": ListColumns(("purpose",), one_of=("purpose",)),
    "other": ListColumns(("category", "power_w", "rack_units"), one_of=("category",)),
}
PRICE_LABELS: dict[str, Any] = {"price": _("Price"), PER_GB: _("Price per GB")}


def list_columns_of(kind: Kind) -> ListColumns:
    return LIST_COLUMNS.get(kind.key) or ListColumns(kind.own_columns[:5])


def parts_of(kind: Kind) -> QuerySet[Any]:
    """A kind's parts, with the price per GB where it has one."""
    parts = kind.model._default_manager.all()
    if (gigabytes := list_columns_of(kind).gigabytes) is None:
        return parts
    # SQLite keeps a round price as an integer, and would divide it as one.
    return parts.annotate(**{PER_GB: Cast("price", FloatField()) / Cast(gigabytes, FloatField())})
