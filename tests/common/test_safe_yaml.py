import json

import pytest
import yaml
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from planner.common.safe_yaml import load

LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 12)
)
STACKED = "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 40))


def test_only_numbers_that_print_back_the_same_become_numbers():
    text = "[12, -3, 2.5, 0012345, 12.10, 1E10, 0x1F, 1:30, 2027-13-45, .nan, '7', NO, no, ~]"
    as_written = ["0012345", "12.10", "1E10", "0x1F", "1:30", "2027-13-45", ".nan"]
    assert load(text, source="f") == [12, -3, 2.5, *as_written, "7", "NO", False, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_usual_encodings(encoding):
    assert load("name: Büro €\r\n".encode(encoding), source="f") == {"name": "Büro €"}


@pytest.mark.parametrize(
    ("text", "encoding", "line"),
    [
        ("parts: []\nname: Сервер\n", "cp1251", 2),
        ('{"parts": [],\n"name": "Сервер"}', "cp1251", 2),
        ("name: Büro €\n", "cp1252", 1),
        ("name: Rig\n", "utf-16-le", 1),
    ],
)
def test_another_encoding_is_refused_and_never_guessed(text, encoding, line):
    with pytest.raises(ValidationError, match=f"f, line {line}: this is not UTF-8 text. Save"):
        load(text.encode(encoding), source="f")


@pytest.mark.parametrize(
    "text",
    [
        "\n```yaml\r\nparts:\r\n  - name: a\xa0b\r\n```\r\n",
        "parts:\n\xa0\xa0-\xa0name:\xa0a\xa0b",
        '```json\n{"parts": [{"name": "a\xa0b"}]}\n```',
    ],
)
def test_text_pasted_from_a_page_reads_as_typed(text):
    assert load(text, source="f") == {"parts": [{"name": "a\xa0b"}]}


def test_aliases_and_merges_are_copies():
    found = load("a: &a {x: [1], y: 2}\nb: {<<: *a, y: 3}\n---\n", source="f")
    assert found == {"a": {"x": [1], "y": 2}, "b": {"x": [1], "y": 3}}
    assert found["a"]["x"] is not found["b"]["x"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("a: 1\nb: 2\na: 3", "f.yaml, line 3: the key “a” appears twice", id="twice"),
        pytest.param('{"a": 1,\n"a": 2}', "line 2: the key “a” appears twice", id="twice-json"),
        pytest.param("a: 1\nb: [1, 2\nc: }", "line 3: this is not valid YAML", id="broken"),
        pytest.param("[" * 100_000, "nested more than|nesting depth", id="deep"),
        pytest.param("[" * 21 + "]" * 21, "nested more than 20", id="deep-json"),
        pytest.param(STACKED, "nested more than 20", id="deep-by-alias"),
        pytest.param(LAUGHS, "aliases repeat more than", id="repeated"),
        pytest.param("```\na:\n\tb: 1\n```", "line 3: indent with spaces", id="tab"),
        pytest.param("&a [*a]", "refers to nothing", id="itself"),
        pytest.param("a: !!python/tuple [1]", "is not allowed", id="tag"),
        pytest.param("? [a]\n: 1", "a key must be plain text", id="key"),
        pytest.param("a: 1\n---\nb: 2", "only one document", id="two"),
        pytest.param('a: 1\nb: "\\0"', "line 2: a control character", id="escaped-nul"),
        pytest.param("a: 1\nb: \x07", "line 2: a control character", id="bell"),
        pytest.param("a" * 1_000_001, "larger than the limit", id="large"),
    ],
)
def test_refusals_name_the_place_and_cause(text, cause):
    with pytest.raises(ValidationError, match=cause):
        load(text, source="f.yaml")


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\x00"), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | TEXT,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(TEXT.filter(lambda key: key != "<<"), inner, max_size=3)
    ),
    max_leaves=10,
)


@given(VALUES)
def test_what_standard_writers_write_reads_back(value):
    assert load(json.dumps(value, indent="\t"), source="f") == value
    assert load(yaml.safe_dump([value]), source="f") == [value]


PIECES = [
    *"[]{}:,-?&*!|>'\"#%\\\n\n  \ta1\x85\ufeff",
    "<<: ",
    "&a ",
    "*a",
    "---\n",
    "\\ud800",
    "!!str ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.binary(max_size=20))
def test_any_input_gives_storable_values_or_a_message(data):
    try:
        written = json.dumps(load(data, source="f.yaml"), allow_nan=False, ensure_ascii=False)
    except ValidationError as error:
        written = error.messages[0][error.messages[0].index("f.yaml") :]
    assert b"\\u0000" not in written.encode()


@pytest.mark.parametrize(
    "text", ["- a:~1\n~~b~: x~y", "- {a:~1,~b:~x~y}", '[{"a":~1,~"b":~"x~y"}]']
)
def test_pasted_no_break_spaces_around_keys_are_spaces(text):
    assert load(text.replace("~", "\xa0"), source="f") == [{"a": 1, "b": "x\xa0y"}]
