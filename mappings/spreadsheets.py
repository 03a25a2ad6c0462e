"""Keeping text as it is on its way through a spreadsheet and back."""

import re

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
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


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
    """The items of `['a', 'b']`, as pandas writes a list. None if the cell is no such list."""
    if not (cell.endswith("]") and cell.startswith("[") and cell[1:].lstrip().startswith(("'", '"', "]"))):
        return None
    return [item for pair in _QUOTED.findall(cell) for item in pair if item]
