import csv
import io

import pytest

from aboutness.cli.csv_output import print_csv


def printed(capsys, rows, header=()):
    print_csv(rows, header)
    return list(csv.reader(io.StringIO(capsys.readouterr().out)))


def test_ordinary_values_are_unchanged(capsys):
    rows = [['a, "b"', -1.5, None], ["IL-6\ncafé", 3, "C++"]]
    expected = [["term", "score", "note"], ['a, "b"', "-1.5", ""], ["IL-6\ncafé", "3", "C++"]]
    assert printed(capsys, rows, expected[0]) == expected


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "＝1", '"=1'])
def test_no_cell_starts_a_formula(capsys, text):
    assert printed(capsys, [[text]], [text]) == [[f"'{text}"]] * 2


def test_nor_does_one_where_semicolons_separate(capsys):
    assert printed(capsys, [["a;=1+1", "\x1b[31m"]]) == [["a;'=1+1", " [31m"]]
