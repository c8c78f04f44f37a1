"""Links made on a preview. They stay with its job, and are saved only when that is applied."""

from typing import NamedTuple

from catalog.imports.models import ImportJob, Link, MakerAlias, Supplier
from catalog.models import Part


class PendingLink(NamedTuple):
    key: str
    slug: str
    title: str  # The row, as the file words it.
    # The row's name for the part's maker, if that is another, and the catalog's.
    alias: str = ""
    maker: str = ""


def pending_links(job: ImportJob) -> list[tuple[PendingLink, Part]]:
    """Without those whose part has been deleted since."""
    links = [PendingLink(*values) for values in job.options.get("links", {}).values()]
    parts = Part.objects.in_bulk([link.slug for link in links], field_name="slug")
    return [(link, parts[link.slug]) for link in links if link.slug in parts]


def save_links(job: ImportJob, supplier: Supplier) -> None:
    for link, part in pending_links(job):
        Link.objects.update_or_create(supplier=supplier, key=link.key, defaults={"part": part})
        if link.alias:
            MakerAlias.objects.get_or_create(alias=link.alias, maker=link.maker)
