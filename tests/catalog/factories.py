"""Saved, active, priced parts that fit one another. Any field of the record can be given."""

import itertools
from decimal import Decimal

import factory

from catalog import models
from catalog.records.prices import DatedPrice
from catalog.records.validation import clean_record
from catalog.services import editing
from tests.clock import TODAY, day

PLATFORM = {
    "socket": "sTR5",
    "sockets": 1,
    "cpu_families": ["threadripper-pro-7000"],
    "memory_type": "ddr5",
    "memory_modules": ["rdimm"],
    "memory_slots": 8,
    "memory_max_gb": 2048,
    "m2_slots": 4,
}
PRICE_DATE = day(-19)
FACTS = {
    "gpu": {
        "chip_maker": "nvidia",
        "vram_gb": 24,
        "tdp_w": 300,
        "min_power_limit_w": 100,
        "slot_width": 2,
        "length_mm": 267,
        "height_mm": 111,
        "cooling": "blower",
        "pcie_gen": 4,
        "pcie_lanes": 16,
        "plugs_6pin": 0,
        "plugs_8pin": 2,
        "plugs_16pin": 0,
        "plugs_eps": 0,
        "nvlink": "none",
    },
    "motherboard": dict(
        PLATFORM,
        form_factor="atx",
        width_mm=244,
        memory_channels=8,
        eps_required=2,
        aux_6pin=0,
        aux_8pin=0,
        sharing=[],
        slots=[
            {
                "name": f"PCIE{n}",
                "position": n,
                "physical": 16,
                "lanes": 16,
                "gen": 5,
                "source": "cpu",
            }
            for n in range(1, 8)
        ],
    ),
    "server": dict(
        PLATFORM,
        style="rack",
        rack_units=4,
        max_cpu_tdp_w=400,
        gpu_bays=8,
        bay_form="pcie",
        bay_max_slot_width=2,
        bay_max_length_mm=312,
        bay_max_w=350,
        bay_lanes=16,
        bay_gen=5,
        bay_topology="switch",
        gpu_cooling_accepted=["passive", "active"],
        supplies_needed=2,
        supplies_spare=2,
        output_115v_w=0,
        output_230v_w=3000,
    ),
    "cpu": {
        "family": "threadripper-pro-7000",
        "socket": "sTR5",
        "max_sockets": 1,
        "cores": 32,
        "tdp_w": 350,
        "pcie_lanes": 128,
        "pcie_gen": 5,
        "memory_type": "ddr5",
        "memory_modules": ["rdimm"],
        "memory_channels": 8,
        "memory_max_gb": 2048,
    },
    "cooler": {"cooling": "air", "height_mm": 165, "sockets": ["sTR5"], "rated_w": 350},
    "memory": {
        "memory_type": "ddr5",
        "module": "rdimm",
        "ecc": True,
        "modules": 8,
        "module_gb": 32,
    },
    "storage": {
        "interface": "m2_nvme",
        "pcie_gen": 4,
        "pcie_lanes": 4,
        "capacity_gb": 2000,
        "power_w": 6,
    },
    "psu": {
        "output_115v_w": 1600,
        "output_230v_w": 1600,
        "efficiency": "titanium",
        "atx_version": "3.1",
        "form_factor": "atx",
        "length_mm": 200,
        "plugs_eps": 2,
        "plugs_8pin": 8,
        "cables_8pin": 8,
        "plugs_16pin": 2,
        "redundant": False,
    },
    "case": {
        "style": "tower",
        "board_form_factors": ["atx", "ssi_eeb"],
        "expansion_slots": 8,
        "max_gpu_length_mm": 400,
        "max_gpu_height_mm": 180,
        "max_cooler_height_mm": 190,
        "psu_bays": 1,
        "psu_form_factors": ["atx"],
        "max_psu_length_mm": 250,
        "fans_included": 6,
        "riser_mounts": [],
        "radiator_mounts": [],
        "fan_mounts": [],
    },
    "other": {"category": "raid_card", "slot_width": 1, "pcie_lanes": 8, "power_w": 15},
    "accessory": {"purpose": "case_fan", "size_mm": 140},
}


def a_record(kind, **fields):
    """A clean record that is not saved."""
    common = {
        "slug": f"test-{kind}",
        "maker": "Acme",
        "name": f"Test {kind}",
        "price": "100.00",
        "price_date": PRICE_DATE,
        "price_basis": "street",
    }
    return clean_record(kind, {**common, **FACTS.get(kind, {}), **fields})


class PartFactory(factory.django.DjangoModelFactory):
    class Meta:
        abstract = True

    # One count for all kinds, since they share one space of ids.
    slug = factory.Iterator(map("part-{}".format, itertools.count()), cycle=False)
    name = factory.LazyAttribute(lambda part: part.slug.replace("-", " ").capitalize())

    @classmethod
    def _create(cls, model, /, origin="admin", **fields):
        if isinstance(fields.get("successor"), models.Part):
            fields["successor"] = fields["successor"].slug
        part = editing.save_record(record=a_record(model.KIND, **fields), origin=origin)
        return model.objects.get(pk=part.pk)


class GpuFactory(PartFactory):
    class Meta:
        model = models.Gpu


class MotherboardFactory(PartFactory):
    class Meta:
        model = models.Motherboard


class ServerFactory(PartFactory):
    class Meta:
        model = models.Server


class CpuFactory(PartFactory):
    class Meta:
        model = models.Cpu


class CoolerFactory(PartFactory):
    class Meta:
        model = models.Cooler


class MemoryFactory(PartFactory):
    class Meta:
        model = models.Memory


class StorageFactory(PartFactory):
    class Meta:
        model = models.Storage


class PsuFactory(PartFactory):
    class Meta:
        model = models.Psu


class CaseFactory(PartFactory):
    class Meta:
        model = models.Case


class AccessoryFactory(PartFactory):
    class Meta:
        model = models.Accessory


class OtherFactory(PartFactory):
    class Meta:
        model = models.Other


def set_price(slug, amount):
    price = DatedPrice(Decimal(amount), TODAY, "typed")
    editing.publish(records=editing.price_records({slug: price}))
