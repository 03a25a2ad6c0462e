"""Tables of corrections, as spreadsheets save them."""

import pytest
from saving import save, table, workbook

from aboutness.errors import InputError
from aboutness.ingest.readers.verdicts import read_verdicts
from aboutness.mappings.spreadsheets import guarded, unguarded, without_formulas

ROWS = [
    ["id", "title", "add_label", "reject_keyphrase"],
    ["a-1", "Crème, brûlée", "pâtisserie", "sugar; Smith, John"],
    ["b-2", "Left alone", "", ""],
    ["'007", "", "'=spies", ""],
]
READ = [
    ("a-1", "labels", "pâtisserie", True),
    ("a-1", "keyphrases", "sugar", False),
    ("a-1", "keyphrases", "Smith, John", False),
    ("007", "labels", "=spies", True),
]


def read(file):
    return [(one.id, one.field, one.value, one.is_added) for one in read_verdicts(file)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", table(ROWS)),
        ("excel.csv", table(ROWS, delimiter=";").encode("utf-8-sig")),
        ("unicode.txt", table(ROWS, delimiter="\t").encode("utf-16")),
        (
            "titled.csv",
            table(
                [
                    ["Week 3", "", "", ""],
                    [""] * 4,
                    ["ID", "Title", "Add labels", "Reject-keyphrase"],
                    *ROWS[1:],
                ]
            ),
        ),
        ("book.xlsx", workbook(notes=[["Read me"]], list=ROWS)),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_every_saved_form_gives_the_same(tmp_path, name, content):
    assert read(save(tmp_path / name, content)) == READ


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["id", "label"], ["a", "b"]], "line 1: the header needs"),
        ([["id", "add_label", "add_lable"], ["a", "b", "c"]], "'add_lable' is not one of"),
        ([["id", "_id", "add_label"], ["a", "b", "c"]], "two columns give the id"),
        ([["id", "add_label"], ["a", "b"], ["", "c"]], "line 3: the id is missing"),
        ([["id", "add_label"], ["a", "b"], ["a", "c", "d"]], "line 3: more cells"),
        ([["id", "add_label"], ["a", ""]], "holds no correction"),
        ([], "holds no correction"),
    ],
)
def test_a_fault_names_its_line(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(save(tmp_path / "bad.csv", table(rows)))


def test_only_names_that_a_spreadsheet_would_change_are_guarded():
    changed = [
        "007",
        "1.10",
        "1-2",
        "2026-01-31",
        "1e5",
        "123456789012",
        "MAR1",
        "3-Mar",
        "TRUE",
        "50%",
        "'007",
    ]
    kept = ["7", "12345678901", "news-1", "a1b2", "'tis", "march", "x/1"]
    assert [guarded(name) for name in (*changed, *kept)] == [*(f"'{name}" for name in changed), *kept]
    for name in (*changed, *kept, "-Xy_1", "=1+1", "-5", "a;@b"):
        assert unguarded(without_formulas(guarded(name))) == name
