"""The quote as a PDF. The same document always gives the same bytes."""

import json
import tempfile
from datetime import UTC, datetime, time
from pathlib import Path

import typst

from planner import workers
from planner.quotes.branding import on_paper
from planner.quotes.exports.display_text import document_text
from planner.quotes.exports.fonts import current_fonts
from planner.quotes.exports.logo import logo_png
from planner.quotes.exports.option_text import distinct_sheets
from planner.quotes.schema.document import QuoteDocument

_TEMPLATE = Path(__file__).with_name("quote.typ").read_bytes()
_PAPERS = {"a4": "a4", "letter": "us-letter"}


def quote_pdf(document: QuoteDocument) -> bytes:
    # Typst never gives back the memory of a compilation, so each gets a process of its own.
    return workers.run_isolated(_compiled, document)


def _compiled(document: QuoteDocument) -> bytes:
    fonts = current_fonts()
    text = document_text(document)
    data = text | {
        "sheets": distinct_sheets(document, text["options"]),
        "fonts": fonts.families,
        "paper": _PAPERS[document.paper],
        "language": document.language.split("-")[0],
        "logo": bool(document.logo),
        "accent": on_paper(document.accent),
    }
    files = {
        "main.typ": _TEMPLATE,
        "quote.json": json.dumps(data).encode(),
        "logo.png": logo_png(document.logo),
    }
    for system in (system for option in document.options for system in option.systems):
        if system.sheet:
            files[f"drawing-{system.id}.svg"] = system.sheet.drawing.encode()
    with tempfile.TemporaryDirectory(prefix="rigplan-quote-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return typst.compile(
            Path(folder, "main.typ"),
            font_paths=fonts.fonts,
            timestamp=datetime.combine(document.dated, time(12), UTC),
        )
