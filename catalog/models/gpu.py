"""Graphics cards and SXM modules."""

from django.utils.translation import gettext_lazy as _

from catalog.models import choices
from catalog.models.columns import Boolean, Float, Generation, Integer, Lanes, ListOf, OneOf, Text
from catalog.models.part import Part
from catalog.records import spellings


class Gpu(Part):
    KIND = "gpu"

    generic = Boolean(
        _("GPU model"),
        default=False,
        help_text=_("It stands for any maker's card, and holds the facts that they share."),
    )
    model = Text(
        _("inherits from"),
        120,
        spellings.part_id,
        default="",
        help_text=_("The id of its GPU model, which gives the facts that are left blank here."),
    )
    chip = Text(_("chip"), 60, default="")
    chip_maker = OneOf(_("chip maker"), choices.CHIP_MAKERS)
    compute_target = Text(
        _("compute target"),
        24,
        spellings.compute_target,
        default="",
        help_text=_("NVIDIA's compute capability, such as 8.6, or a target such as gfx1100."),
    )
    vram_gb = Integer(_("VRAM"), 1, 1024, "GB")
    usable_vram_gb = Float(
        _("usable VRAM"), 0.5, 1024, "GB", help_text=_("What the driver offers as shipped, in GiB.")
    )
    memory_bandwidth_gb_s = Float(_("memory bandwidth"), 5, 50_000, "GB_s")
    ecc = Boolean(_("ECC memory"))
    cuda_cores = Integer(_("CUDA cores"), 0, 200_000)
    tensor_cores = Integer(_("Tensor cores"), 0, 10_000)
    fp16_dense_tflops = Float(_("dense FP16 rate"), 0.01, 20_000, "TFLOPS")
    fp16_basis = OneOf(_("FP16 basis"), choices.FP16_BASES)
    fp8_dense_tflops = Float(
        _("dense FP8 rate"), 0, 40_000, "TFLOPS", help_text=_("0 if it has no such hardware.")
    )
    fp4_dense_tflops = Float(
        _("dense FP4 rate"), 0, 80_000, "TFLOPS", help_text=_("0 if it has no such hardware.")
    )

    form = OneOf(_("form"), choices.GPU_FORMS, default="pcie")
    slot_width = Float(_("slot width"), 0.5, 5, "slots", help_text=_("As measured."))
    advertised_slots = Float(_("sold as"), 0.5, 5, "slots")
    length_mm = Float(_("length"), 60, 500, "mm")
    height_mm = Float(_("height"), 40, 250, "mm", help_text=_("Without the power plug."))
    cooling = OneOf(_("cooling"), choices.GPU_COOLING)
    radiator_mm = Integer(_("radiator"), 120, 560, "mm")

    tdp_w = Integer(_("TDP"), 5, 2000, "W")
    min_power_limit_w = Integer(_("lowest power limit"), 5, 2000, "W")
    plugs_6pin = Integer(_("6-pin plugs"), 0, 4)
    plugs_8pin = Integer(_("8-pin plugs"), 0, 4)
    plugs_16pin = Integer(_("16-pin plugs"), 0, 2)
    plugs_eps = Integer(_("EPS plugs"), 0, 2)
    plug_position = OneOf(_("power plugs sit on its"), choices.PLUG_POSITIONS)
    adapter_8pin_count = Integer(_("8-pin plugs on its adapter"), 0, 8)

    pcie_gen = Generation(_("PCIe generation"), 1, 7)
    pcie_lanes = Lanes(_("PCIe lanes"), 1, 16)
    pcie_p2p = Boolean(_("peer-to-peer over PCIe"), help_text=_("With the maker's own driver."))
    nvlink = OneOf(_("NVLink"), choices.NVLINK)
    nvlink_bridge_slots = ListOf(_("bridge spacings"), Integer("", 1, 6))
    nvlink_connectors = Integer(_("bridges that a pair takes"), 1, 4)
    display_outputs = Boolean(_("display outputs"))
    slurm_gres_type = Text(_("Slurm GPU type"), 80, default="")

    class Meta:
        verbose_name = _("GPU")
        verbose_name_plural = _("GPUs")
