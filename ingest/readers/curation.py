"""Block lists, aliases and controlled vocabularies, from the files that people keep them in."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypedDict

from ...errors import InputError
from ...mappings.names import plain
from ...mappings.settings import Entry
from ...progress import SILENT, Progress
from .files import File, StrPath, lines
from .tables import CSV, QUOTE_THE_SEPARATOR, WORKBOOKS, Row, Table, read_tables, split_values

SKOS = (".ttl", ".nt", ".rdf", ".xml", ".owl", ".skos")

_HEADINGS = {
    "phrase": "phrase phrases term terms word words keyword keywords keyphrase keyphrases block blocked "
    "stopword stopwords concept name",
    "label": "label labels preferred preferred_label preferred_term preflabel pref_label canonical "
    "to replacement",
    "synonyms": "synonym synonyms alias aliases variant variants altlabel altlabels alt_label alt_labels "
    "hiddenlabel use_for uf from",
    "broader": "broader broader_term broader_terms parent parents parent_id bt",
    "id": "id uri identifier concept_id code",
    "other": "note notes comment comments reason definition description",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_COMMENT = re.compile(r"#\s|##|```")
_ARROW = re.compile("=>|->|→")
_URI = re.compile(r"<?(https?://[^\s>]+)>?")


class CurationPieces(TypedDict, total=False):
    blocked: tuple[str, ...]
    aliases: tuple[tuple[str, str], ...]
    thesaurus: tuple[Entry, ...]


class _Line(NamedTuple):
    place: str
    cells: list[str]
    named: dict[str, list[str]] | None = None
    """The cells that hold anything by their column's role, where the file has a header."""

    def cells_of(self, *roles: str) -> list[str]:
        """Those of the first of these roles that the header has."""
        named = self.named or {}
        return next((named[role] for role in roles if role in named), [])


def read_curation(
    block: StrPath | None = None,
    aliases: StrPath | None = None,
    thesaurus: StrPath | None = None,
    language: str = "en",
    progress: Progress = SILENT,
) -> CurationPieces:
    """The fields of a `Curation` for the files given: `Curation(**read_curation(block="block.txt"))`."""
    pieces: CurationPieces = {}
    if block is not None:
        pieces["blocked"] = tuple(dict.fromkeys(_blocked(File(Path(block), progress))))
    if aliases is not None:
        pieces["aliases"] = _aliases(File(Path(aliases), progress))
    if thesaurus is not None:
        pieces["thesaurus"] = _thesaurus(File(Path(thesaurus), progress), language)
    return pieces


def _blocked(file: File) -> Iterator[str]:
    for line in _lines(file):
        if line.named is None:
            yield from split_values(line.cells)
        else:
            yield from split_values(_required(line, line.cells_of("phrase", "label"), "phrase"))


def _aliases(file: File) -> tuple[tuple[str, str], ...]:
    pairs: dict[str, tuple[str, str]] = {}
    for line in _lines(file):
        phrases, label = _alias(line)
        for phrase in phrases:
            _, earlier = pairs.setdefault(phrase, (phrase, label))
            if earlier != label:
                raise InputError(
                    f"{line.place}: {phrase!r} already stands for {earlier!r}. Keep one of the two."
                )
    return tuple(pairs.values())


def _alias(line: _Line) -> tuple[list[str], str]:
    if len({"synonyms", "phrase", "label"}.intersection(line.named or ())) > 1:
        phrases = split_values(_required(line, line.cells_of("synonyms", "phrase"), "alias"))
        return phrases, _required(line, line.cells_of("label", "phrase"), "label")[0]
    cells = list(filter(None, line.cells))
    if len(sides := _ARROW.split(",".join(cells))) == 2:
        phrases, cells = split_values(sides[0].split(",")), [sides[1].strip()]
        if phrases and cells[0]:
            return phrases, cells[0]
    if len(cells) == 1:
        cells = [cell.strip() for cell in re.split("\t" if "\t" in cells[0] else "[,;=]", cells[0])]
    if len(cells) != 2 or not all(cells):
        raise InputError(
            f"{line.place}: expected a phrase and its label, as in: MRI => magnetic resonance imaging"
        )
    return split_values(cells[:1]), cells[1]


