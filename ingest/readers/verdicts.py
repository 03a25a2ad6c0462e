"""Corrections of documents from a table, such as a `review` list that a person has filled in."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

from ...errors import InputError
from ...mappings.corrections import KINDS, Verdict, refusal
from ...mappings.limits import CORRECTIONS
from ...mappings.names import IDS, plain
from ...mappings.spreadsheets import unguarded
from ...progress import SILENT, Progress
from .files import File, StrPath
from .tables import QUOTE_THE_SEPARATOR, Row, Table, read_tables, split_values

_VERBS = {"add": True, "reject": False}
_ACTIONS = {
    f"{verb}{joint}{name}": (field, is_added)
    for verb, is_added in _VERBS.items()
    for field, kind in KINDS.items()
    for name in (kind, field)
    for joint in ("_", "-", "")
}
_PLACES = dict.fromkeys(IDS, "id") | {
    f"{mark}{name}": name for name in ("index", "routing") for mark in ("", "_")
}
_LIKE_AN_ACTION = re.compile(r"(add|reject|remove|accept)(ed)?(?![a-z])")
_COLUMNS = ", ".join(f"{verb}_{kind}" for kind in KINDS.values() for verb in _VERBS)


def read_verdicts(path: StrPath, progress: Progress = SILENT, names: Container[str] = ()) -> list[Verdict]:
    """Those of a CSV file or a workbook. A cell that is one of these names, in lower case, is not split."""
    file, verdicts, faults = File(Path(path), progress), list[Verdict](), list[str]()
    for table in read_tables(file, _ACTIONS | _PLACES):
        columns = _column_names(table)
        table.note_above(file)
        for row in table.rows:
            try:
                verdicts += _verdicts(table.place(row), columns, row, names)
            except InputError as error:
                faults.append(str(error))
            if len(verdicts) + len(faults) > CORRECTIONS:
                raise InputError(f"{file}: over the limit of {CORRECTIONS:,} corrections. Split the file.")
    if faults:
        raise refusal(faults)
    if not verdicts:
        raise InputError(f"{file} holds no correction. Fill in some cells of the columns {_COLUMNS}.")
    return verdicts


def _column_names(table: Table) -> list[str]:
    names, place = list(map(plain, table.header.cells)), table.place(table.header)
    roles = [_PLACES[name] for name in names if name in _PLACES]
    if "id" not in roles or not any(name in _ACTIONS for name in names):
        raise InputError(f"{place}: the header needs the column id, and one or more of {_COLUMNS}.")
    if twice := next((role for role in roles if roles.count(role) > 1), None):
        raise InputError(f"{place}: two columns give the {twice}. Keep one of them.")
    if misspelt := next(
        (name for name in names if name not in _ACTIONS and _LIKE_AN_ACTION.match(name)), None
    ):
        raise InputError(f"{place}: the column {misspelt!r} is not one of {_COLUMNS}. Rename or remove it.")
    return names


def _verdicts(origin: str, columns: list[str], row: Row, names: Container[str]) -> Iterator[Verdict]:
    if any(row.cells[len(columns) :]):
        raise InputError(f"{origin}: more cells than the header. {QUOTE_THE_SEPARATOR}")
    cells = list(zip(columns, map(unguarded, row.cells), strict=False))
    place = {_PLACES[name]: cell for name, cell in cells if name in _PLACES and cell}
    for name, cell in cells:
        values = [cell] if cell.lower() in names else split_values([cell])
        for value in values if name in _ACTIONS else ():
            if "id" not in place:
                raise InputError(f"{origin}: the id is missing. Fill it in, or remove the row.")
            field, is_added = _ACTIONS[name]
            yield Verdict(
                place["id"], field, value, is_added, place.get("index"), place.get("routing"), origin
            )
