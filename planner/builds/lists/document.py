"""Makes a build file from the items of a list."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.builds.adapter import to_build
from planner.builds.buildfile import MAX_BUILD_NAME, MAX_LINE_COUNT, Document, normalise
from planner.builds.lists.line import ItemData
from planner.engine.build import IN_A_BAREBONE
from planner.engine.parts import Accessory, Gpu, Part, Server


def document_of(items: Sequence[ItemData], name: str = "") -> Document:
    """Joins equal items and gives the risers to the cards. Refuses what no build can hold."""
    document = normalise({"name": name[:MAX_BUILD_NAME], "parts": list(items)})
    document["parts"] = _joined(document["parts"])
    parts = [item.part for item in to_build(document).items]
    server = next((part for part in parts if isinstance(part, Server)), None)
    if server is None:
        return normalise({**document, "parts": _with_risers(document["parts"], parts)})
    for part in parts:
        if part.kind in IN_A_BAREBONE:
            cause = _("%(part)s cannot be added: the barebone %(server)s has its own.")
            raise ValidationError(cause % {"part": part.full_name, "server": server.full_name})
    return document


def _joined(items: list[ItemData]) -> list[ItemData]:
    joined: list[ItemData] = []
    for item in items:
        for other in joined if "slot" not in item else ():
            total = other["count"] + item["count"]
            if {**other, "count": 0} == {**item, "count": 0} and total <= MAX_LINE_COUNT:
                other["count"] = total
                break
        else:
            joined.append(dict(item))
    return joined


def _with_risers(items: list[ItemData], parts: list[Part]) -> list[ItemData]:
    """The last cards get the risers, since the first usually sits in the board.

    Risers that are left over stay as items of their own.
    """
    pairs = list(zip(items, parts, strict=True))
    risers = [
        item for item, part in pairs if isinstance(part, Accessory) and part.purpose == "riser"
    ]
    result: list[ItemData] = []
    for item, part in reversed(pairs):
        takes_one = isinstance(part, Gpu) and part.form == "pcie" and "riser" not in item
        for riser in risers if takes_one else ():
            if count := min(item["count"], riser["count"]):
                fitted = {"riser": riser["part"], "riser_override": riser.get("override")}
                result.append({**item, "count": count, **fitted})
                item["count"] -= count
                riser["count"] -= count
        result.append(item)
    return [item for item in reversed(result) if item["count"]]
