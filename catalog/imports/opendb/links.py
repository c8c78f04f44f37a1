"""Links OpenDB's cards to the catalog's GPU models, from which they inherit what they lack."""

from collections.abc import Mapping
from typing import Any

from catalog.imports.opendb.edits import edited_by_people
from catalog.models import Gpu
from catalog.search.gpu_models import GpuModelFinder, catalog_models
from catalog.services import editing
from catalog.services.replay import MODEL_LINKS


def model_of(card: Mapping[str, Any], models: GpuModelFinder) -> str:
    """The one model that the card's name and its chip agree on; blank if there is none."""
    named = set(models.named(card["name"], card["vram_gb"]))
    if card["chip"]:
        named.intersection_update(models.named(card["chip"], card["vram_gb"]) or named)
    return named.pop() if len(named) == 1 else ""


def link_loaded_cards(**_signal: Any) -> None:
    """Link the cards that were loaded before the catalog had their model."""
    unlinked = Gpu.objects.filter(origin="opendb", model="", generic=False)
    cards = list(unlinked.values("slug", "name", "chip", "vram_gb"))
    if not cards:
        return
    models = catalog_models()
    left_alone = edited_by_people().union(Gpu.objects.values_list("model", flat=True))
    links = [
        {"slug": card["slug"], "model": model}
        for card in cards
        if card["slug"] not in left_alone and (model := model_of(card, models))
    ]
    editing.publish(records=links, batch=MODEL_LINKS)
