"""A cell is a list only if all of it is one, so that nothing in it is lost."""

import json

import numpy as np
import pytest

from aboutness.mappings.spreadsheets import written_list

ITEMS = ["a, b", "it's", 'it\'s "so"', "C:\\new", "café\u00a0noir", "🌍", "two\nlines", "]", "TCP/IP"]


@pytest.mark.parametrize("write", [str, json.dumps, lambda items: json.dumps(items, indent=2), np.array])
@pytest.mark.parametrize("items", [ITEMS, ["a"], []])
def test_a_written_list_gives_its_items(write, items):
    assert written_list(str(write(items))) == items


def test_an_escaped_slash_a_last_comma_and_an_empty_item():
    assert written_list(r"""[ "TCP\/IP", '', ]""") == ["TCP/IP"]


@pytest.mark.parametrize(
    "cell",
    [
        '["a" b]',
        "['a', None]",
        "['a', 'b]",
        "['it's']",
        "['a''b']",
        "['a',, 'b']",
        "['a', ['b']]",
        "['a'] or ['b']",
        "[] and []",
        "['a' ... 'z']",
        r"['C:\docs']",
        r"['\xZZ']",
    ],
)
def test_anything_else_is_no_list(cell):
    assert written_list(cell) is None
