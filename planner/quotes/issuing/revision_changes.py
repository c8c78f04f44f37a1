"""What a revision changes. It compares customers' documents, so it cannot mention a cost."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from django.utils.translation import gettext as _

from planner.common.locales import format_money, format_number
from planner.quotes.exports import labels
from planner.quotes.exports.display_text import facts
from planner.quotes.schema.document import (
    DocumentLine,
    DocumentOption,
    DocumentSystem,
    QuoteDocument,
)


def changes_between(old: QuoteDocument, new: QuoteDocument) -> tuple[str, ...]:
    before = {option.id: option for option in old.options}
    found = []
    for option in new.options:
        if (was := before.pop(option.id, None)) is None:
            found.append(_("New option: %s.") % option.name)
        elif changes := list(_option_changes(was, old.currency, option, new.currency)):
            found.append(f"{option.name}: {'; '.join(changes)}.")
    found += [_("Option withdrawn: %s.") % option.name for option in before.values()]
    old_facts, new_facts = dict(facts(old)[1:]), dict(facts(new)[1:])
    for label in old_facts | new_facts:
        found += [f"{text}." for text in _moved(label, old_facts.get(label), new_facts.get(label))]
    for label, field in (
        (_("The subject has changed."), "title"),
        (_("The customer’s details have changed."), "customer"),
        (_("The ship-to address has changed."), "ship_to"),
        (_("The seller’s details have changed."), "seller"),
        (_("The note has changed."), "note"),
        (_("The reason for the zero rate has changed."), "zero_rate_reason"),
        (_("The terms have changed."), "terms"),
    ):
        if getattr(old, field) != getattr(new, field):
            found.append(label)
    return tuple(found) or (_("No price, part or term has changed."),)


def _moved(what: str, old: str | None, new: str | None) -> Iterator[str]:
    if old != new:
        values = {"what": what, "old": old or _("none"), "new": new or _("none")}
        yield _("%(what)s from %(old)s to %(new)s") % values


def _option_changes(
    old: DocumentOption, old_currency: str, new: DocumentOption, currency: str
) -> Iterator[str]:
    yield from _moved(_("renamed"), old.name, new.name)
    prices_in = currency if currency == old_currency else None
    before = {system.id: system for system in old.systems}
    for system in new.systems:
        if (was := before.pop(system.id, None)) is None:
            yield _("added %s") % labels.counted(system.units, system.name)
            continue
        prefix = f"{system.name}: " if len(new.systems) > 1 else ""
        units = format_number(was.units), format_number(system.units)
        changes = [*_moved(_("units"), *units), *_group_changes(was, system, prices_in)]
        yield from (prefix + text for text in changes)
    yield from (_("removed %s") % system.name for system in before.values())
    yield from _group_changes(old, new, prices_in)
    yield from _moved(
        _("discount"),
        labels.discount_label(old.discount, old_currency),
        labels.discount_label(new.discount, currency),
    )
    rates = (labels.taxes_label(tuple(t.tax for t in option.totals.taxes)) for option in (old, new))
    yield from _moved(_("tax"), *rates)
    if old.circuits and new.circuits:
        yield from _moved(_("circuits"), old.circuits, new.circuits)
    totals = _money(old.totals.total, old_currency), _money(new.totals.total, currency)
    for text in _moved(_("total"), *totals):
        step = new.totals.total - old.totals.total
        way = (_("up %s") if step > 0 else _("down %s")) % format_money(abs(step), currency)
        yield f"{text}, {way}" if old_currency == currency else text


def _group_changes(
    old: DocumentSystem | DocumentOption, new: DocumentSystem | DocumentOption, currency: str | None
) -> Iterator[str]:
    """Prices are compared only in a `currency` that both have."""
    old_units, units = (g.units if isinstance(g, DocumentSystem) else 1 for g in (old, new))
    before = _by_name(old.rows)
    for key, row in _by_name(new.rows).items():
        name = _short(row.description)
        if (was := before.pop(key, None)) is None:
            added = _("added %s, optional") if row.optional else _("added %s")
            yield added % f"{format_number(row.quantity, 3)} × {name}"
            continue
        if was.counts != row.counts:
            yield (_("%s is now included") if row.counts else _("%s is now optional")) % name
        # A quantity that only follows the units has been told already.
        usual = was.quantity * old_units if row.once else was.quantity * units
        if usual != row.quantity * old_units:
            quantities = format_number(was.quantity, 3), format_number(row.quantity, 3)
            yield from _moved(_("quantity of %s") % name, *quantities)
        if currency and was.included == row.included:
            prices = _money(was.unit_price, currency), _money(row.unit_price, currency)
            yield from _moved(_("price of %s") % name, *prices)
            offs = (labels.discount_label(r.discount, currency) for r in (was, row))
            yield from _moved(_("discount on %s") % name, *offs)
    yield from (_("removed %s") % _short(row.description) for row in before.values())
    if old.compliance != new.compliance:
        yield _("the compliance table has changed")


def _by_name(rows: tuple[DocumentLine, ...]) -> dict[tuple[str, int], DocumentLine]:
    seen: Counter[str] = Counter()
    named = {}
    for row in rows:
        seen[row.description] += 1
        named[row.description, seen[row.description]] = row
    return named


def _short(description: str) -> str:
    text = " ".join(description.split())
    return text if len(text) <= 80 else text[:79] + "…"


def _money(amount: Decimal | None, currency: str) -> str | None:
    return None if amount is None else format_money(amount, currency)
