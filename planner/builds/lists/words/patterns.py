"""Helpers for regular expressions, and the normalising of text before they are applied."""

import re
import unicodedata

# Not \b, because Chinese and Japanese put no space between a word and a model number.
START, END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
_PUNCTUATION = str.maketrans({"×": "x", "✕": "x", "✖": "x", "–": "-", "—": "-", "‑": "-", "’": "'"})
_TRADE_MARKS = re.compile(r"[®™©]|\((?:r|tm)\)", re.IGNORECASE)
_LOCAL_WORDS = {
    "华硕": "ASUS",
    "華碩": "ASUS",
    "微星": "MSI",
    "技嘉": "Gigabyte",
    "华擎": "ASRock",
    "超微": "Supermicro",
    "海盗船": "Corsair",
    "海韵": "Seasonic",
    "振华": "Super Flower",
    "三星": "Samsung",
    "金士顿": "Kingston",
    "芝奇": "G.Skill",
    "英睿达": "Crucial",
    "西数": "WD",
    "希捷": "Seagate",
    "猫头鹰": "Noctua",
    "利民": "Thermalright",
    "追风者": "Phanteks",
    "联力": "Lian Li",
    "乔思伯": "Jonsbo",
    "七彩虹": "Colorful",
    "索泰": "Zotac",
    "英伟达": "NVIDIA",
    "英特尔": "Intel",
    "戴尔": "Dell",
    "海力士": "SK hynix",
    "镁光": "Micron",
    "铠侠": "Kioxia",
    "长城": "Great Wall",
    "酷凛": "ID-Cooling",
    "美商": "",
    "酷睿": "Core",
    "线程撕裂者": "Threadripper",
    "锐龙": "Ryzen",
    "至强": "Xeon",
    "霄龙": "EPYC",
    "金牌": "Gold",
    "白金": "Platinum",
    "铂金": "Platinum",
    "银牌": "Silver",
    "钛金": "Titanium",
    "全塔": "full tower",
    "中塔": "mid tower",
    "涡轮版": "blower",
    "涡轮": "blower",
}
# "2x3090" and "3090x2"
_COUNT_BEFORE = re.compile(r"(?<![\w.-])(\d\d?[x*])(?=\d{4}|[a-z]{1,3} ?\d\d)", re.IGNORECASE)
_COUNT_AFTER = re.compile(r"(?:(?<=\d{4})|(?<=\dti))(?=[x*]\d(?!\w))", re.IGNORECASE)
_HAN = r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]"
_SCRIPT_CHANGE = re.compile(rf"(?<={_HAN})(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?={_HAN})")
_LOCAL_WORD = re.compile("|".join(_LOCAL_WORDS))
# Left as it is, the "3090 w/" of "3090 w/ water block" reads as watts.
_WITH = re.compile(r"(?<= )w/(?!o\b)")
_LOCAL_UNITS = {
    "gi": "GB",
    "go": "GB",
    "гб": "GB",
    "gib": "GB",
    "to": "TB",
    "тб": "TB",
    "tib": "TB",
    "вт": "W",
    "瓦": "W",
    "核": " cores",
    "线程": " threads",
}
# "4 To" is French, while "1 to 2" is English.
_LOCAL_UNIT = re.compile(
    r"(?<=\d) ?((?-i:Go|To|GO|Gi)|гб|тб|вт|gib|tib|瓦|核|线程)(?!\w)", re.IGNORECASE
)


def any_of(*alternatives: str) -> re.Pattern[str]:
    """Whole words, in any case."""
    return re.compile(f"{START}(?:{'|'.join(alternatives)}){END}", re.IGNORECASE)


def pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


def normalised(text: str) -> str:
    """One spelling for signs, units, and the makers and product lines with a local name."""
    text = unicodedata.normalize("NFKC", _TRADE_MARKS.sub(" ", text)).translate(_PUNCTUATION)
    text = _LOCAL_WORD.sub(lambda found: f" {_LOCAL_WORDS[found[0]]} ", text)
    text = _SCRIPT_CHANGE.sub(" ", _WITH.sub("with ", text))
    text = _LOCAL_UNIT.sub(lambda found: _LOCAL_UNITS[found[1].lower()], text)
    text = _COUNT_AFTER.sub(" ", _COUNT_BEFORE.sub(r"\1 ", text))
    return " ".join(text.split())


# "4 TB", "2x16GB" and "24G", but not the 5600G or a speed in GB/s.
SIZE = pattern(
    rf"(?<![\d.,])(?<![a-wyz])(\d{{1,5}}(?:[.,]\d{{1,3}})?)[ -]?"
    rf"(gb|tb|gigs?|(?<!\d{{4}})g|(?<=\d)t){END}(?!/s|ps)"
)


def without_brackets(text: str) -> str:
    """Removes bracketed remarks. A year stays, since it tells one revision from another."""
    return re.sub(r"\((?!20[123]\d\))[^()]*\)|\[[^\[\]]*\]", " ", text)
