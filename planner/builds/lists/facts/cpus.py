"""Reads a CPU's family and socket from its name."""

from planner.builds.lists.facts.values import Facts, single_number, socket
from planner.builds.lists.words.patterns import END, START, pattern

# Each has a name pattern, a family to format with its first group, and sockets by that group.
# Laptop chips (7945HX, 12700H) and Ryzen's 5000 G parts are in other families than they seem.
_TIER = r"(?:ryzen ?(?:[3579] )?|r[3579] )(?:pro )?"
_THREADRIPPER = r"(?:threadripper|tr) "
_SCALABLE = r"(?:xeon (?:cpu )?(?:(?:bronze|silver|gold|platinum) )?|(?:silver|gold|platinum) )"
_PRODUCT_LINES: tuple[tuple[str, str, dict[str, str]], ...] = (
    (
        r"([3579])9\d5 ?wx",
        "threadripper-pro-{}000",
        {"3": "sWRX8", "5": "sWRX8", "7": "sTR5", "9": "sTR5"},
    ),
    (
        _THREADRIPPER + r"([12379])9\d0w?x",
        "threadripper-{}000",
        {"1": "sTR4", "2": "sTR4", "3": "sTRX4", "7": "sTR5", "9": "sTR5"},
    ),
    (r"epyc 7[\da-z]{2}([123])p?", "epyc-700{}", dict.fromkeys("123", "SP3")),
    (r"epyc 9[\da-z]{2}([45])[pfxs]?", "epyc-900{}", dict.fromkeys("45", "SP5")),
    (r"epyc 8\d\d(4)p?n?", "epyc-800{}", {"4": "SP6"}),
    (r"epyc 4\d\d([45])p?x?", "epyc-400{}", dict.fromkeys("45", "AM5")),
    (_TIER + r"(5)(?:\d{3}g[et]?|500|700)", "ryzen-{}000g", {"5": "AM4"}),
    (
        _TIER + r"([123579])\d{3}(?:xt?|x3d|f)?",
        "ryzen-{}000",
        {"1": "AM4", "2": "AM4", "3": "AM4", "5": "AM4", "7": "AM5", "9": "AM5"},
    ),
    (_TIER + r"(8)\d{3}[gf]", "ryzen-{}000", {"8": "AM5"}),
    (
        r"i[3579][ -]?(1[234])\d{3}(?:k[fs]?|[ft])?",
        "core-{}th-gen",
        dict.fromkeys(("12", "13", "14"), "LGA1700"),
    ),
    (r"ultra [579] (2)\d\d(?:kf?|[ft])?", "core-ultra-{}00s", {"2": "LGA1851"}),
    (r"i[79][ -]?()(?:[79][89]|109)\d0xe?", "core-x", {"": "LGA2066"}),
    (r"i7[ -]?()(?:5820k|5930k|5960x|6[89][05]0[kx])", "core-x99", {"": "LGA2011-3"}),
    (r"e5[ -]?[12]6\d\d[a-z]? ?v([34])", "xeon-e5-v{}", dict.fromkeys("34", "LGA2011-3")),
    (
        r"(?:xeon w|w[3579])[ -]?([23][1-5])\d\d[xm]?",
        "xeon-w-{}00",
        {"21": "LGA2066", "22": "LGA2066", "32": "LGA3647", "33": "LGA4189"}
        | dict.fromkeys(("24", "25", "34", "35"), "LGA4677"),
    ),
    (
        # H and HL parts of the third generation take another socket, and Xeon 6 ends in P or E.
        _SCALABLE + r"[34568]([1-5])\d\d(?:[cmnqrstuvy]|cl)?",
        "xeon-scalable-{}",
        {"1": "LGA3647", "2": "LGA3647", "3": "LGA4189", "4": "LGA4677", "5": "LGA4677"},
    ),
)
_NAMES = [
    (pattern(f"{START}{name}{END}"), family, sockets) for name, family, sockets in _PRODUCT_LINES
]
_ALTERNATIVE = pattern(r" ?(?:/|or) ?\d\w{3}")
_CORES = pattern(rf"(?<![\w.])(\d{{1,3}})(?:[ -]?cores?{END}|c ?/ ?\d+t)")


def cpu_facts(text: str) -> Facts:
    # Core counts beside "2x" or "=" are often those of both CPUs.
    cores = None if "=" in text or "total" in text.lower() else single_number(_CORES, text)
    for name, family, sockets in _NAMES:
        found = name.search(text)
        if found and found[1] in sockets and not _ALTERNATIVE.match(text, found.end()):
            return {"family": family.format(found[1]), "socket": sockets[found[1]], "cores": cores}
    return {"socket": socket(text), "cores": cores}
