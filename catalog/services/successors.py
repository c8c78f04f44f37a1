"""Which part may be named as a successor, and which one a retired part's builds are offered."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.models import Part


def successor_fault(name: str, state: str) -> str:
    """Why a part in this state is no successor to name; empty if it is one."""
    if state == "draft":
        return _("%s is a draft. Make it active first.") % name
    return _("%s is retired. Name a part that is on sale.") % name if state == "retired" else ""


def stored_successor_fault(slug: str | None) -> str:
    """An unknown id is left for the write to refuse."""
    part = Part.objects.filter(slug=slug).first() if slug else None
    return successor_fault(part.full_name, part.state) if part else ""


def with_successors_on_sale(records: Iterable[Record]) -> list[Record]:
    """Each retired part's successor becomes the first active part down its chain, or None."""
    found = list(records)
    retired = [record for record in found if record["state"] == "retired" and record["successor"]]
    if not retired:
        return found
    links = Part.objects.exclude(successor=None).values_list(
        "slug", "successor", "successor__state"
    )
    chain = {slug: (str(successor), state) for slug, successor, state in links}

    def on_sale(slug: str) -> str | None:
        passed = set()
        while slug in chain and slug not in passed:
            passed.add(slug)
            slug, state = chain[slug]
            if state == "active":
                return slug
        return None

    offered = {record["slug"]: {"successor": on_sale(record["slug"])} for record in retired}
    return [record | offered.get(record["slug"], {}) for record in found]