def _thesaurus(file: File, language: str) -> tuple[Entry, ...]:
    if file.suffix in SKOS:
        from .skos import read_skos

        return read_skos(file, language)
    # A concept may take several rows, one for each synonym or parent.
    entries: dict[tuple[str, str], Entry] = {}
    for entry in map(_entry, _lines(file)):
        earlier = entries.get((entry.id, entry.label), entry)
        synonyms = tuple(dict.fromkeys(earlier.synonyms + entry.synonyms))
        entries[entry.id, entry.label] = replace(
            entry, synonyms=synonyms, broader=earlier.broader + entry.broader
        )
    labels = {entry.id: entry.label for entry in entries.values() if entry.id}
    return tuple(
        replace(entry, broader=tuple(dict.fromkeys(labels.get(parent, parent) for parent in entry.broader)))
        for entry in entries.values()
    )


def _entry(line: _Line) -> Entry:
    if line.named is not None:
        label = _required(line, line.cells_of("label", "phrase"), "label")[0]
        synonyms, broader = split_values(line.cells_of("synonyms")), split_values(line.cells_of("broader"))
        return Entry(label, tuple(synonyms), tuple(broader), "".join(line.cells_of("id")[:1]))
    first, *rest = _required(
        line, split_values(part for cell in line.cells for part in cell.split("\t")), "label"
    )
    if rest and (uri := _URI.fullmatch(first)):
        return Entry(rest[0], tuple(rest[1:]), id=uri[1])
    return Entry(first, tuple(rest))


def _lines(file: File) -> Iterator[_Line]:
    if file.suffix in (*SKOS, ".json", ".jsonl", ".jsonld", ".yaml", ".yml"):
        raise InputError(f"{file}: {file.suffix} files are not read here. Give a plain list, CSV or xlsx.")
    if file.suffix in CSV + WORKBOOKS:
        for table in read_tables(file, _ROLES):
            yield from _table_lines(file, table)
        return
    for number, text in enumerate(map(str.strip, lines(file, file.blocks())), 1):
        if "\0" in text:
            raise InputError(f"{file}: binary, not text. Give a plain list, CSV or xlsx.")
        if text and not _COMMENT.match(text):
            yield _line(file.place(number), [text])


def _table_lines(file: File, table: Table) -> Iterator[_Line]:
    # A list may itself hold a word such as "term", so below other rows a header must stand apart.
    stands_apart = table.above and table.above[-1].line + 1 < table.header.line
    if sum(map(bool, _roles(table.header) or ())) > (not stands_apart):
        table.note_above(file)
        rows = chain([table.header], table.rows)
    else:
        rows = chain(table.above, [table.header], table.rows)
    rows = (row for row in rows if not _COMMENT.match(row.cells[0]))
    if not (first := next(rows, None)):
        return
    if roles := _roles(first):
        read = (cell for cell, role in zip(first.cells, roles, strict=True) if role not in ("", "other"))
        file.progress.note(f"{table.place(first)}: reading the columns {', '.join(read)}.")
    else:
        rows = chain([first], rows)
        if len(first.cells) > 1:
            file.progress.note(f"{file}: no header that is known, so the columns are read by position.")
    yield from (_line(table.place(row), row.cells, roles) for row in rows)


def _roles(row: Row) -> list[str] | None:
    """What each column holds, if the row is a header."""
    roles = [_ROLES.get(plain(cell).removeprefix("skos:"), "") for cell in row.cells]
    return roles if {"phrase", "label"} & set(roles) else None


def _line(place: str, cells: list[str], roles: list[str] | None = None) -> _Line:
    # These become facet values, where two spellings that look the same would split a count.
    cells = [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells]
    if roles is None:
        return _Line(place, cells)
    if any(cells[len(roles) :]):
        raise InputError(f"{place}: more cells than the header. {QUOTE_THE_SEPARATOR}")
    named: dict[str, list[str]] = {role: [] for role in roles}
    for role, cell in zip(roles, cells, strict=False):
        named[role] += [cell] if cell else []
    return _Line(place, cells, named)


def _required(line: _Line, values: list[str], what: str) -> list[str]:
    if not values:
        raise InputError(f"{line.place}: the {what} is missing. Fill it in, or remove the row.")
    return values
