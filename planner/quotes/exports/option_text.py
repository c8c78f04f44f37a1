"""One option as text: its lines under their systems, its sums and its sheets."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.common.locales import format_money, format_number
from planner.common.rounding import rounded
from planner.quotes.drafts.option_names import tier_names
from planner.quotes.exports import labels
from planner.quotes.pricing.options import with_chosen
from planner.quotes.schema.document import (
    DataSheet,
    DocumentFinding,
    DocumentLine,
    DocumentOption,
    DocumentSystem,
    QuoteDocument,
    TextTable,
)

DisplayText = dict[str, Any]
_BLANK_ROW = dict.fromkeys(
    ("number", "mpn", "note", "per_machine", "quantity", "unit_price", "discount", "tax", "amount"),
    "",
)


def option_text(option: DocumentOption, document: QuoteDocument) -> DisplayText:
    currency, is_offer = document.currency, document.acceptance is None
    is_alone = len(document.options) == 1
    sheets = [(system, system.sheet) for system in option.systems if system.sheet and is_offer]
    return {
        "id": option.id,
        "name": option.name,
        # "Good" says nothing where there is no "Better".
        "heading": "" if is_alone and option.name in tier_names() else option.name,
        "short_name": Truncator(option.name).chars(20),
        "units": _units(option.units),
        "columns": _columns(option),
        "rows": list(_rows(option, currency)),
        "sums": option_sums(option, currency),
        "total_label": _("Total"),
        "total": total_text(option, currency),
        "circuits": option.circuits and _("Circuits needed: %s") % option.circuits,
        "optional": list(_optional_rows(option, currency)),
        "optional_note": _optional_note(option, currency),
        "compliance": asdict(compliance_table(option)),
        "site": asdict(option.site) if option.site and is_offer else None,
        "sheets": [
            _data_sheet(sheet) | {"id": system.id, "name": _sheet_name(option, system, is_alone)}
            for system, sheet in sheets
        ],
    }


def option_sums(option: DocumentOption, currency: str) -> list[tuple[str, str]]:
    """The labelled figures between an option's lines and its total."""
    totals = option.totals
    sums = []
    if totals.discount:
        sums.append((_("Subtotal"), format_money(totals.subtotal, currency)))
        label = labels.option_discount_label(option, currency)
        sums.append((label, negative(totals.discount, currency)))
    sums.append((_("Net"), format_money(totals.net, currency)))
    for tax in totals.taxes:
        label = labels.tax_label(tax.tax)
        if tax.base != totals.net:
            label = _("%(tax)s on %(base)s") % {
                "tax": label,
                "base": format_money(tax.base, currency),
            }
        sums.append((label, format_money(tax.amount, currency)))
    return sums


def total_text(option: DocumentOption, currency: str) -> str:
    total = format_money(option.totals.total, currency)
    return total if option.fully_priced else _("at least %s") % total


def negative(amount: Decimal, currency: str) -> str:
    return "−" + format_money(amount, currency)


def system_figure(system: DocumentSystem, amount: Decimal, currency: str) -> str:
    text = format_money(rounded(amount, currency), currency)
    return text if system.fully_priced else _("at least %s") % text


def compliance_table(option: DocumentOption) -> TextTable:
    answers = {True: _("Yes"), False: _("No"), None: ""}
    named = [(system.name, system.compliance) for system in option.systems]
    return TextTable(
        heads=(_("For"), _("Requirement"), _("Offered"), _("Complies")),
        rows=tuple(
            (name, row.requirement, row.offered, answers[row.complies])
            for name, rows in (*named, (_("The whole order"), option.compliance))
            for row in rows
        ),
    )


def _units(count: int) -> str:
    return ngettext("%s unit", "%s units", count) % format_number(count)


def _columns(option: DocumentOption) -> list[str]:
    """The keys of a row's figures that this option has a use for."""
    rows = option.all_rows
    shown = {
        "per_machine": any(system.units > 1 for system in option.systems),
        "quantity": True,
        "unit_price": True,
        "discount": any(row.discount for row in rows),
        "tax": len({row.taxes for row in rows if not row.included}) > 1,
        "amount": True,
    }
    return [key for key, is_shown in shown.items() if is_shown]


def _rows(option: DocumentOption, currency: str) -> Iterator[DisplayText]:
    """Each has a `kind`: a `section`'s heading, a `line`, an `included` part or a `subtotal`."""
    for system in option.systems:
        name = labels.counted(system.units, system.name) if system.units > 1 else system.name
        yield _section(name, system.number, system.sheet)
        yield from (_line(row, currency, system) for row in system.rows if row.counts)
        if system.units > 1 or option.has_subtotals:
            yield _subtotal(system, currency)
    rows = [row for row in option.rows if row.counts]
    if rows and option.systems:
        yield _section(_("For the whole order"))
    yield from (_line(row, currency) for row in rows)


