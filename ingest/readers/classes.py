"""A list of classes, each with a name and perhaps a description, from the files that people keep one in."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import orjson

from ...errors import InputError
from ...progress import SILENT, Progress
from .files import File, StrPath, lines
from .tables import CSV, WORKBOOKS, read_tables

_NAMES, _DESCRIPTIONS = ("class", "name", "label", "category", "topic"), ("description", "definition")
_SEPARATOR = re.compile("[=\t]")
_MOST_BYTES = 5_000_000


def read_classes(path: StrPath, progress: Progress = SILENT) -> list[tuple[str, str]]:
    """From lines of NAME or NAME=DESCRIPTION, a table, or a JSON list of names or object of descriptions."""
    file = File(Path(path), progress)
    read = (
        _from_table
        if file.suffix in CSV + WORKBOOKS
        else _from_json
        if file.suffix == ".json"
        else _from_lines
    )
    if not (classes := [(name.strip(), description.strip()) for name, description in read(file)]):
        raise InputError(f"{file} has no classes. Write one on each line, as NAME or NAME=DESCRIPTION.")
    return classes


def _from_lines(file: File) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(map(str.strip, lines(file, file.blocks(_MOST_BYTES))), 1):
        if "\0" in line:
            raise InputError(f"{file}: binary, not text. Give a plain list, CSV, xlsx or JSON.")
        if line and not line.startswith("# "):
            name, *description = _SEPARATOR.split(line, 1)
            yield _named(file.place(number), name, description)


def _from_table(file: File) -> Iterator[tuple[str, str]]:
    """With no header, the first column has the names."""
    for table in read_tables(file, _NAMES + _DESCRIPTIONS):
        header = [cell.casefold() for cell in table.header.cells]
        described = [at for at, cell in enumerate(header) if cell in _DESCRIPTIONS]
        named = [header.index(cell) for cell in _NAMES if cell in header]
        if named or described:
            table.note_above(file)
        column = min(named, default=0)
        for row in table.rows if named or described else chain(table.above, [table.header], table.rows):
            wanted = described if named or described else range(1, len(row.cells))
            description = (row.cells[at] for at in wanted if at < len(row.cells))
            yield _named(table.place(row), "".join(row.cells[column : column + 1]), description)


def _from_json(file: File) -> list[tuple[str, str]]:
    try:
        value = orjson.loads("".join(file.blocks(_MOST_BYTES)))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{file}: not valid JSON: {error}.") from None
    pairs = (
        list(value.items())
        if isinstance(value, dict)
        else isinstance(value, list) and [(v, "") for v in value]
    )
    if pairs is False or not all(isinstance(text, str) for pair in pairs for text in pair):
        raise InputError(f'{file}: expected a list of names, or an object such as {{"name": "description"}}.')
    return [_named(str(file), name, [description]) for name, description in pairs]


def _named(place: str, name: str, description: Iterable[str]) -> tuple[str, str]:
    if not name.strip():
        raise InputError(f"{place}: a class has no name. Give it one.")
    return name, ", ".join(filter(None, description))
