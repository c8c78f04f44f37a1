"""A worksheet with the styles that every workbook shares."""

from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision

from planner.common.colours import WHITE, mixed
from planner.quotes.branding import on_paper


class StyledSheet:
    def __init__(
        self, book: Any, name: str, *, currency: str, paper: str = "a4", accent: str = ""
    ) -> None:
        self.sheet = book.add_worksheet(name)
        self.sheet.hide_gridlines(2)
        self.sheet.set_paper(9 if paper == "a4" else 1)
        self.sheet.fit_to_pages(1, 0)
        self.places = get_currency_precision(currency)
        money = {"num_format": "#,##0" + ("." + "0" * self.places if self.places else "")}
        colour = on_paper(accent)
        head = {"bold": True, "font_color": "white", "bg_color": colour, "text_wrap": True}
        section = {"bold": True, "bg_color": mixed(colour, WHITE, 0.93)}
        total = section | {"top": 1}
        styles: dict[str, dict[str, Any]] = {
            "plain": {},
            "text": {"text_wrap": True, "num_format": "@"},
            "right": {"align": "right"},
            "muted": {"font_color": "#526073"},
            "title": {"bold": True, "font_size": 16, "font_color": colour},
            "head": head,
            "head right": head | {"align": "right"},
            "money": money,
            "percent": {"num_format": "0.0##%"},
            "section": section,
            "section right": section | {"align": "right"},
            "section money": section | money,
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
