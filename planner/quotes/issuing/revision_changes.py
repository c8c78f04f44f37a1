"""What a revision changes. It compares customers' documents, so it cannot mention a cost."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from django.utils.translation import gettext as _

from planner.common.locales import format_money, format_number
from planner.quotes.exports import labels
from planner.quotes.exports.display_text import facts
from planner.quotes.schema.document import DocumentLine, DocumentOption, QuoteDocument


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
    yield from _moved(_("units"), format_number(old.units), format_number(new.units))
    before = _by_name(old.rows)
    for key, row in _by_name(new.rows).items():
        name = _short(row.description)
        if (was := before.pop(key, None)) is None:
            yield _("added %s") % f"{format_number(row.quantity, 3)} × {name}"
            continue
        # A quantity that only follows the units has been told already.
        if was.quantity * new.units != row.quantity * old.units:
            quantities = format_number(was.quantity, 3), format_number(row.quantity, 3)
            yield from _moved(_("quantity of %s") % name, *quantities)
        if old_currency == currency and was.included == row.included:
            prices = _money(was.unit_price, currency), _money(row.unit_price, currency)
            yield from _moved(_("price of %s") % name, *prices)
            offs = (labels.discount_label(r.discount, currency) for r in (was, row))
            yield from _moved(_("discount on %s") % name, *offs)
    for row in before.values():
        yield _("removed %s") % _short(row.description)
    yield from _moved(
        _("discount"),
        labels.discount_label(old.discount, old_currency),
        labels.discount_label(new.discount, currency),
    )
    rates = (labels.taxes_label(tuple(t.tax for t in option.totals.taxes)) for option in (old, new))
    yield from _moved(_("tax"), *rates)
    if old.system and new.system:
        yield from _moved(_("circuits"), old.system.requirement, new.system.requirement)
    totals = _money(old.totals.total, old_currency), _money(new.totals.total, currency)
    for text in _moved(_("total"), *totals):
        step = new.totals.total - old.totals.total
        way = (_("up %s") if step > 0 else _("down %s")) % format_money(abs(step), currency)
        yield f"{text}, {way}" if old_currency == currency else text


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
