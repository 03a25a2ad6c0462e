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
        ("a.json", "[1]", "expected a list of names"),
        ("a.json", "{", "not valid JSON"),
    ],
)
def test_a_bad_file_gets_a_message(tmp_path, name, text, message):
    (file := tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_classes(file)
