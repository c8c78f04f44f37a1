from io import BytesIO

import pytest
from django.core.exceptions import ValidationError

from planner.common.encodings import SAMPLE_BYTES, EncodingField, encoding_of

HEADER = "mpn;description;price\r\n"


@pytest.mark.parametrize("rows", [1, 200])
@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("cp1252", "A1;Card;£10.00"),
        ("cp1252", "A1;Card;10,00 €"),
        ("cp1252", "A1;Intel® Xeon®, Ryzen™ – 3.5” tray;£10"),
        ("cp1252", "A1;Carte mère;1\xa0899,90"),
        ("cp1252", "A1;Caja pequeña, placa-mãe;10"),
        ("cp1252", "A1;Gehäuse, weiß;10"),
        ("cp1250", "A1;Płyta;10,00"),
        ("cp1250", "A1;Card;10,00 zł"),
        ("cp1250", "A1;Paměť a počítačová skříň;10 Kč"),
        ("cp1251", "A1;Сервер;10"),
        ("cp932", "A1;グラフィックボード;10"),
        ("utf-8", "A1;Płyta ★★★ ±§ 🔥;€10"),
        ("utf-8", "A1;Card;10"),
        ("utf-16", "A1;Сервер;10"),
        ("utf-16-le", "A1;Card;10"),
    ],
)
def test_the_encoding_is_told_from_the_bytes(encoding, row, rows):
    content = (HEADER + f"{row}\r\n" * rows).encode(encoding)
    assert encoding_of(BytesIO(content), "f") == encoding


@pytest.mark.parametrize("line_end", ["\n", "\r"])
@pytest.mark.parametrize("shift", ["", "x"])
def test_a_sample_never_cuts_a_character_in_two(line_end, shift):
    content = (shift + ("я" * 500 + line_end) * (SAMPLE_BYTES // 300)).encode()
    assert encoding_of(BytesIO(content), "f") == "utf-8"


def test_a_person_may_name_any_encoding_of_text():
    assert EncodingField().clean("Windows-1250") == "cp1250"
    assert EncodingField().clean("koi8-r") == "koi8-r"
    with pytest.raises(ValidationError, match="not an encoding"):
        EncodingField().clean("base64")
