"""Finds a count such as "2x", without mistaking "PCIe x16", "RTX" or "Ventus 3X" for one."""

import re

from planner.builds.lists.words.patterns import END, START, any_of, pattern
from planner.builds.lists.words.vocabulary import CPU_MODEL, GPU_MODEL

_WORDS = {
    **dict.fromkeys(("one", "single"), 1),
    **dict.fromkeys(("two", "dual", "twin", "pair of", "zwei", "deux", "双", "两"), 2),
    **dict.fromkeys(("three", "triple", "drei", "trois"), 3),
    **dict.fromkeys(("four", "quad", "vier", "quatre", "四"), 4),
    **dict(zip(("five", "six", "seven", "eight", "nine", "ten"), range(5, 11), strict=True)),
    "八": 8,
}
_NUMBER = r"(\d{1,3})"
# The 620PC is a case.
_PIECES = (
    r"(?:pcs\.?|(?<!\d{3})pc\.?|pieces|units?|ea|stk\.?|stück|шт\.?|张|張|块|条|根|个|颗|枚|台|개)"
)
_MEASURES = (
    r"(?:[gtm]b?|w|watts?|mm|cm|m|ft|inch|u|cores?|slots?|pins?|ports?|gbe|bays?|way|lanes?|links?"
    r"|channel|years?|yr|months?)"
)
_LEADING = (
    pattern(rf"^\(?{_NUMBER} ?[x*]\)?(?: ?[-:] | |(?=[a-z]{{2}}|[a-z]\d|\d{{2}}))"),
    pattern(r"^\(?x ?(\d|1[0-2])\)? (?!(?:to|pci|riser|slot|lane))"),
    pattern(rf"^[(\[]{_NUMBER}[)\]] "),
    pattern(rf"^{_NUMBER} ?{_PIECES}{END}(?: of)?"),
    pattern(rf"^(1[0-6]|\d) (?!{_MEASURES}{END}|to |in |x |of )(?=[a-z]|\d{{4}}|\d+ ?[gt]b)"),
)
_LEADING_WORD = pattern(rf"^(?:an? )?({'|'.join(_WORDS)})(?:(?<![a-z])|[ -])")
# "Dual" also names ASUS's cards and describes ports, fans and sockets.
_NO_COUNT_AFTER_WORD = pattern(
    r"(?:[- ]?(?:port|fan|slot|channel|rank|socket|tower|band|chamber|core|bios|gpu|psu adap"
    r"|oc|evo|10 ?g|25 ?g|100 ?g|sfp|qsfp|m\.2|nvme adap|edge|frozr|x2))"
)
_TIMES_PIECES = pattern(rf"[x*] ?{_NUMBER} ?{_PIECES}{END}")
_STATED = (
    pattern(r"(?<=hgx [ahb]\d00 )(\d)-gpu|(?<=/[ahb]\d00 )(\d)-gpu"),
    pattern(
        rf"[(\[]?{START}(?:qty|quantity|count|anzahl|menge|数量)\.? ?[:=]? ?{_NUMBER}{END}[)\]]?"
    ),
    pattern(rf"[(\[] ?(?:x ?{_NUMBER}|{_NUMBER} ?x)(?: ?total)? ?[)\]]"),
    pattern(rf"[(\[]?(?<![\w.-]){_NUMBER} ?{_PIECES}{END}[)\]]?"),
    pattern(r"[(\[](\d{1,2})[)\]]$"),
)
_TRAILING = pattern(
    r"(?:(?<![a-z\d])|(?<=gb|tb|ti)|(?<=\d[gwt])|(?<=\d{3}))[x*] ?(\d{1,2})(?=$|[ ,;)(=])"
    rf"(?! ?{_MEASURES}{END})"
)
# After these, "x4" is a link's width or part of a product's name.
_NO_COUNT_AFTER = pattern(
    r"(?:pci-?e|pci express|gen ?\d|[345]\.0|slot|nvme|lanes?|link|\bat|@|\bx\d\d? ?[/,+]?"
    r"|\bto|\bm\.2|electrical|mcio|slimsas|twin|flare|core|aqua|dual|ichill|predator|exos)[ -]?$"
)
_A_MODEL_BEFORE = pattern(r"(?:\d\w*|ti|xtx?|super|fe) ?$")
_INNER = pattern(r"(?<![\w.-])(\d{1,2}) ?x(?: |(?=[a-z]{3}|[a-z]\d|\d{3}))")
_ONLY_A_PREFIX = any_of(r"nvidia|amd|intel|used|new|with|gpus?|cpus?|ram|memory|total|now|running")
_NO_COUNT_FOLLOWS = pattern(
    r"(?:ventus|shadow|inspire|windforce|for|fits|up to) $|\w{4} \($|\d ?(?:w|[gt]b)\b"
)
_MODEL_NEXT = pattern(rf"(?:(?:nvidia|amd|intel) )?(?:{GPU_MODEL.pattern}|{CPU_MODEL.pattern})")
_LAST_TIMES = pattern(r"(?<![\w.-])(?<!ventus )(?<!shadow )(?<!inspire )(\d{1,2}) ?x$")
_COUNT_AT_END = pattern(
    r"(?:(?<![\w.-])(\d{1,2})(?: ?[x*] ?|[- ]way | )"
    rf"|{START}(?<!asus )({'|'.join(_WORDS)})[- ]?)"
    r"(?:(?:used|new|nvidia|amd|intel|geforce|radeon|tesla|quadro|\d+ ?gb) ){0,3}$"
)
_ORDINAL = pattern(r"#\d{1,2}(?!\d)")
_CELL = pattern(rf"(?:x ?)?{_NUMBER}(?:[.,]0+)? ?(?:x|{_PIECES}|kits?|sets?)?(?: ?\(.*)?")


