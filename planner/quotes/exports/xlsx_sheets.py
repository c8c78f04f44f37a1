"""The worksheet of an option, whose formulas repeat `money.py`."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _
from xlsxwriter.utility import quote_sheetname

from planner.common.rounding import rounded
from planner.quotes.exports import labels
from planner.quotes.exports.option_text import optional_name
from planner.quotes.exports.styled_sheet import StyledSheet
from planner.quotes.schema.document import (
    DocumentLine,
    DocumentOption,
    DocumentSystem,
    QuoteDocument,
)

_FIRST_LINE = 5  # rows are numbered as the spreadsheet shows them
_CHARACTERS_ACROSS = 56


class OptionSheet(StyledSheet):
    """Columns A to G: description, part number, quantity, unit price, discount, tax, amount.

    H has a line's number, and I each system's subtotal, where no sum over G counts it twice.
    """

    def __init__(
        self, book: Any, name: str, document: QuoteDocument, option: DocumentOption
    ) -> None:
        super().__init__(
            book, name, currency=document.currency, paper=document.paper, accent=document.accent
        )
        self.option, self.currency = option, document.currency
        self.is_numbered = document.is_numbered
        self.sheet.set_landscape()
        for columns, width in (("A:A", _CHARACTERS_ACROSS), ("B:B", 24), ("C:I", 16)):
            self.sheet.set_column(columns, width)
        self.text("A1", option.name, "title")
        self.text("A2", f"{labels.reference(document)} · {document.currency}", "muted")
        self.line_heads(_FIRST_LINE - 1, _("Description"))
        if self.is_numbered and option.systems:
            self.text(f"I{_FIRST_LINE - 1}", _("Subtotal"), "head right")
        self.sheet.freeze_panes(_FIRST_LINE - 1, 0)
        self.sheet.repeat_rows(_FIRST_LINE - 2)
        at = _FIRST_LINE
        for system in option.systems:
            at = self.system(at, system)
        own_rows = [row for row in option.rows if row.counts]
        if own_rows and option.systems and self.is_numbered:
            self.section(at, _("For the whole order"))
            at += 1
        at = self.lines(at, own_rows)
        self.last_line = max(at - 1, _FIRST_LINE)
        self.subtotal_row = self.last_line + 2
        self.discount_row = self.subtotal_row + 1
        self.net_row = self.subtotal_row + 2
        self.total_row = self.net_row + len(option.totals.taxes) + 1
        self.group_row = self.optional_lines(self.total_row + 2) + 1
        # With credits among the lines, the discount comes off a cell of its own: the charges.
        self.has_credits = option.totals.discountable != option.totals.subtotal
        self.sums()
        if len(option.totals.groups) > 1:
            self.groups()

    def heads(self, at: int, *heads: str) -> None:
        for column, head in zip("ABCDEFG", heads, strict=True):
            self.text(f"{column}{at}", head, "head" if column in "ABF" else "head right")

    def line_heads(self, at: int, first: str) -> None:
        figures = (_("Quantity"), _("Unit price"), _("Discount"), _("Tax"), _("Amount"))
        self.heads(at, first, _("Part number"), *figures)
        if self.is_numbered:
            self.text(f"H{at}", _("Line"), "head right")

    def section(self, at: int, name: str) -> None:
        self.text(f"A{at}", name, "section")
        for column in "BCDEFGHI":
            self.sheet.write_blank(f"{column}{at}", None, self.styles["section"])

    def system(self, at: int, system: DocumentSystem) -> int:
        """Its heading and its lines. Like the next two, it gives the row at which to go on."""
        rows = [row for row in system.rows if row.counts]
        if not self.is_numbered:
            return self.lines(at, rows)
        end = self.lines(at + 1, rows)
        self.section(at, system.name)
        self.number(f"C{at}", system.units, "section")
        self.text(f"H{at}", system.number, "section right")
        if rows and system.fully_priced:
            subtotal = f"ROUND(SUM(G{at + 1}:G{end - 1}),{self.places})"
            once = "".join(f"-G{n}" for n, row in enumerate(rows, at + 1) if row.once)
            each = f"ROUND((I{at}{once})/C{at},{self.places})"
            self.formula(f"I{at}", subtotal, system.net, "section money")
            self.formula(f"D{at}", each, rounded(system.unit_net, self.currency), "section money")
        return end

    def lines(self, at: int, rows: Iterable[DocumentLine]) -> int:
        for row in rows:
            self.line(at, row)
            at += 1
        return at

    def optional_lines(self, at: int) -> int:
        if not (rows := [row for row in self.option.all_rows if not row.counts]):
            return at
        self.line_heads(at, _("Optional lines, not in the total"))
        named = (replace(row, description=optional_name(self.option, row)) for row in rows)
        return self.lines(at + 1, named) + 1

    def line(self, at: int, row: DocumentLine) -> None:
        if row.number:
            self.text(f"H{at}", row.number, "right")
        self.text(f"A{at}", row.description, "text")
        self.fit(at, row.description, _CHARACTERS_ACROSS)
        if row.mpn:
            self.text(f"B{at}", row.mpn, "text")
        self.number(f"C{at}", row.quantity, "plain")
        if row.unit_price is None or row.net is None:
            self.text(f"D{at}", _("included") if row.included else _("price on request"), "muted")
            return
        self.number(f"D{at}", row.unit_price)
        net = f"ROUND(C{at}*D{at},{self.places})"
        if row.discount and row.discount.percent:
            self.number(f"E{at}", row.discount.value / 100, "percent")
            net = f"ROUND(C{at}*D{at}*ROUND(1-E{at},5),{self.places})"
        elif row.discount:
            self.number(f"E{at}", row.discount.value)
            net = f"ROUND({net}-E{at},{self.places})"
        self.text(f"F{at}", labels.taxes_label(row.taxes), "text")
        self.formula(f"G{at}", net, row.net)

    def sums(self) -> None:
        option, totals, places = self.option, self.option.totals, self.places
        subtotal, discount, net = self.subtotal_row, self.discount_row, self.net_row
        self.text(f"A{subtotal}", _("Subtotal"))
        lines = f"G{_FIRST_LINE}:G{self.last_line}"
        self.formula(f"G{subtotal}", f"ROUND(SUM({lines}),{places})", totals.subtotal)
        self.text(f"A{discount}", _("Discount"))
        discountable = f"G{subtotal}"
        if self.has_credits:
            discountable = f"D{discount}"
            self.formula(discountable, f'ROUND(SUMIF({lines},">0"),{places})', totals.discountable)
        if option.discount.percent:
            self.number(f"E{discount}", option.discount.value / 100, "percent")
            off = f"-ROUND({discountable}*E{discount},{places})"
            self.formula(f"G{discount}", off, -totals.discount)
        else:
            self.number(f"G{discount}", -totals.discount)
        self.text(f"A{net}", _("Net"))
        self.formula(f"G{net}", f"ROUND(G{subtotal}+G{discount},{places})", totals.net)
        for at, tax in enumerate(totals.taxes, net + 1):
            bases = [
                f"G{row}"
                for row, group in enumerate(totals.groups, self.group_row)
                if tax.tax in group.taxes
            ]
            base = f"ROUND({'+'.join(bases)},{places})" if len(totals.groups) > 1 else f"G{net}"
            self.text(f"A{at}", labels.tax_label(tax.tax))
            self.formula(f"D{at}", base, tax.base)
            self.number(f"E{at}", tax.tax.rate / 100, "percent")
            self.formula(f"G{at}", f"ROUND(D{at}*E{at},{places})", tax.amount)
        at = self.total_row
        self.text(f"A{at}", labels.total_label(option.fully_priced), "total")
        for column in "BCDEF":
            self.text(f"{column}{at}", "", "total")
        self.formula(
            f"G{at}", f"ROUND(SUM(G{net}:G{at - 1}),{places})", totals.total, "total money"
        )

    def groups(self) -> None:
        """Shares the discount among the tax rates by largest remainder, in the smallest unit."""
        totals, first, places = self.option.totals, self.group_row, self.places
        last, unit = first + len(totals.groups) - 1, 10**places
        heads = (_("Amount"), _("Share, rounded down"), _("Remainder"), _("Share"), _("Net"))
        weight_head, weight, whole = "", "C", f"G${self.subtotal_row}"
        if self.has_credits:
            weight_head, weight, whole = _("Without credits"), "B", f"D${self.discount_row}"
        self.heads(first - 1, _("Discount shared by tax rate"), weight_head, *heads)
        off = f"-G${self.discount_row}"
        taxes, nets = (f"{c}${_FIRST_LINE}:{c}${self.last_line}" for c in "FG")
        for at, group in enumerate(totals.groups, first):
            floor, remainder = divmod(
                int(totals.discount * unit) * int(group.discountable * unit),
                int(totals.discountable * unit) or 1,
            )
            product = f"ROUND({off}*{unit},0)*ROUND({weight}{at}*{unit},0)"
            divisor = f"ROUND({whole}*{unit},0)"
            ahead = (
                f"SUMPRODUCT(--(E${first}:E${last}>E{at}))+SUMPRODUCT(--(E${first}:E{at}=E{at}))"
            )
            left_over = f"ROUND(({off}-SUM(D${first}:D${last}))*{unit},0)"
            subtotal = f"ROUND(SUMPRODUCT(--EXACT({taxes},A{at}),{nets}),{places})"
            self.text(f"A{at}", labels.taxes_label(group.taxes))
            if self.has_credits:
                charges = f"SUMPRODUCT(--EXACT({taxes},A{at}),--({nets}>0),{nets})"
                self.formula(f"B{at}", f"ROUND({charges},{places})", group.discountable)
            self.formula(f"C{at}", subtotal, group.subtotal)
            rounded_down = f"IF({whole}=0,0,INT({product}/{divisor})/{unit})"
            self.formula(f"D{at}", rounded_down, Decimal(floor) / unit)
            self.formula(f"E{at}", f"{product}-ROUND(D{at}*{unit},0)*{divisor}", remainder, "plain")
            self.formula(f"F{at}", f"D{at}+IF({ahead}<={left_over},1,0)/{unit}", group.share)
            self.formula(f"G{at}", f"ROUND(C{at}-F{at},{places})", group.subtotal - group.share)

    def cell(self, row: int) -> str:
        return f"{quote_sheetname(self.sheet.name)}!G{row}"
