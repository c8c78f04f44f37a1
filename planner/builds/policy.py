"""The shop's thresholds, as the engine takes them."""

from planner.builds.models import ShopPolicy
from planner.engine.build import Policy
from planner.engine.rules.registry import thresholds


def current_policy() -> Policy:
    """One query. Until an administrator saves a policy, the engine's defaults apply."""
    stored = ShopPolicy.objects.values_list("thresholds", flat=True).first() or {}
    return Policy.of({each: stored.get(each.name, each.default) for each in thresholds()})
