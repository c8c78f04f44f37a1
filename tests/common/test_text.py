import pytest

from planner.common.text import nearest, search_text, search_words


@pytest.mark.parametrize(
    ("query", "stored", "found"),
    [
        ("muller", "Müller GmbH", True),
        ("MÜLLER", "Muller GmbH", True),
        ("gmbh\0mu\u0308ller", "Müller GmbH", True),
        ("lodz", "Łódź", True),
        ("strasse", "Straße", True),
        ("o'brien", "O’Brien", True),
        ("сервер", "Сервер", True),
        ("muller ag", "Müller GmbH", False),
        ("miller", "Müller GmbH", False),
    ],
)
def test_a_search_ignores_case_and_accents(query, stored, found):
    assert all(word in search_text(stored) for word in search_words(query)) is found


@pytest.mark.parametrize(
    ("word", "hint"),
    [("tpd", " Nearest: tdp."), ("Lenght", " Nearest: length_mm."), ("Colour", ""), ("Qty", "")],
)
def test_only_a_word_that_is_close_is_offered(word, hint):
    assert nearest(word, ["tdp", "length_mm", "max_cooler_height_mm", "capacity_gb"]) == hint
