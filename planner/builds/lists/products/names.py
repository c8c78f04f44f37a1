"""A name reduced to the words that tell one product from another."""

from dataclasses import dataclass
from functools import lru_cache

from catalog.search.words import words_of
from planner.builds.lists.words.patterns import END, START, any_of, pattern

_SIZE = r"\d+(?:[.,]\d+)? ?(?:[gt]b|(?<!\d{4})g)"
_LINK = (
    r"pci-?e(?:xpress)?(?: ?(?:gen ?)?[3-6](?:\.0)?)?(?: ?x(?:1|2|4|8|16))?|gen ?[3-6](?: ?x\d)?"
)
_SOCKET = r"(?:socket )?(?:am[345]\+?|s?tr[45]|s?trx4|swrx8|sp[356]|lga[ -]?\d{3,4}(?:-\d)?)"
_BOARD_SIZE = (
    r"(?:(?:micro|extended)[ -]?|(?<!-)(?:xl|e|m)-?)?atx|(?:mini[ -]?|m)?itx|(?:ssi[ -])?[ec]eb"
)
# Specifications that shops and people add to a name. The facts among them are compared apart.
_SPECIFICATIONS = {
    "gpu": any_of(
        _SIZE,
        _LINK,
        r"o\d\dg|gddr\dx?|hbm\de?|\d+[- ]bit|\d{3} ?w|rtx a-series|hdmi ?[\d.]*|dlss ?\d?",
    ),
    "cpu": any_of(
        _SOCKET,
        _LINK,
        r"(?:[\d.]+ ?[-/] ?)?[\d.,]+ ?ghz|\d\.\d+g|\d+[ -]?(?:cores?|threads?|mb|w|lanes)",
        r"\d{1,3}c(?: ?/? ?\d+t)?|zen ?\d|\d+(?:th|rd|nd) gen|l3|ddr\d",
    ),
    "motherboard": any_of(_SOCKET, _LINK, _BOARD_SIZE, r"ddr[345]"),
    "server": any_of(r"\d+u|a\+|\d+[- ]?(?:bays?|gpus?)|[sl]ff|gen(?=\d)"),
    "memory": any_of(
        r"\d+ ?x ?\d+(?: ?gb?)?|\d+ ?gb? ?x ?\d+",
        _SIZE,
        r"ddr[345](?:[- ]\d{4})?|\d{4} ?(?:mhz|mt/?s)?|cl? ?\d\d|pc[345]-\d+\w?|\d{3}-pin|[\d.]+v",
        r"(?:non-)?ecc|(?:l?r|u|so)?-?dimms?|\drx\d|xmp(?: [23]\.0)?",
    ),
    "storage": any_of(
        _SIZE,
        _LINK,
        r"\d+t|m\.?2(?:[- ]22\d+)?|2280|[23]\.5(?:\"|''|[- ]?in(?:ch)?)?|u\.[23]|e3\.s",
        r"sata(?: ?(?:iii|3|6(?:\.0)? ?gb/?p?s))?|\d+ ?rpm",
        r"\d+ ?mb(?:/s| cache)?|x4|nvme(?: [12]\.\d)?",
    ),
    "psu": any_of(
        r"[\d,]{3,5} ?w(?:atts?)?|80 ?(?:\+|plus)|atx ?(?:12v)? ?v?[23](?:\.\d+)?|sfx(?:-l)?",
        r"pci-?e ?(?:gen ?)?5(?:\.\d)?|(?:fully?|semi|non)[- ]modular|side interface",
    ),
    "cooler": any_of(r"\d+ ?mm|[\d.]+ ?cfm|\d+ ?rpm|\d+ ?w|all-in-one|cpu (?:air |liquid )?cooler"),
    "case": any_of(
        _BOARD_SIZE,
        r"(?:mid|midi|full|mini|super)[- ]tower|\d+[- ]gpus?|open(?:[- ]air)?(?: mining)? frame",
        r"\d+u|usb \d.*",
        r"(?:tinted |dark |light )?(?:tempered glass|acrylic)|(?:mesh )?side panel",
    ),
    "accessory": any_of(
        r"\d+ ?[mc]m|[\d.]+ ?cfm|\d+ ?rpm|(?:\d ?x )?[\d.]+ ?(?:gb/s|gbe|gbps)|(?:\d x )?gigabit",
        r"pcie x\d+|x16|[34]-pin",
    ),
    "other": any_of(r"[\d,]+ ?va|\d+ ?[va]|\d+ ?x \d+ ?gbe"),
}
_ANY_KIND = "new used refurbished refurb open box retail oem the edition series generation version"
# Words that say nothing about which product it is.
_FILLER = {
    "gpu": "sli nvlink each total gpu gpus vga graphics graphic video card cards vram "
    "nvidia amd intel geforce radeon lhr",
    "cpu": "cpu cpus",
    "motherboard": "motherboard board amd intel server desktop single socket mbd",
    "server": "server servers barebone rack rackmount tower gpu workstation sys as superserver emc "
    "chassis system hyper",
    "memory": "memory ram kit desktop dram registered reg unbuffered module modules stick sticks "
    "bus amd intel expo dual quad channel low profile",
    "storage": "ssd ssds hdd hdds solid state drive drives disk hard internal nas enterprise boot "
    "os data storage nand",
    "psu": "psu psus supply supplies certified modular atx bronze silver gold platinum titanium "
    "cybenetics low noise",
    "cooler": "cooler air water aio heatsink cpu",
    "case": "case chassis tower desktop computer pc rackmount",
    "accessory": "fan fans case ethernet network adapter card nic converged cable cables",
    "other": "ups pdu switch card",
}
# Words of a product's name that people leave out.
_IMPLIED_WORDS = {
    "gpu": "rtx gtx rx arc rog xlr",
    "cpu": "amd intel ryzen threadripper epyc xeon core ultra bronze silver gold platinum",
    "motherboard": "rog meg mpg mag ga",
    "server": "poweredge proliant",
    "psu": "rog meg mpg mag supernova",
    "cooler": "icue rog meg mpg mag hydro nh",
    "case": "icue link",
    "accessory": "nf",
}
_REWRITES = {
    "cpu": (
        (pattern(rf"{START}(?:ryzen ?[3579]|r[3579])(?= )"), "ryzen"),
        (pattern(rf"{START}i[3579](?:[ -]|(?=\d{{4}}))"), "core "),
        (pattern(r"ultra [3579] "), "ultra "),
        (pattern(r"pro (?=\d{4} ?wx)"), ""),
    ),
    "storage": ((pattern(r"(?:with|w/) ?heatsink"), "heatsink"),),
    "psu": ((pattern(r"power suppl\w+"), ""),),
    "cooler": ((pattern(r"(tr[45])[- /]sp[36]"), r"\1"), (pattern(r"liquid (?=cpu|cooler)"), "")),
    "motherboard": (
        (pattern(r"wi-fi"), "wifi"),
        # OpenDB puts the chipset before a name that has it too: "Z270 GA-Z270X-Gaming K7".
        (pattern(rf"{START}([a-z]{{1,3}}\d{{2,3}}e?) (?=.*{START}\1)"), ""),
    ),
    "accessory": ((pattern(r"industrial ?ppc"), "ippc"),),
}
_CPU_WORDS = frozenset({*_IMPLIED_WORDS["cpu"].split(), "plus"})
_PLUS = pattern(r"(?<=[a-z\d])\+")
_YEAR = pattern(r"\((20[123]\d)\)")
_QUANTITY = pattern(rf"(?<![\d.])(\d{{3,4}}) ?(?:mm|w|watts?){END}")
_ATX = pattern(r"atx ?v?([23](?:\.\d)?)")
_REVISION = pattern(rf"{START}rev\.? ?([a-z]?\d+)(?:\.\w+)?")
_LATENCY = pattern(rf"{START}cl? ?(\d\d){END}")
_COLOURS = frozenset(words_of("black white silver gray grey red blue green pink brown beige"))


