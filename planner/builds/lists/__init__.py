"""Reads a parts list as people type it, and makes a build of it.

`layout` turns bytes into entries, `words` cuts them into parts, `facts` and `products` match each
part, `mentions` skips repeats and asides, and `machine` skips what one build cannot hold.
"""

from django.utils.translation import gettext as _

from catalog.kinds import kind_named
from planner.builds.lists.document import document_of
from planner.builds.lists.layout.entries import entries_of
from planner.builds.lists.layout.markup import printable
from planner.builds.lists.layout.rows import MAX_TEXT
from planner.builds.lists.layout.source import MAX_BYTES, MAX_LINES, refusal, rows_of
from planner.builds.lists.line import ListLine
from planner.builds.lists.machine import as_one_machine, with_mounts
from planner.builds.lists.mentions import asides
from planner.builds.lists.mentions.finding import mentions_of
from planner.builds.lists.mentions.mention import Mention
from planner.builds.lists.mentions.repeats import skip_repeats
from planner.builds.lists.products.lookup import Catalog
from planner.builds.lists.products.matching import matched
from planner.builds.lists.words.kinds import sign_of
from planner.builds.lists.words.patterns import plain

__all__ = ["MAX_BYTES", "MAX_LINES", "ListLine", "document_of", "item_from_words", "read_list"]

MAX_PARTS = 500


def read_list(content: bytes | str, source: str = "", encoding: str = "") -> tuple[ListLine, ...]:
    """At least one line for each of the input's that is not blank. `source` names it in errors."""
    entries = entries_of(rows_of(content, source, encoding))
    catalog = Catalog()
    mentions: list[Mention] = []
    parts = 0
    for entry in entries:
        for mention in mentions_of(entry, catalog):
            mentions.append(mention)
            parts += mention.line.kind is not None
        if parts > MAX_PARTS:
            raise refusal(source, _("A list names at most %d parts.") % MAX_PARTS)
    asides.skip_other_machines(mentions)
    asides.skip_passing_mentions(mentions)
    asides.skip_nameless(mentions)
    skip_repeats(mentions)
    lines = [mention.line for mention in mentions]
    if not any(line.taken and line.kind != "other" for line in lines):
        cause = _("No parts list was found. Give a part on each line, such as “2 x RTX 3090”.")
        raise refusal(source, cause)
    return tuple(as_one_machine(lines, catalog))


def item_from_words(kind: str, text: str) -> ListLine | None:
    """One part of a known kind. `None` for no words, or an accessory whose purpose is unclear."""
    meaning = kind_named(kind).key
    words = plain(printable(text[:MAX_TEXT]))
    if not any(sign.isalnum() for sign in words):
        return None
    catalog = Catalog()
    if kind in ("accessory", "other") and (sign := sign_of(words)).kind == kind:
        meaning = sign.meaning
    elif kind == "accessory":
        products = catalog.named(kind, words, {}).products
        if not products:
            return None
        meaning = f"{kind}.{products[0]['purpose']}"
    return with_mounts(matched(ListLine(1, words), meaning, words, catalog), None)
