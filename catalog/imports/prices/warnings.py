"""What a price file's preview says about the file as a whole."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from catalog.imports.models import PreviewRow, Supplier
from catalog.imports.prices.headings import is_about_stock
from catalog.imports.prices.layout import FileLayout, column_name, part_number_column
from catalog.imports.prices.stock import UNREADABLE_STOCK
from catalog.imports.tables.table import TableRow
from planner.common.text import first_few

MAX_NAMED = 8


def length_warnings(supplier: Supplier, total: int, rows: list[PreviewRow]) -> list[str]:
    warnings = []
    if rows and rows[-1].reason == _("The file ends in the middle of this row."):
        warnings.append(_("The file seems cut off, in line %d.") % rows[-1].line)
    if total < 0.75 * supplier.usual_rows:
        warnings.append(
            _(
                "The file has fewer rows than the last one: %(now)s against %(last)s. Parts that "
                "are absent keep their prices and stay on sale."
            )
            % {"now": f"{total:,}", "last": f"{supplier.usual_rows:,}"}
        )
    return warnings


def no_match_warning(
    layout: FileLayout, head: list[TableRow], is_ours: Callable[[str], bool]
) -> str:
    """A supplier's own code can equal a part number by chance, so the choice is a person's."""
    warning = _("Nothing matched, and no column is set as the maker’s part number.")
    if found := part_number_column(head, is_ours):
        hint = _(
            "Column “%(column)s” has some of ours: choose it for that, "
            "or on the command line give --column mpn=%(number)d."
        )
        index = found["mpn"]
        warning += " " + hint % {"column": column_name(layout.headings, index), "number": index + 1}
    return warning


def stock_warnings(supplier: Supplier, layout: FileLayout, rows: list[PreviewRow]) -> list[str]:
    warnings = []
    if "stock" not in supplier.columns and (about_columns := _unread_stock(supplier, layout)):
        warnings.append(about_columns)
    if lines := [str(row.line) for row in rows if row.data.get("stock") == UNREADABLE_STOCK]:
        warnings.append(
            _("The stock could not be read in these lines: %s.") % first_few(lines, MAX_NAMED)
        )
    return warnings


def _unread_stock(supplier: Supplier, layout: FileLayout) -> str:
    unread = [
        f"“{heading[:60]}”"
        for index, heading in enumerate(layout.headings)
        if index not in layout.columns.values() and is_about_stock(heading)
    ]
    if "stock" in layout.columns:
        text = _("The stock is read from “%(read)s”, and not from %(unread)s.")
        read = "".join(layout.headings[layout.columns["stock"] :][:1])
        return text % {"read": read, "unread": first_few(unread, MAX_NAMED)} if unread else ""
    if unread:
        text = _("No stock is read, though %s may hold it. Choose the stock column.")
        return text % first_few(unread, MAX_NAMED)
    if last := supplier.usual_columns.get("stock"):
        return _("No stock is read. The last file had it in the column “%s”.") % last
    return ""
