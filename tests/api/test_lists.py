import json

import pytest

from planner.api.routes.planning import LIST_EXAMPLE


def test_read_list_gives_the_answer_of_the_command_line(api, rigplan, tmp_path):
    (tmp_path / "lab.txt").write_text(LIST_EXAMPLE["text"])
    response = api()("POST", "/read-list", {**LIST_EXAMPLE, "name": "lab"})
    answer = response.json()
    assert answer == json.loads(rigplan("read-list", tmp_path / "lab.txt", "--json")[1])
    assert [line["kind"] for line in answer["lines"]] == ["gpu", "cpu", "memory", "psu"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([], "expected a mapping"),
        ({}, "text"),
        ({"text": 4}, "text"),
        ({"txt": "RTX 3090"}, "text"),
        ({"text": "RTX 3090", "name": []}, "name"),
        ({"text": "Hello"}, "No parts list"),
    ],
)
def test_bad_input_names_its_cause(api, body, cause):
    response = api()("POST", "/read-list", body)
    assert response.status_code == 400
    assert cause in " ".join(response.json()["errors"])
