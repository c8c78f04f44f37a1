import pytest

from catalog.models import Gpu
from catalog.search.gpu_models import GpuModelFinder, catalog_models
from tests.catalog.factories import GpuFactory

GENERIC = [
    ("2060-12", "GeForce RTX 2060 12GB", 12),
    ("3060-8", "GeForce RTX 3060 8GB", 8),
    ("3060-12", "GeForce RTX 3060 12GB", 12),
    ("3060ti", "GeForce RTX 3060 Ti", 8),
    ("3060ti-x", "GeForce RTX 3060 Ti GDDR6X", 8),
    ("3090", "GeForce RTX 3090", 24),
    ("3090ti", "GeForce RTX 3090 Ti", 24),
    ("4070ti", "GeForce RTX 4070 Ti", 12),
    ("4070tis", "GeForce RTX 4070 Ti SUPER", 16),
    ("4080", "GeForce RTX 4080", 16),
    ("4080s", "GeForce RTX 4080 SUPER", 16),
    ("4090", "GeForce RTX 4090", 24),
    ("4090-48", "GeForce RTX 4090 48GB", 48),
    ("4090d", "GeForce RTX 4090 D", 24),
    ("7600", "Radeon RX 7600", 8),
    ("xt", "Radeon RX 7900 XT", 20),
    ("xtx", "Radeon RX 7900 XTX", 24),
]
PRODUCTS = [
    ("a6000", "NVIDIA RTX A6000", 48, "pcie"),
    ("ada", "NVIDIA RTX 6000 Ada Generation", 48, "pcie"),
    ("quadro", "NVIDIA Quadro RTX 6000", 24, "pcie"),
    ("pro", "NVIDIA RTX PRO 6000 Blackwell Workstation Edition", 96, "pcie"),
    ("maxq", "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition", 96, "pcie"),
    ("server", "NVIDIA RTX PRO 6000 Blackwell Server Edition", 96, "pcie"),
    ("pro4500", "NVIDIA RTX PRO 4500 Blackwell", 32, "pcie"),
    ("v100-16", "NVIDIA Tesla V100 PCIe 16GB", 16, "pcie"),
    ("v100-32", "NVIDIA Tesla V100 PCIe 32GB", 32, "pcie"),
    ("v100-sxm", "NVIDIA Tesla V100 SXM2 32GB", 32, "sxm2"),
    ("a100", "NVIDIA A100 PCIe 80GB", 80, "pcie"),
    ("a100-sxm", "NVIDIA A100 SXM4 80GB", 80, "sxm4"),
    ("h100", "NVIDIA H100 PCIe 80GB", 80, "pcie"),
    ("nvl", "NVIDIA H100 NVL 94GB", 94, "pcie"),
    ("p40", "NVIDIA Tesla P40", 24, "pcie"),
    ("a10", "NVIDIA A10", 24, "pcie"),
    ("l40", "NVIDIA L40", 48, "pcie"),
    ("l40s", "NVIDIA L40S", 48, "pcie"),
    ("mi50", "AMD Instinct MI50 32GB", 32, "pcie"),
    ("titan", "NVIDIA TITAN RTX", 24, "pcie"),
    ("unlinked", "Brand GeForce RTX 3090 Turbo", 24, "pcie"),
]
MODELS = GpuModelFinder(
    [(*row, "pcie", True) for row in GENERIC] + [(*row, False) for row in PRODUCTS]
)


@pytest.mark.parametrize(
    ("spellings", "ids"),
    [
        ("3090|RTX3090|3090s|two used 3090's, blower|2x3090 (48GB)|3090x2|3090FE|3090 24G", "3090"),
        ("3090ti|RTX 3090-Ti|EVGA 3090 TI FTW3", "3090ti"),
        ("4070 Ti Super|4070tis", "4070tis"),
        ("4080s", "4080 4080s"),
        ("4090|$1600 RTX 4090|4090 $1600|4090 with 128GB RAM|4090 Ada Lovelace|4090 SFF", "4090"),
        ("4090D|4090 D 24G", "4090d"),
        ("4090 48GB", "4090-48"),
        ("3060", "3060-8 3060-12"),
        ("3060 12G|12GB 3060", "3060-12"),
        ("3060 Ti|3060 Ti 8GB GDDR6 Black X|3060 Ti D6", "3060ti"),
        ("3060 Ti GDDR6X", "3060ti-x"),
        ("RTX 2060 12GB", "2060-12"),
        ("7900XTX|RX 7900 XTX", "xtx"),
        ("7900 xt", "xt"),
        ("RX 7600|Radeon 7600", "7600"),
        ("A6000|RTXA6000|Quadro RTX A6000|4xA6000", "a6000"),
        ("6000 Ada|RTX6000ADA|A6000 Ada|RTX 6000 48GB", "ada"),
        ("Pro 6000 Max-Q|6000 Pro maxq", "maxq"),
        ("RTX PRO 6000 Workstation", "pro"),
        ("RTX 6000 Pro|6000 Blackwell", "pro maxq server"),
        ("RTX 6000", "ada quadro pro maxq server"),
        ("V100-32GB", "v100-32 v100-sxm"),
        ("V100 SXM2 on a PCIe adapter", "v100-sxm"),
        ("A100 80GB SXM4|HGX A100", "a100-sxm"),
        ("H100", "h100 nvl"),
        ("H100 NVL", "nvl"),
        ("P40|Tesla P40 with a fan|2xP40", "p40"),
        ("L40S", "l40s"),
        ("MI50|MI 50|Instinct MI-50", "mi50"),
        ("Titan RTX|RTX Titan", "titan"),
        ("EPYC + 3090 + P40", "3090 p40"),
    ],
)
def test_peoples_spellings(spellings, ids):
    for text in spellings.split("|"):
        assert sorted(MODELS.named(text)) == sorted(ids.split()), text


@pytest.mark.parametrize(
    "text",
    [
        *("DDR5 6000", "DDR5-6000 Pro", "Crucial Pro 6000 MHz", "6000", "5600X", "7600X3D"),
        *("Ryzen 5 7600", "Ryzen 9 7900 XT", "OptiPlex 3090", "Corsair H100i", "WD P40 Game Drive"),
        *("Antec P40 ATX Mid Tower", "AMD A10-7700K"),
        *("$4090", "4090 €", "paid 4090", "4090 laptop", "RTX 4090 Max-Q", "4090M", "GV-N4090"),
        *("4090 Ti", "3090 SUPER", "RTX 4500 Ada", "3060 6GB", "RTX 2060", "P40 SXM2", "P400", ""),
    ],
)
def test_look_alikes_name_nothing(text):
    assert MODELS.named(text) == []


def test_a_known_size_settles_the_model():
    assert MODELS.named("RTX 3060", 12) == ["3060-12"]
    assert MODELS.named("RTX 3090", 12) == []


def test_models_come_from_the_catalog_without_cards_or_imports(db):
    assert catalog_models().named("Z900") == []
    GpuFactory(slug="model", name="Brand Z900")
    GpuFactory(slug="card", name="Partner Z900", model="model")
    GpuFactory(slug="listing", name="Shop Z900", origin="opendb")
    assert catalog_models().named("a used z900") == ["model"]


def test_every_starter_gpu_is_named_by_its_own_name(starter):
    for gpu in Gpu.objects.all():
        assert catalog_models().named(gpu.name, gpu.vram_gb) == [gpu.model or gpu.slug]