def split_count(text: str) -> tuple[int | None, str]:
    """The count that the words state, if any, and the words without it."""
    text = _ORDINAL.sub("", text).strip()
    found = _leading(text) or _stated(text) or _trailing(text) or _inner(text)
    if found:
        count = int(next(group for group in found.groups() if group))
        return count, " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
    word = _LEADING_WORD.match(text)
    if word and not _NO_COUNT_AFTER_WORD.match(text, word.end()):
        return _WORDS.get(word[1].lower()), text[word.end() :]
    return None, text


def count_before(text: str) -> int | None:
    """The count that ends `text`, for a part named in the middle of a title or a sentence."""
    found = _COUNT_AT_END.search(text[-60:])
    if not found:
        return None
    return int(found[1]) if found[1] else _WORDS.get(found[2].lower())


def count_in_cell(cell: str) -> int | None:
    found = _CELL.fullmatch(cell.strip())
    return int(found[1]) if found else None


def is_numbered(text: str) -> bool:
    return bool(_ORDINAL.search(text))


def _leading(text: str) -> re.Match[str] | None:
    return next(filter(None, (form.match(text) for form in _LEADING)), None)


def _stated(text: str) -> re.Match[str] | None:
    """A word for pieces makes even "x16" a count, as in "x16 条"."""
    if measured := _TIMES_PIECES.search(text):
        return measured
    found = next(filter(None, (form.search(text) for form in _STATED)), None)
    is_width = found and re.search(r"(?i)x ?16", found[0])
    return None if is_width else found


def _trailing(text: str) -> re.Match[str] | None:
    for found in _TRAILING.finditer(text):
        before = text[: found.start()]
        in_brackets = before.count("(") > before.count(")")
        is_width = found[1] == "16" or _NO_COUNT_AFTER.search(before[-20:])
        if before and not (in_brackets or is_width or _is_in_a_name(text, found)):
            return found
    return _LAST_TIMES.search(text)


def _is_in_a_name(text: str, found: re.Match[str]) -> bool:
    """As in "Flare X5 64 GB", "Core i7-6950X 3 GHz" and "MCIO x8 cable"."""
    before, after = text[: found.start()], text[found.end() :].strip()
    ends_a_number = before[-1:].isdigit() and found[0][1] == " "
    if found[0][0] == "X" and (ends_a_number or "inno3d" in text.lower()):
        return True
    return after[:1].isalnum() and (found[0][0] == "X" or not _A_MODEL_BEFORE.search(before[-20:]))


def _inner(text: str) -> re.Match[str] | None:
    """As in "NVIDIA 4x RTX 3090". Further in, "7x PCIe" describes the part."""
    found = _INNER.search(text)
    if not found:
        return None
    before = text[: found.start()]
    if not _ONLY_A_PREFIX.sub("", before).strip(" :-("):
        return found
    is_of_the_model = _MODEL_NEXT.match(text, found.end()) and not _MODEL_NEXT.search(before)
    return found if is_of_the_model and not _NO_COUNT_FOLLOWS.search(before) else None