@dataclass(frozen=True)
class NormalisedName:
    """Two names match only if their `words` do.

    A quantity can replace a word, as "850 W" does the 850 of RM850x. `traits` are a year, a
    colour and the like, which are compared only when both names have one.
    """

    words: tuple[str, ...]
    as_typed: str  # the same words as they were typed, for the search
    quantities: frozenset[str]
    traits: dict[str, frozenset[str]]


@lru_cache(maxsize=8192)
def normalised_name(kind: str, text: str) -> NormalisedName:
    traits = {
        "year": _YEAR.findall(text),
        "atx": _atx_versions(text) if kind == "psu" else [],
        "latency": _LATENCY.findall(text) if kind == "memory" else [],
    }
    if kind in ("motherboard", "server"):
        traits["revision"] = [found.lower() for found in _REVISION.findall(text)]
        text = _REVISION.sub(" ", text)
    quantities = frozenset(_QUANTITY.findall(text))
    for old, new in _REWRITES.get(kind, ()):
        text = old.sub(new, text)
    text = _YEAR.sub(" ", text)
    if kind in _SPECIFICATIONS:
        text = _SPECIFICATIONS[kind].sub(" ", text)
    text = _PLUS.sub(" plus ", text)
    words = [word for word in words_of(text) if word not in filler_words(kind)]
    if kind == "cpu":
        # A CPU is its number. Whatever else is said of it is description.
        words = [
            w for w in words if (w.isascii() and len(w) < 4) or not w.isalpha() or w in _CPU_WORDS
        ]
    if kind != "storage":
        traits["colour"] = [word for word in words if word in _COLOURS]
        words = [word for word in words if word not in _COLOURS]
    stated = {trait: frozenset(values) for trait, values in traits.items() if values}
    typed = (word for word in text.split() if not set(words).isdisjoint(words_of(word)))
    return NormalisedName(_without_repeats(words), " ".join(typed), quantities, stated)


def _atx_versions(text: str) -> list[str]:
    """ "ATX 3" stands for both of its versions."""
    found = _ATX.findall(text)
    return ["3.0", "3.1"] if found == ["3"] else found


@lru_cache
def filler_words(kind: str) -> frozenset[str]:
    return frozenset(f"{_ANY_KIND} {_FILLER.get(kind, '')}".split())


def implied_words(kind: str) -> frozenset[str]:
    return frozenset(_IMPLIED_WORDS.get(kind, "").split())


def _without_repeats(words: list[str]) -> tuple[str, ...]:
    """A single letter may count twice: B650E-E is not B650-E."""
    kept: list[str] = []
    for word in words:
        if word not in kept or (len(word) == 1 and word.isalpha()):
            kept.append(word)
    return tuple(kept)
