import pytest

from planner.common.text import search_text, search_words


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
