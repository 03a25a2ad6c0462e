"""Files of classes, as people save them."""

import pytest

from aboutness.errors import InputError
from aboutness.ingest.readers.classes import read_classes

EXPECTED = [("café", ""), ("sport", "games, matches")]


@pytest.mark.parametrize(
    "name, text, encoding",
    [
        ("a.txt", "# Ours\r\ncafé\r\n\r\n sport = games, matches\r\n", "utf-8-sig"),
        ("a.txt", "café\t\nsport\tgames, matches", "utf-16"),
        ("a.csv", 'café,\nsport,"games, matches"\n', "utf-8"),
        ("a.csv", "Id;Description;Class\n1;;café\n2;games, matches;sport\n", "cp1252"),
        ("a.txt", "- café\n- sport=games, matches\n", "utf-8"),
        ("a.txt", "```text\n- café\n- sport=games, matches\n```\n", "utf-8"),
        ("a.csv", '```\nname,description\ncafé,\nsport,"games, matches"\n```\n', "utf-8"),
        ("a.txt", "1. café\n2. sport=games, matches\n", "utf-8"),
        ("a.txt", "Name\tDescription\ncafé\t\nsport\tgames, matches\n", "utf-8"),
        ("a.csv", 'id,Class Name,Class Description\n1,café,\n2,sport,"games, matches"\n', "utf-8"),
        ("a.csv", "café\nsport=games, matches\n", "utf-8"),
        ("a.json", '{"café": null, "sport": "games, matches"}', "utf-8"),
        ("a.json", '["café", {"id": 2, "name": "sport", "description": "games, matches"}]', "utf-8"),
        ("a.jsonl", '{"name": "café"}\n{"name": "sport", "description": "games, matches"}\n', "utf-8"),
        ("a.json", '{"café": "", "sport": "games, matches"}', "utf-8"),
    ],
)
def test_each_kind_of_file_gives_the_same_classes(tmp_path, name, text, encoding):
    (file := tmp_path / name).write_bytes(text.encode(encoding))
    assert read_classes(file) == EXPECTED


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.txt", "\n", "has no classes"),
        ("a.txt", "sport\n=money", "line 2: a class has no name"),
        ("a.txt", "sport, money, health\n", "would be one class"),
        ("a.csv", "id,description\n1,games\n", "no column has the names"),
        ("a.json", "[1]", "expected a list of names"),
        ("a.json", "{", "not valid JSON"),
    ],
)
def test_a_bad_file_gets_a_message(tmp_path, name, text, message):
    (file := tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_classes(file)


def test_a_colon_begins_a_description_only_if_every_line_has_a_name_of_its_own_before_one(tmp_path):
    (file := tmp_path / "a.yaml").write_text("sport: games\nmoney: banks\n")
    assert read_classes(file) == [("sport", "games"), ("money", "banks")]
    file.write_text("Billing: refund\nBilling: invoice\n")
    assert read_classes(file) == [("Billing: refund", ""), ("Billing: invoice", "")]
