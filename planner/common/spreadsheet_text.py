"""Keeps text from running as a formula when a spreadsheet opens a CSV file."""

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def _needs_guard(text: str) -> bool:
    # Apostrophes are looked through, so that `plain_cell` can tell ours from the text's own.
    bare = text.lstrip("'")
    return bare.startswith(("\t", "\r", "\n")) or bare.lstrip().startswith(_FORMULA_SIGNS)


def safe_cell(text: str) -> str:
    """For text only: write numbers as they are, or a negative one stops being a number."""
    return "'" + text if _needs_guard(text) else text


def plain_cell(text: str) -> str:
    """Undo `safe_cell`."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text
