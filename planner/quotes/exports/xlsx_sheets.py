"""A styled worksheet, and the one for an option, whose formulas repeat `money.py`."""

from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision
from django.utils.translation import gettext as _
from xlsxwriter.utility import quote_sheetname

from planner.quotes.exports import labels
from planner.quotes.schema.document import DocumentLine, DocumentOption, QuoteDocument

_FIRST_LINE = 5  # rows are numbered as the spreadsheet shows them
_CHARACTERS_ACROSS = 56


class StyledSheet:
    def __init__(self, book: Any, name: str, document: QuoteDocument) -> None:
        self.sheet = book.add_worksheet(name)
        self.sheet.hide_gridlines(2)
        self.sheet.set_paper(9 if document.paper == "a4" else 1)
        self.sheet.fit_to_pages(1, 0)
        self.places = get_currency_precision(document.currency)
        money = {"num_format": "#,##0" + ("." + "0" * self.places if self.places else "")}
        head = {"bold": True, "font_color": "white", "bg_color": "#1b3a78", "text_wrap": True}
        total = {"bold": True, "top": 1, "bg_color": "#eef2f9"}
        styles: dict[str, dict[str, Any]] = {
            "plain": {},
            "text": {"text_wrap": True, "num_format": "@"},
            "right": {"align": "right"},
            "muted": {"font_color": "#526073"},
            "title": {"bold": True, "font_size": 16, "font_color": "#1b3a78"},
            "head": head,
            "head right": head | {"align": "right"},
            "money": money,
            "percent": {"num_format": "0.0##%"},
            "total": total,
            "total money": total | money,
        }
        self.styles = {
            key: book.add_format({"valign": "top", **style}) for key, style in styles.items()
        }

    def text(self, cell: str, value: str, style: str = "plain") -> None:
        self.sheet.write_string(cell, value, self.styles[style])

    def fit(self, at: int, text: str, across: int) -> None:
        """Make a row tall enough for wrapped text, which not every spreadsheet does itself."""
        lines = sum(len(line) // across + 1 for line in text.splitlines())
        self.sheet.set_row(at - 1, min(15 * lines, 409))

    def number(self, cell: str, value: Decimal | int, style: str = "money") -> None:
        self.sheet.write_number(cell, float(value), self.styles[style])

    def formula(self, cell: str, formula: str, value: Decimal | int, style: str = "money") -> None:
        self.sheet.write_formula(cell, f"={formula}", self.styles[style], float(value))


class OptionSheet(StyledSheet):
    """Columns: description, part number, quantity, unit price, discount, tax, amount."""

    def __init__(
        self, book: Any, name: str, document: QuoteDocument, option: DocumentOption
    ) -> None:
        super().__init__(book, name, document)
        self.option = option
        self.sheet.set_landscape()
        for columns, width in (("A:A", _CHARACTERS_ACROSS), ("B:B", 24), ("C:G", 16)):
            self.sheet.set_column(columns, width)
        self.text("A1", option.name, "title")
        self.text("A2", f"{labels.reference(document)} · {document.currency}", "muted")
        heads = (_("Quantity"), _("Unit price"), _("Discount"), _("Tax"), _("Amount"))
        self.heads(_FIRST_LINE - 1, _("Description"), _("Part number"), *heads)
        self.sheet.freeze_panes(_FIRST_LINE - 1, 0)
        self.sheet.repeat_rows(_FIRST_LINE - 2)
        for at, row in enumerate(option.rows, _FIRST_LINE):
            self.line(at, row)
        self.last_line = _FIRST_LINE + max(len(option.rows), 1) - 1
        self.subtotal_row = self.last_line + 2
        self.discount_row = self.subtotal_row + 1
        self.net_row = self.subtotal_row + 2
        self.total_row = self.net_row + len(option.totals.taxes) + 1
        self.group_row = self.total_row + 3
        # With credits among the lines, the discount comes off a cell of its own: the charges.
        self.has_credits = option.totals.discountable != option.totals.subtotal
        self.sums()
        if len(option.totals.groups) > 1:
            self.groups()

    def heads(self, at: int, *heads: str) -> None:
        for column, head in zip("ABCDEFG", heads, strict=True):
            self.text(f"{column}{at}", head, "head" if column in "ABF" else "head right")

    def line(self, at: int, row: DocumentLine) -> None:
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
