"""What an editor should know of a product's choices before buyers do."""

from planner.builds.adapter import parts_by_slug
from planner.engine.configuring.dead_ends import dead_ends
from planner.products import wording
from planner.products.models import Product
from planner.products.offering import offering_of


def unusable_choices(product: Product) -> dict[str, tuple[str, str]]:
    """The name of each that no buyer can have, and why, under a key that stays the same."""
    offering = offering_of(product)
    parts = parts_by_slug(offering.withheld, drafts=True)
    found = {slug: (parts[slug].full_name, offering.withheld[slug]) for slug in parts}
    if not offering.problems:
        menu = offering.configurator.menu
        for group, key, fault in dead_ends(offering.configurator):
            label, detail = wording.name_of(menu, menu.standard, group, key)
            is_size = group in ("memory", "storage") and detail
            found[f"{group}.{key}"] = f"{label} ({detail})" if is_size else label, fault.message
    return found
