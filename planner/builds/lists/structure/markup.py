"""Removes Markdown, BBCode, HTML, links and prices from a line.

Pasted lists are not valid Markdown, so a Markdown parser misreads them: it takes the stars of
"2*3090 + 2*4090" for emphasis, and leaves those of "**GPU:**RTX 3090" in place.
"""

import html
import re

from planner.builds.lists.words.patterns import pattern

_LINK = re.compile(r"!?\[((?:[^\[\]]|\[[^\[\]]*\])*)\](?:\((?:[^()]|\([^()]*\))*\)|\[\w*\])")
_URL = pattern(r"<?(?:https?://|www\.)[^\s|\]<]*")
_BBCODE = pattern(
    r"\[/?(?:[biu*]|url|list|size|color|font|table|t[rdh]|quote|code|img)(?:=[^\]]*)?\]"
)
_NEXT_CELL = pattern(r"</t[dh]>\s*<t[dh][^<>]*>|\[/t[dh]\]\s*\[t[dh]\]")
_BREAK = pattern(r"<br ?/?>")
# Only attributes follow a tag's name, so <RTX 3090> is text.
_TAG = pattern(r"</?(?:[a-z]+|h[1-6])(?:\s[^<>=]*=[^<>]*|\s*/?)>")
_EMPHASIS = re.compile(
    r"\*\*+|__+|`+|(?<![\w)] )(?<![\w)])\*(?=\w)|(?<=\w)\*(?![\w ]*\d)|(?<!\w)_|_(?!\w)"
)
_ESCAPE = re.compile(r"\\(?=\W)")
_EMOJI = re.compile(
    r"[\u2190-\u21ff\u2500-\u2714\u2717-\u2bff\ufe0f\u200b-\u200f\ufeff\U0001f000-\U0001faff]|:[a-z_]{3,30}:"
)
_BULLET = re.compile(
    r"(?:>\s*)*(?:[-*+•·◦▪‣–—]\s+|[-•·](?=[^\W\d]|\d+ ?x)|\d{1,2}[.)]\s+|\[\*\])(?:\[[ xX]\] )?"
)
_AMOUNT = r"\d(?:[\d.,]{0,12}\d)?"
_CURRENCY = (
    r"(?:usd|eur|euros?|gbp|cad|aud|chf|rmb|cny|yuan|yen|dollars|bucks|inr|pln|sek|zł|руб\.?|kr"
    r"|元|円|[$€£¥₹₽])"
)
_PRICE = pattern(
    rf"(?:purchased for |[~≈@=] ?)?(?:(?:us|ca|au|[acr])?[$€£¥₹] ?{_AMOUNT}k?"
    rf"(?: ?- ?[$€£]?{_AMOUNT}(?! ?[a-z]))?"
    rf"|(?<![\w.,-]){_AMOUNT} ?{_CURRENCY}(?![a-z\d])|(?:usd|eur|chf) {_AMOUNT})"
    r"(?: ?(?:usd|each|ea\b\.?|/ ?(?:ea|each|unit|card)\b))?(?: @ [^()|]{1,40})?"
)
_LEFT_EMPTY = re.compile(r"\([\W_]*\)|\[[\W_]*\]")
_HEADING = re.compile(r"\s*(?:#{1,6}(?!\d)|<h\d|={2,} |\*\*[^*\d]+\*\*$)")
_SEPARATOR_LINE = re.compile(r"[\s|:+=_*~#`─━═┼│┌┐└┘├┤┬┴-]*|\s*```\w*")
_BEFORE_A_SYSTEM_FACT = re.compile(r"\D{1,60}?  (?=(?:OS|Host|Kernel|CPU|GPU|Memory): )")
_STRUCK = pattern(r"~~[^~]+~~|<(?:s|del|strike)>[^<]*</\w+>|\[s\][^\[]*\[/s\]")


def is_separator_line(line: str) -> bool:
    return bool(_SEPARATOR_LINE.fullmatch(line))


def is_heading(line: str) -> bool:
    return bool(_HEADING.match(line))


def bullet_of(line: str) -> str:
    found = _BULLET.match(line.lstrip())
    return found[0] if found else ""


def has_price(text: str) -> bool:
    return bool(_PRICE.search(text))


def without_struck(line: str) -> str:
    return _STRUCK.sub("", line)


def without_logo(line: str) -> str:
    """Removes the logo that neofetch draws to the left of its facts, in repeated characters."""
    found = _BEFORE_A_SYSTEM_FACT.match(line)
    return line[found.end() :] if found and re.search(r"(\S)\1\1", found[0]) else line


def without_markup(line: str) -> str:
    """The words that a reader would see. The cells of an HTML or BBCode row get bars between."""
    line = _LINK.sub(r"\1", _NEXT_CELL.sub(" | ", line).replace("│", "|"))
    line = _URL.sub("", _TAG.sub(" ", _BREAK.sub(", ", _BBCODE.sub("", line))))
    line = _EMPHASIS.sub("", _ESCAPE.sub("", html.unescape(line).replace("\\|", "/")))
    line = _EMOJI.sub(" ", line.replace("~~", ""))
    return printable(line)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() or char == "\t" else " " for char in text)


def without_prices(text: str) -> str:
    text = _LEFT_EMPTY.sub("", _PRICE.sub(" ", text))
    return " ".join(text.split()).strip(" -–—:,;=@")
