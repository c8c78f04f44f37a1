"""A page's HTML without the line breaks and indentation of its templates."""

import re


def compact(html):
    return re.sub(r"(?<=>) | (?=</|>)", "", re.sub(r"[ \n]+", " ", html))
