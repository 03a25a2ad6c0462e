"""Every kind of file as a stream of records."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any, NamedTuple

from ...errors import InputError
from ...mappings import Json
from ...mappings.names import IDS, TEXTS, TITLES, plain, title_and_texts
from ...progress import SILENT, Progress
from . import pages
from .files import Cases, File, NotTextError, Paths, find_files
from .json_values import json_values
from .tables import CSV, QUOTE_THE_SEPARATOR, WORKBOOKS, Table, extent, read_tables, split_values

JSON = (".json", ".jsonl", ".ndjson")
_NOT_READ = (".doc", ".docx", ".ods", ".odt", ".parquet", ".pdf", ".rtf", ".tar", ".xls", ".xml", ".zip")
_FORMATS = "JSON Lines, JSON, CSV, xlsx, text, Markdown or HTML"

# Columns whose cells hold several values.
LISTS = ("labels", "tags", "keywords", "keyphrases", "categories", "topics")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,4}")
_JSON_START = re.compile(r'\s*(\[\s*["{\]]|\{\s*["}])')
_VALUE_NOT_NAME = re.compile(r"[\d.,-]+|.{200,}|.* .*\.", re.DOTALL)


class Record(NamedTuple):
    """One row, JSON object or text file."""

    id: str | None
    source: Json
    place: str = ""
    """Where it came from, for messages."""

    @classmethod
    def of(cls, source: Json, place: str = "") -> "Record":
        """Takes the id from the field that is named like one."""
        name = next((name for known in IDS for name in source if plain(name) == known), None)
        given = source[name] if name else None
        if isinstance(given, dict) and len(given) == 1:  # MongoDB's {"$oid": ...}
            [given] = given.values()
        if isinstance(given, float) and given.is_integer():
            given = int(given)
        if name == "_id":  # The engine keeps this name for itself.
            source = {key: value for key, value in source.items() if key != name}
        return cls(None if given is None or given == "" else str(given), source, place)


def read_records(paths: Paths, progress: Progress = SILENT) -> Iterator[Record]:
    """Streams the records of files, of folders, and of standard input for `-`.

    Whatever is skipped or guessed goes to `progress.note`. A broken file raises `InputError`.
    """
    return chain.from_iterable(records for _, records in records_by_file(paths, progress))


def records_by_file(
    paths: Paths, progress: Progress, columns: Collection[str] = ()
) -> Iterator[tuple[File, Iterator[Record]]]:
    """Each file that has records, with them. `columns` are names to expect in a header."""
    known = {*IDS, *TITLES, *TEXTS, *LISTS, *map(plain, columns)}
    found = False
    for file in find_files(paths, progress):
        records = _records(file, known)
        try:
            first = next(records, None)
        except NotTextError as error:
            if not file.folder:
                raise
            progress.note(f"Skipped {error}")
            continue
        if first is None:
            progress.note(f"Skipped {file}: it holds no documents.")
            continue
        found = True
        yield file, chain([first], records)
    if not found:
        raise InputError(f"Found no documents. Give files of {_FORMATS}, or a folder of them.")


def _records(file: File, known: Collection[str]) -> Iterator[Record]:
    suffix, blocks = file.suffix, file.blocks()
    if suffix not in (*JSON, *CSV, *WORKBOOKS, *pages.TEXT, *pages.MARKDOWN, *pages.HTML):
        if suffix in _NOT_READ or (file.folder and _EXTENSION.fullmatch(suffix)):
            raise NotTextError(f"{file}: {suffix} files are not read. Convert it to {_FORMATS}.")
        suffix = ".txt"
    # Exports are often named .txt, and a pipe has no name.
    if suffix == ".txt" and not file.folder:
        head = next(blocks, "")
        suffix, blocks = _suffix_of(head, known), chain([head], blocks)
    if suffix in JSON:
        yield from _json_records(file, blocks)
    elif suffix in CSV or suffix in WORKBOOKS:
        for table in read_tables(file, known, blocks):
            yield from _table_records(file, table, known)
    elif any((page := pages.read_page(file, blocks)).values()):
        folder = file.name.rpartition("/")[0]
        yield Record(file.name, page | ({"folder": folder} if folder else {}), str(file))


def _suffix_of(head: str, known: Collection[str]) -> str:
    if _JSON_START.match(head):
        return ".json"
    first_line = head[:2000].partition("\n")[0]
    cells = [plain(cell.strip('" ')) for cell in re.split("[,;\t|]", first_line)]
    names = sum(cell in known for cell in cells)
    # Prose may begin "Summary, findings", so with a space after the comma one name is not enough.
    is_header = names > (", " in first_line) and len(cells) > 1 and max(map(len, cells)) < 30
    return ".csv" if is_header else ".txt"


def _json_records(file: File, blocks: Iterator[str]) -> Iterator[Record]:
    values = json_values(file, blocks)
    first, second = next(values, None), next(values, None)
    if first and not second and (items := _wrapped_items(first[1])):
        file.progress.note(f"Reading the list of {len(items):,} objects inside {file}.")
        yield from (_json_record(item, f"{file}, item {number}") for number, item in enumerate(items, 1))
        return
    action: Json = {}
    for line, value in chain(filter(None, (first, second)), values):
        match value:
            # The bulk API's format, in which a line of its own gives each document's id.
            case {"index": dict(details)} | {"create": dict(details)} if len(value) == 1 and not action:
                action = {"_id": details.get("_id")}
            case {"delete": {"_id": _}} | {"update": {"_id": _}} if len(value) == 1 and not action:
                raise InputError(
                    f"{file.place(line)}: a bulk {min(value)}, not a document. Remove that action."
                )
            case _:
                yield _json_record(action | {"_source": value} if action else value, file.place(line))
                action = {}


def _json_record(value: Any, place: str) -> Record:
    match value:
        case {"_source": dict(source)}:
            return Record.of(source if value.get("_id") is None else source | {"_id": value["_id"]}, place)
        case dict():
            return Record.of(value, place)
        case str():
            return Record(None, {"text": value}, place)
    raise InputError(
        f'{place}: not a document. Write each as an object, such as {{"id": "1", "text": "..."}}.'
    )


def _wrapped_items(value: Any) -> list[Json] | None:
    """The documents of a reply such as `{"data": [...]}`, which has no text of its own."""
    if not isinstance(value, dict) or title_and_texts(list(value))[1]:
        return None
    if isinstance(value.get("hits"), dict):
        return _wrapped_items(value["hits"])
    lists = [
        items for items in value.values() if isinstance(items, list) and items and isinstance(items[0], dict)
    ]
    return lists[0] if len(lists) == 1 else None


def _table_records(file: File, table: Table, known: Collection[str]) -> Iterator[Record]:
    names = _column_names(table, known)
    table.note_above(file)
    lists = [name for name in names if name in LISTS]
    width = extent(table.header)
    short = Cases("fewer cells than the header. If a cell holds a line break, put quotes around it.")
    for row in table.rows:
        if len(row.cells) > len(names) and extent(row) > len(names):
            if not table.ragged:
                raise InputError(
                    f"{table.place(row)}: {extent(row)} cells under a header of {len(names)}. "
                    + QUOTE_THE_SEPARATOR
                )
            names += (f"column_{number + 1}" for number in range(len(names), extent(row)))
        elif len(row.cells) < width and not table.ragged:
            short.add(table.place(row))
        source: Json = {name: cell for name, cell in zip(names, row.cells, strict=False) if cell}
        for name in filter(source.__contains__, lists):
            source[name] = _listed(source[name])
        yield Record.of(source, table.place(row))
    short.report(file.progress)


def _listed(cell: str) -> list[str]:
    """The values of `a; b`, or of `['a', 'b']` as pandas writes a list."""
    cell = unicodedata.normalize("NFC", cell)  # Labels that look the same must count as one.
    if cell.startswith(("['", '["', "[]")) and cell.endswith("]"):
        return [single or double for single, double in _QUOTED.findall(cell)]
    return split_values([cell])


def _column_names(table: Table, known: Collection[str]) -> list[str]:
    place = table.place(table.header)
    names = [plain(cell) or f"column_{number}" for number, cell in enumerate(table.header.cells, 1)]
    is_known = any(name in known for name in names) or title_and_texts(names)[1]
    if not is_known and any(map(_VALUE_NOT_NAME.fullmatch, table.header.cells)):
        raise InputError(
            f"{place}: this looks like data, not a header. Add a row of names, such as id,title,text."
        )
    if len(set(names)) < len(names):
        twice = next(name for at, name in enumerate(names) if name in names[:at])
        raise InputError(f"{place}: two columns are named {twice!r}. Rename one.")
    return names
