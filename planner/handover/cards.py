"""The names that the driver and Slurm give a planned card, and its power limit at boot."""

import re
from collections.abc import Iterable

from planner.engine.build import Card
from planner.engine.parts import Gpu

_MODEL = re.compile(
    r"(?:^|_)((?:rtx|gtx|rx|arc)(?:_pro)?_[a-z]?\d{3,4}(?:_(?:ti|super|xtx|xt|ada))*)(?:_|$)"
)
_BRAND_WORDS = {"nvidia", "geforce", "tesla", "amd", "radeon", "intel", "generation", "edition"}
# Each of these makes another product of the same number: a 4090 D is not a 4090.
_VARIANT_WORDS = {"ti", "super", "d", "sff", "laptop", "mobile", "max", "ada", "nvl"}


def name_words(name: str) -> list[str]:
    return re.findall("[a-z0-9]+", name.lower())


def is_nvidia(gpu: Gpu) -> bool:
    return gpu.chip_maker in ("nvidia", None)


def model_of(gpu: Gpu) -> str:
    """The catalog's Slurm type, or else one made from the name. A stand-in has only its name."""
    if "slurm_gres_type" not in gpu.assumed and (
        listed := re.sub("[^a-z0-9_-]+", "_", gpu.slurm_gres_type.lower()).strip("_-")
    ):
        return listed
    words = [word for word in name_words(gpu.name) if word not in _BRAND_WORDS]
    found = _MODEL.search("_".join(words))
    model = found[1] if found else "_".join(words)[:40].strip("_")
    # Slurm would read a bare number, or one such as 4090m, as a count.
    return f"gpu_{model}".strip("_") if re.fullmatch(r"\d*[kmgtp]?", model) else model


def is_model(gpu: Gpu, product_name: str) -> bool:
    """Whether the driver's name for a card is this product, whoever made the board."""
    found, model = name_words(product_name), name_words(model_of(gpu))
    planned = {*model, *name_words(gpu.name)}
    if any(word not in planned for word in found if word in _VARIANT_WORDS):
        return False
    if f"_{'_'.join(model)}_" in f"_{'_'.join(found)}_":
        return True
    distinctive = set(found) - _BRAND_WORDS
    return (
        any(character.isdigit() for character in "".join(distinctive))
        and distinctive <= planned
        and _VARIANT_WORDS.intersection(model) <= distinctive
    )


def boot_limits(cards: Iterable[Card]) -> dict[str, int | None]:
    """The cap to set for each NVIDIA model, if any.

    The driver cannot tell which slot a card is in, so like cards all get the lowest of their caps.
    """
    caps: dict[str, list[int]] = {}
    for card in cards:
        if is_nvidia(card.gpu):
            caps.setdefault(model_of(card.gpu), []).extend(filter(None, [card.power_limit_w]))
    return {model: min(watts, default=None) for model, watts in caps.items()}
