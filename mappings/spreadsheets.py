"""Keeping text as it is on its way through a spreadsheet and back."""

import ast
import json
import re
from contextlib import suppress

# A spreadsheet set to another separator, or one that ignores quotes, starts a new cell inside ours.
_CELL_START, _FORMULA = r"(^|[;\t\r\n])", r"""(?=[\s"]*[=+\-@＝＋－＠])"""
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_VALUE = re.compile(
    rf"true|false|(?=\D*\d)(?:{_MONTH})?[\d\s.,:/%$€£()+-]+(?:(?:{_MONTH}|e|t|am|pm)[\d\s.:/+-]*)?",
    re.IGNORECASE,
)
# Longer numbers are shown, and saved, with an exponent.
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")
_GUARD = "'"
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_LIST = re.compile(rf"\[\s*+(?:(?:{_QUOTED})(?:\s*+,\s*+|\s++|(?=\])))*+\]")
# What follows a backslash where Python writes a string.
_ESCAPED = frozenset("\\'\"nrtxuU")


def without_formulas(text: str) -> str:
    """Text that would start a formula gets an apostrophe before it."""
    return re.sub(_CELL_START + _FORMULA, rf"\1{_GUARD}", text)


def guarded(name: str) -> str:
    """With an apostrophe if a spreadsheet would save it changed, as it does `007`, `1-2` and `1e5`."""
    return _GUARD + name if _is_changed(name) else name


def unguarded(cell: str) -> str:
    """The text that `guarded` and `without_formulas` were given."""
    if cell.startswith(_GUARD) and _is_changed(cell[1:]):
        cell = cell[1:]
    return re.sub(_CELL_START + _GUARD + _FORMULA, r"\1", cell)


def _is_changed(name: str) -> bool:
    name = name.lstrip(_GUARD)
    return bool(_VALUE.fullmatch(name)) and not _WHOLE_NUMBER.fullmatch(name)


def written_list(cell: str) -> list[str] | None:
    """The items of `['a', 'b']`, as pandas, NumPy or JSON writes it. None unless that is all of the cell."""
    if not _LIST.fullmatch(cell):
        return None
    try:
        return [item for quoted in re.findall(_QUOTED, cell) if (item := _unquoted(quoted))]
    except (SyntaxError, ValueError):
        return None


def _unquoted(quoted: str) -> str:
    if "\\" not in quoted:
        return quoted[1:-1]
    # JSON first, since Python reads neither its `\/` nor its pairs of surrogates.
    with suppress(ValueError):
        return json.loads(quoted)
    if not set(re.findall(r"\\(.)", quoted)) <= _ESCAPED:
        raise ValueError(quoted)
    return ast.literal_eval(quoted)
