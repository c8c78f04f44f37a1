"""Prices that someone else's build states, where the shop hides its prices."""

from copy import deepcopy

from planner.builds.buildfile import Document
from planner.common.hidden_prices import prices_are_hidden


def without_hidden_prices(document: Document) -> Document:
    document = deepcopy(document)
    for line in document["parts"] if prices_are_hidden() else ():
        for key in ("override", "riser_override"):
            line.get(key, {}).pop("price", None)
    return document
