"""A list of classes, each with a name and perhaps a description, from the files that people keep one in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Any

import orjson

from ...errors import InputError
from ...mappings.names import plain
from ...progress import SILENT, Progress
from .files import File, StrPath, lines
from .tables import CSV, WORKBOOKS, read_tables

_KINDS = "class", "label", "category", "topic", "tag"
_NAMES = {
    *map(plain, map(" ".join, product(("", *_KINDS), ("name", "names", "title")))),
    *(*_KINDS, "classes", "labels", "categories", "topics", "tags"),
}
_DESCRIPTIONS = set(map(plain, map(" ".join, product(("", *_KINDS), ("description", "definition")))))
_HEADINGS = _NAMES | _DESCRIPTIONS
_SEPARATOR, _COLON = re.compile("[=\t]"), re.compile(r":\s")
_CELL_SEPARATOR = re.compile("[,;\t]")
_LIST_MARK = re.compile(r"([-*•]|\d+[.)])\s+")
_FENCE = "```"
_MOST_BYTES = 5_000_000
_HOW = "Write one on each line, as NAME or NAME=DESCRIPTION."


def read_classes(path: StrPath, progress: Progress = SILENT) -> list[tuple[str, str]]:
    """From lines of NAME or NAME=DESCRIPTION, a table, or JSON: names, records, or descriptions by name."""
    file = File(Path(path), progress)
    if file.suffix in CSV + WORKBOOKS:
        found = _from_table(file)
    else:
        text = "".join(file.blocks(_MOST_BYTES))
        found = _from_json(file, text) if file.suffix in (".json", ".jsonl") else _from_lines(file, text)
    if not (classes := [(name.strip(), description.strip()) for name, description in found]):
        raise InputError(f"{file} has no classes. {_HOW}")
    return classes


def _from_lines(file: File, text: str) -> Iterable[tuple[str, str]]:
    if "\0" in text:
        raise InputError(f"{file}: binary, not text. Give a plain list, CSV, xlsx or JSON.")
    numbered = enumerate(map(str.strip, lines(file, [text])), 1)
    written = {file.place(at): line for at, line in numbered if line and not line.startswith(("# ", _FENCE))}
    first = _CELL_SEPARATOR.split(next(iter(written.values()), ""))
    if len(first) > 1 and all(plain(cell) in _HEADINGS for cell in first):
        return _from_table(file, iter([text]))
    if len(written) == 1 < len(first) and not _SEPARATOR.search(text.strip()):
        raise InputError(f"{file} has one line, which would be one class. {_HOW}")
    return _from_list(written)


def _from_list(written: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each line is under its place. A mark or a colon is part of a name unless every line has one."""
    entries = list(written.values())
    if all(map(_LIST_MARK.match, entries)):
        entries = [_LIST_MARK.sub("", entry, 1) for entry in entries]
    # "Billing: refund" and "Billing: invoice" are two names.
    heads = {_COLON.split(entry)[0] for entry in entries if _COLON.search(entry)}
    has_colons = len(heads) == len(entries) and not any(map(_SEPARATOR.search, entries))
    for place, entry in zip(written, entries, strict=True):
        name, *description = (_COLON if has_colons else _SEPARATOR).split(entry, 1)
        yield _named(place, name, description)


def _from_table(file: File, blocks: Iterator[str] | None = None) -> Iterator[tuple[str, str]]:
    """With no header, the first column has the names."""
    for table in read_tables(file, _HEADINGS, blocks):
        named, described = _columns(table.header.cells)
        if named or described:
            table.note_above(file)
            if not named:
                raise InputError(f"{table.place(table.header)}: no column has the names. Call one 'name'.")
            for row in (row for row in table.rows if row.cells[0] != _FENCE):
                cells = dict(enumerate(row.cells))
                yield _named(
                    table.place(row), cells.get(named[0], ""), (cells.get(at, "") for at in described)
                )
        else:
            for row in chain(table.above, [table.header], table.rows):
                name, *description = *_SEPARATOR.split(row.cells[0], 1), *row.cells[1:]
                yield _named(table.place(row), name, description)


def _columns(header: Sequence[str]) -> tuple[list[int], list[int]]:
    """Where the names are, and the descriptions."""
    cells = list(enumerate(map(plain, header)))
    named, described = ([at for at, cell in cells if cell in known] for known in (_NAMES, _DESCRIPTIONS))
    return named, described


def _from_json(file: File, text: str) -> list[tuple[str, str]]:
    try:
        is_whole = file.suffix == ".json"
        value = (
            orjson.loads(text) if is_whole else list(map(orjson.loads, filter(str.strip, text.split("\n"))))
        )
    except orjson.JSONDecodeError as error:
        raise InputError(f"{file}: not valid JSON: {error}.") from None
    listed = value if isinstance(value, list) else [None]
    pairs = list(value.items() if isinstance(value, dict) else map(_pair, listed))
    if not all(isinstance(name, str) and isinstance(description, str | None) for name, description in pairs):
        raise InputError(f'{file}: expected a list of names, or an object such as {{"name": "description"}}.')
    return [_named(str(file), name, [description or ""]) for name, description in pairs]


def _pair(entry: Any) -> tuple[Any, Any]:
    if not isinstance(entry, dict):
        return entry, None
    values = list(entry.values())
    name, description = (values[found[0]] if found else None for found in _columns(list(entry)))
    return name, description


def _named(place: str, name: str, description: Iterable[str]) -> tuple[str, str]:
    if not name.strip():
        raise InputError(f"{place}: a class has no name. Give it one.")
    return name, ", ".join(filter(None, description))