def _section(name: str, number: str = "", sheet: DataSheet | None = None) -> DisplayText:
    """The data sheet has the standing in full."""
    note = "" if sheet is None else _("Validated") if sheet.valid else _("Not validated")
    values = {"kind": "section", "number": number, "description": name, "note": note}
    return {**_BLANK_ROW, **values, "valid": bool(sheet and sheet.valid)}


def _subtotal(system: DocumentSystem, currency: str) -> DisplayText:
    label = _("Subtotal")
    if system.units > 1:
        label = _("One machine: %(each)s. Subtotal for %(units)s")
        if any(row.once and row.counts for row in system.rows):
            label = _("One machine: %(each)s. Subtotal for %(units)s, with what is charged once")
        label %= {
            "each": system_figure(system, system.unit_net, currency),
            "units": format_number(system.units),
        }
    amount = system_figure(system, system.net, currency)
    return _BLANK_ROW | {"kind": "subtotal", "description": label, "amount": amount}


def _line(row: DocumentLine, currency: str, system: DocumentSystem | None = None) -> DisplayText:
    missing = _("included") if row.included else _("price on request")
    each = format_number(row.quantity / system.units, 3) if system and not row.once else ""
    return _BLANK_ROW | {
        "kind": "included" if row.included else "line",
        "number": row.number,
        "description": row.description,
        "mpn": "" if row.description.endswith(f" {row.mpn}") else row.mpn,
        "per_machine": each,
        "quantity": format_number(row.quantity, 3),
        "unit_price": "" if row.unit_price is None else format_money(row.unit_price, currency),
        "discount": labels.discount_label(row.discount, currency),
        "tax": labels.rates_label(row.taxes),
        "amount": missing if row.net is None else format_money(row.net, currency),
    }


def optional_name(option: DocumentOption, row: DocumentLine) -> str:
    """Away from its system's heading, a line has to say which system it is for."""
    owner = next((system for system in option.systems if row in system.rows), None)
    if owner and len(option.systems) > 1:
        return f"{row.description} ({owner.name})"
    return row.description


def order_summary(option: DocumentOption, currency: str) -> str:
    """What an acceptance came to."""
    total = total_text(option, currency)
    chosen = (optional_name(option, row) for row in option.optional_rows if row.chosen)
    if names := "; ".join(Truncator(name).chars(200) for name in chosen):
        return _("The total is %(total)s, with: %(lines)s.") % {"total": total, "lines": names}
    if option.optional_rows:
        return _("The total is %s, with no optional line.") % total
    return _("The total is %s.") % total


def _optional_rows(option: DocumentOption, currency: str) -> Iterator[DisplayText]:
    for group in option.groups:
        system = group if isinstance(group, DocumentSystem) else None
        for row in group.rows:
            if not row.counts:
                yield _line(row, currency, system) | {"description": optional_name(option, row)}


def _optional_note(option: DocumentOption, currency: str) -> str:
    sentences = [_("These are not in the total, and their amounts are before tax.")]
    if option.discount and option.discount.percent:
        percent = labels.discount_label(option.discount, currency)
        sentence = _("The discount of %s also comes off those that you choose.")
        if any((row.net or 0) < 0 for row in option.optional_rows):
            sentence = _("The discount of %s also comes off those that you choose, except credits.")
        sentences.append(sentence % percent)
    everything = with_chosen(option, [row.number for row in option.optional_rows], currency)
    sentences.append(_("With them all, the total is %s.") % total_text(everything, currency))
    return " ".join(sentences)


def distinct_sheets(document: QuoteDocument, options: list[DisplayText]) -> list[DisplayText]:
    """A system that several options share gets one data sheet, which names them all."""
    shown = {sheet["id"]: sheet for option in options for sheet in option["sheets"]}
    alike: dict[tuple[str, DataSheet], list[tuple[str, DisplayText]]] = {}
    for option in document.options:
        for system in option.systems:
            if system.sheet and system.id in shown:
                key = system.name, replace(system.sheet, requirement="")
                alike.setdefault(key, []).append((option.name, shown[system.id]))
    sheets = []
    for (name, _sheet), uses in alike.items():
        first, names = uses[0][1], dict(uses)
        sheets.append(first | {"name": f"{', '.join(names)}: {name}"} if len(names) > 1 else first)
    return sheets


def _sheet_name(option: DocumentOption, system: DocumentSystem, is_alone: bool) -> str:
    return (
        system.name if is_alone or system.name == option.name else f"{option.name}: {system.name}"
    )


def _data_sheet(sheet: DataSheet) -> DisplayText:
    remarks = [_remark(check) for check in sheet.checks if check.level != "pass"]
    return {**asdict(sheet), "checks": (), "remarks": remarks}


def _remark(check: DocumentFinding) -> DisplayText:
    if check.waiver:
        message = check.message + " " + _("Reason for the waiver: %s") % check.waiver
        return {"level": "warning", "title": _("Waived: %s") % check.title, "message": message}
    titles = {"error": _("Error: %s"), "unknown": _("Not checked: %s"), "warning": _("Warning: %s")}
    title = titles.get(check.level, "%s") % check.title
    return {"level": check.level, "title": title, "message": check.message}
