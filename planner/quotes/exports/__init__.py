"""The files that a customer gets. Each is made from a `QuoteDocument` and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass

from planner.quotes.exports.csv import quote_csv
from planner.quotes.exports.pdf import quote_pdf
from planner.quotes.exports.xlsx import quote_xlsx
from planner.quotes.schema.document import QuoteDocument


@dataclass(frozen=True)
class ExportFormat:
    content_type: str
    render: Callable[[QuoteDocument], bytes]


FORMATS = {
    "pdf": ExportFormat("application/pdf", quote_pdf),
    "xlsx": ExportFormat(
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", quote_xlsx
    ),
    "csv": ExportFormat("text/csv; charset=utf-8", quote_csv),
}
