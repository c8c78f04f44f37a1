"""The quote as a workbook: a summary, and a sheet for each option whose formulas are the policy.

Every formula is stored with the value that the quote's own calculation gave, for viewers that do
not recalculate.
"""

import io
import re
from datetime import datetime, time

import xlsxwriter
from django.utils import translation
from django.utils.translation import gettext as _
from xlsxwriter.utility import xl_rowcol_to_cell

from planner.quotes.exports import display_text, labels
from planner.quotes.exports.option_text import compliance_table
from planner.quotes.exports.styled_sheet import StyledSheet
from planner.quotes.exports.xlsx_sheets import OptionSheet
from planner.quotes.schema.document import QuoteDocument


def quote_xlsx(document: QuoteDocument) -> bytes:
    output = io.BytesIO()
    with (
        translation.override(document.language),
        xlsxwriter.Workbook(output, {"in_memory": True}) as book,
    ):
        book.set_properties(
            {
                "title": labels.heading(document),
                "author": document.seller.name,
                "created": datetime.combine(document.dated, time(12)),
            }
        )
        summary = StyledSheet(
            book,
            _("Quote"),
            currency=document.currency,
            paper=document.paper,
            accent=document.accent,
        )
        sheets = [
            OptionSheet(book, _sheet_name(index, option.name), document, option)
            for index, option in enumerate(document.options, 1)
        ]
        _write_summary(summary, document, sheets)
        if any(group.compliance for option in document.options for group in option.groups):
            _write_compliance(book, document)
    return output.getvalue()


def _sheet_name(index: int, name: str) -> str:
    """Numbered, so that it is unique; Excel counts its 31 characters in UTF-16."""
    words = re.sub(r"[\[\]:*?/\\'\s]+|[^\x00-\uffff]", " ", name)
    return f"{index} {words}"[:31].strip()


def _write_compliance(book: xlsxwriter.Workbook, document: QuoteDocument) -> None:
    out = StyledSheet(
        book,
        _("Compliance"),
        currency=document.currency,
        paper=document.paper,
        accent=document.accent,
    )
    for columns, width in (("A:B", 22), ("C:D", 44), ("E:E", 12)):
        out.sheet.set_column(columns, width)
    tables = [(option.name, compliance_table(option)) for option in document.options]
    rows = [(name, *row) for name, table in tables for row in table.rows]
    for at, row in enumerate([(_("Option"), *tables[0][1].heads), *rows], 1):
        for column, text in zip("ABCDE", row, strict=True):
            out.text(f"{column}{at}", text, "head" if at == 1 else "text")
        out.fit(at, max(row, key=len), 44)


def _write_summary(out: StyledSheet, document: QuoteDocument, sheets: list[OptionSheet]) -> None:
    out.sheet.set_column("A:A", 22)
    out.sheet.set_column(1, max(len(sheets), 3), 28)
    out.text("A1", labels.heading(document), "title")
    at = 2

    def paragraph(label: str, text: str) -> None:
        nonlocal at
        if text:
            out.text(f"A{at + 1}", label, "muted")
            out.sheet.merge_range(at, 1, at, 3, "", out.styles["text"])
            out.text(f"B{at + 1}", text, "text")
            out.fit(at + 1, text, 84)
            at += 1

    paragraph(_("Subject"), document.title)
    for label, party in ((_("From"), document.seller), (_("Prepared for"), document.customer)):
        name, *rest = display_text.party_lines(party)
        paragraph(label, name)
        paragraph("", "\n".join(rest))
    paragraph(_("Ship to"), document.ship_to)
    for label, text in display_text.facts(document):
        paragraph(label, text)
    for text in (document.note, *display_text.notices(document)):
        paragraph(_("Note"), text)
    at += 1
    heads = (_("Option"), _("Units"), _("Circuits needed"), _("Net"), _("Tax"))
    for index, label in enumerate(heads):
        out.text(f"A{at + index + 1}", label, "plain" if index else "head")
    fully_priced = all(option.fully_priced for option in document.options)
    out.text(f"A{at + 6}", labels.total_label(fully_priced), "total")
    for column, sheet in enumerate(sheets, 1):
        name, units, circuits, net, tax, total = (
            xl_rowcol_to_cell(at + index, column) for index in range(6)
        )
        option, totals = sheet.option, sheet.option.totals
        out.text(name, option.name, "head right")
        out.number(units, option.units, "plain")
        out.text(circuits, option.circuits, "right")
        out.formula(net, sheet.cell(sheet.net_row), totals.net)
        out.formula(tax, f"ROUND({total}-{net},{out.places})", totals.total - totals.net)
        out.formula(total, sheet.cell(sheet.total_row), totals.total, "total money")
    at += 7
    paragraph(_("Changes"), "\n".join(document.changes))
    paragraph(_("Terms"), document.terms)
