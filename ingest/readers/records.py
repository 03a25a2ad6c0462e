"""Every kind of file as a stream of records."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from ...errors import InputError
from ...mappings import Json
from ...mappings.names import IDS, TEXTS, TITLES, plain, title_and_texts
from ...mappings.spreadsheets import written_list
from ...progress import SILENT, Progress
from . import pages
from .exports import METADATA, exported_fields, exported_row, is_export
from .files import Cases, DamagedError, File, NoTextError, NotTextError, Paths, find_files
from .json_values import json_values
from .mail import mail_suffix, read_mailbox, read_message
from .parquet import parquet_rows
from .tables import CSV, QUOTE_THE_SEPARATOR, WORKBOOKS, Table, extent, read_tables, split_values

JSON = (".json", ".jsonl", ".ndjson")
_MAILBOXES = (".mbox", ".mbx")
_PARQUET = (".parquet", ".pq")
_READ = (*JSON, *CSV, *WORKBOOKS, *_PARQUET, *_MAILBOXES, *pages.TEXT, *pages.MARKDOWN, *pages.HTML)
_READ += ".pdf", ".docx", ".eml"
_NOT_READ = (".doc", ".msg", ".ods", ".odt", ".pptx", ".pst", ".rtf", ".tar", ".xls", ".xml", ".zip")
_SIGNATURES = {b"%PDF": ".pdf", b"PAR1": ".parquet"}
_FORMATS = "JSON Lines, JSON, CSV, xlsx, Parquet, text, Markdown, HTML, PDF, DOCX, .eml or mbox"

# Columns whose cells hold several values.
LISTS = ("labels", "tags", "keywords", "keyphrases", "categories", "topics")
_USUAL = frozenset({*IDS, *TITLES, *TEXTS, *LISTS})
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,4}")
_JSON_START = re.compile(r'\s*(\[\s*["{\]]|\{\s*["}])')
_VALUE_NOT_NAME = re.compile(r"[\d.,-]+|.{200,}|.* .*\.", re.DOTALL)


class Record(NamedTuple):
    """One row, JSON object or text file."""

    id: str | None
    source: Json
    place: str = ""
    """Where it came from, for messages."""
    routing: str | None = None
    """What chose its shard in the index that it was exported from."""

    @classmethod
    def of(cls, source: Json, place: str = "") -> "Record":
        """Takes the id from the first field that is named like one and is not empty."""
        named = (source[name] for known in IDS for name in source if plain(name) == known)
        given = next((value for value in named if value not in (None, "")), None)
        if isinstance(given, dict) and len(given) == 1:  # MongoDB's {"$oid": ...}
            [given] = given.values()
        if isinstance(given, float) and given.is_integer():
            given = int(given)
        routing = source.get("_routing")
        if isinstance(routing, list):  # Among a hit's `fields`, every value is a list.
            routing = next(iter(routing), None)
        if not METADATA.isdisjoint(source):
            source = {key: value for key, value in source.items() if key not in METADATA}
        return cls(_text_or_none(given), source, place, _text_or_none(routing))


def _text_or_none(value: object) -> str | None:
    return None if value is None or value == "" else str(value)


def read_records(paths: Paths, progress: Progress = SILENT) -> Iterator[Record]:
    """Streams the records of files, of folders, and of standard input for `-`.

    Whatever is skipped or guessed goes to `progress.note`. A broken file raises `InputError`.
    """
    return chain.from_iterable(records for _, records in records_by_file(paths, progress))


def records_by_file(
    paths: Paths, progress: Progress, columns: Collection[str] = ()
) -> Iterator[tuple[File, Iterator[Record]]]:
    """Each file that has records, with them. `columns` are names to expect in a header."""
    known = _USUAL.union(map(plain, columns))
    found = False
    for file in find_files(paths, progress):
        records = _records(file, known)
        try:
            first = next(records, None)
        except NotTextError as error:
            if not file.folder and not isinstance(error, NoTextError):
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
    if suffix not in _READ:
        if suffix in _NOT_READ or (file.folder and _EXTENSION.fullmatch(suffix)):
            raise NotTextError(f"{file}: {suffix} files are not read. Convert it to {_FORMATS}.")
        start = file.head()
        suffix = _SIGNATURES.get(start[:4]) or mail_suffix(start) or ".txt"
    # Exports are often named .txt, and a pipe has no name.
    if suffix == ".txt" and not file.folder:
        head = next(blocks, "")
        suffix, blocks = _suffix_of(head, known), chain([head], blocks)
    if suffix in JSON:
        yield from _json_records(file, blocks, {*known} - _USUAL)
    elif suffix in CSV or suffix in WORKBOOKS:
        for table in read_tables(file, known, blocks):
            yield from _table_records(file, table, known)
    elif suffix in _PARQUET:
        yield from (Record.of(source, place) for place, source in parquet_rows(file))
    elif suffix in _MAILBOXES:
        yield from (Record(source.get("message_id"), source, place) for place, source in read_mailbox(file))
    elif any((page := _whole_file(file, suffix, blocks)).values()):
        folder = file.name.rpartition("/")[0]
        yield Record(file.name, page | ({"folder": folder} if folder else {}), str(file))


def _whole_file(file: File, suffix: str, blocks: Iterator[str]) -> Json:
    """The fields of a file that is one document."""
    try:
        if suffix == ".pdf":
            from .pdf import read_pdf

            return read_pdf(file)
        if suffix == ".docx":
            from .word import read_word

            return read_word(file)
        return read_message(file) if suffix == ".eml" else pages.read_page(file, blocks)
    except DamagedError as error:  # One locked file is no reason to stop a folder of thousands.
        raise NotTextError(str(error)) from None


def _suffix_of(head: str, known: Collection[str]) -> str:
    if _JSON_START.match(head):
        return ".json"
    first_line = head[:2000].partition("\n")[0]
    cells = [plain(cell.strip('" ')) for cell in re.split("[,;\t|]", first_line)]
    names = sum(cell in known for cell in cells)
    # Prose may begin "Summary, findings", so with a space after the comma one name is not enough.
    is_header = names > (", " in first_line) and len(cells) > 1 and max(map(len, cells)) < 30
    return ".csv" if is_header else ".txt"


def _json_records(file: File, blocks: Iterator[str], named: Collection[str]) -> Iterator[Record]:
    values = json_values(file, blocks)
    first, second = next(values, None), next(values, None)
    if first and not second and (items := _wrapped_items(first[1], named)):
        file.progress.note(f"Reading the list of {len(items):,} objects inside {file}.")
        yield from (_json_record(item, f"{file}, item {number}") for number, item in enumerate(items, 1))
        return
    action: Json = {}
    for line, value in chain(filter(None, (first, second)), values):
        match value:
            # The bulk API's format, in which a line of its own gives each document's id.
            case {"index": dict(details)} | {"create": dict(details)} if len(value) == 1 and not action:
                action = {
                    "_id": details.get("_id"),
                    "_routing": details.get("routing", details.get("_routing")),
                }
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
            # Exports from before Elasticsearch 5 have the routing among the `fields`.
            given = (value["fields"] if isinstance(value.get("fields"), dict) else {}) | value
            kept = {name: given[name] for name in ("_id", "_routing") if given.get(name) is not None}
            return Record.of(source | kept, place)
        case dict():
            return Record.of(value, place)
        case str():
            return Record(None, {"text": value}, place)
    raise InputError(
        f'{place}: not a document. Write each as an object, such as {{"id": "1", "text": "..."}}.'
    )


def _wrapped_items(value: Any, named: Collection[str]) -> list[Json] | None:
    """The documents of a reply such as `{"data": [...]}`, which has no text of its own."""
    if not isinstance(value, dict) or title_and_texts(list(value))[1]:
        return None
    if any(isinstance(text, str) and plain(name) in named for name, text in value.items()):
        return None
    if isinstance(value.get("hits"), dict):
        return _wrapped_items(value["hits"], named)
    lists = [
        items for items in value.values() if isinstance(items, list) and items and isinstance(items[0], dict)
    ]
    return lists[0] if len(lists) == 1 else None


def _table_records(file: File, table: Table, known: Collection[str]) -> Iterator[Record]:
    names = _column_names(table, known)
    table.note_above(file)
    exported = exported_fields(names) if is_export(names) else {}
    if copies := [column for column, field in exported.items() if column != field and field in names]:
        file.progress.note(
            f"Reading {file} as an export of an index, in which these columns repeat others: "
            f"{', '.join(copies)}. To keep one, rename it without the dot."
        )
    width = extent(table.header)
    short = Cases("fewer cells than the header. If a cell holds a line break, put quotes around it.")
    for row in table.rows:
        if row.cells == ["```"]:  # The end of a table that was copied from a chat or a wiki.
            continue
        if len(row.cells) > len(names) and extent(row) > len(names):
            if not table.ragged:
                raise InputError(
                    f"{table.place(row)}: {extent(row)} cells under a header of {len(names)}. "
                    + QUOTE_THE_SEPARATOR
                )
            names += (f"column_{number + 1}" for number in range(len(names), extent(row)))
            exported = exported and exported_fields(names)
        elif len(row.cells) < width and not table.ragged:
            short.add(table.place(row))
        source: Json = {name: cell for name, cell in zip(names, row.cells, strict=False) if cell}
        if exported:
            source = exported_row(source, exported)
            if "_source" in source:  # With no columns chosen, the document is one cell.
                source |= _cell_object(file, source.pop("_source"), table.place(row))
        for name in (name for name in LISTS if isinstance(source.get(name), str)):
            source[name] = _listed(source[name], bool(exported))
        yield Record.of(source, table.place(row))
    short.report(file.progress)


def _cell_object(file: File, cell: str, place: str) -> Json:
    with suppress(InputError):
        match list(json_values(file, [cell])):
            case [(_, dict(value))]:
                return value
    raise InputError(f"{place}: _source is not a JSON object. Export again, with the fields as columns.")


def _listed(cell: str, is_exported: bool) -> list[str]:
    """The values of `a; b`, or of `['a', 'b']` as pandas writes a list."""
    if (items := written_list(cell)) is None:
        # Kibana joins the values of an array with commas.
        items = split_values([cell.replace(", ", ";") if is_exported else cell])
    # Labels that look the same must count as one.
    return [unicodedata.normalize("NFC", item) for item in items]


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
