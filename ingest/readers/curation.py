"""Block lists, aliases and controlled vocabularies, from the files that people keep them in."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple, TypedDict

from ...errors import InputError
from ...mappings.languages import AUTO, needs_tags, to_read
from ...mappings.limits import DESCRIPTION_CHARACTERS
from ...mappings.settings import Entry, Settings
from ...progress import SILENT, Progress
from .files import File, StrPath, lines
from .headings import KNOWN_HEADINGS, Headings, is_unknown_header, label_languages
from .tables import CSV, QUOTE_THE_SEPARATOR, WORKBOOKS, Row, Table, read_tables, split_values

SKOS = (".ttl", ".nt", ".rdf", ".xml", ".owl", ".skos")

_COMMENT = re.compile(r"#\s|##|```")
_ARROW = re.compile("=>|->|→")
_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # Not that of "1,2-dichloroethane".
_URI = re.compile(r"<?(https?://[^\s>]+|urn:[^\s>]+|(?<=<)\w+:[^\s>]+)>?")
_LOWER_CASE_WORD = re.compile(r"[^\W\dA-Z_]{3}")
_CLASS_NUMBER = re.compile(r"[^\W\d]{0,2} ?\d[\d.:/()-]*")
_HEADER_CHARACTERS = 2000
_SAMPLE_ROWS = 20


class CurationPieces(TypedDict, total=False):
    blocked: tuple[str, ...]
    aliases: tuple[tuple[str, str], ...]
    thesaurus: tuple[Entry, ...]


class _Line(NamedTuple):
    place: str
    cells: list[str]
    named: dict[str, list[str]] | None = None
    """The cells that hold anything by their column's role, where the file has a header."""
    language: str = ""
    """If the header names it. A row gives a line for each."""

    def cells_of(self, *roles: str) -> list[str]:
        """Those of the first of these roles that the header has."""
        named = self.named or {}
        return next((named[role] for role in roles if role in named), [])


def read_curation(
    block: StrPath | None = None,
    aliases: StrPath | None = None,
    thesaurus: StrPath | None = None,
    language: str = AUTO,
    progress: Progress = SILENT,
) -> CurationPieces:
    """The fields of a `Curation` for the files given: `Curation(**read_curation(block="block.txt"))`.

    `language` is as in `Settings`. A thesaurus keeps its labels in each language that it allows.
    """
    pieces: CurationPieces = {}
    headings = Headings(Settings(language=language).named_languages)
    if block is not None:
        pieces["blocked"] = tuple(dict.fromkeys(_blocked(File(Path(block), progress), headings)))
    if aliases is not None:
        pieces["aliases"] = _aliases(File(Path(aliases), progress), headings)
    if thesaurus is not None:
        pieces["thesaurus"] = _thesaurus(File(Path(thesaurus), progress), headings)
    return pieces


def _blocked(file: File, headings: Headings) -> Iterator[str]:
    for line in _lines(file, headings):
        if line.named is None:
            yield from split_values(line.cells)
        else:
            yield from split_values(_required(line, line.cells_of("phrase", "label"), "phrase"))


def _aliases(file: File, headings: Headings) -> tuple[tuple[str, str], ...]:
    pairs: dict[str, tuple[str, str]] = {}
    for line in _lines(file, headings):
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
        phrases, cells = split_values(_COMMA.split(sides[0])), [sides[1].strip()]
        if phrases and cells[0]:
            return phrases, cells[0]
    if len(cells) == 1:
        cells = [cell.strip() for cell in re.split("\t" if "\t" in cells[0] else "[,;=]", cells[0])]
    if len(cells) != 2 or not all(cells):
        raise InputError(
            f"{line.place}: expected a phrase and its label, as in: MRI => magnetic resonance imaging"
        )
    return split_values(cells[:1]), cells[1]


def _thesaurus(file: File, headings: Headings) -> tuple[Entry, ...]:
    if file.suffix in SKOS:
        from .skos import read_skos

        return read_skos(file, *headings.named)
    # A concept may take several rows, one for each synonym or parent.
    entries: dict[tuple[str, str], Entry] = {}
    rows = groupby(_without_notations(file, list(_lines(file, headings))), lambda line: line.place)
    for entry in (entry for _, row in rows for entry in _entries(list(row))):
        earlier = entries.get((entry.id, entry.label), entry)
        synonyms = tuple(dict.fromkeys(earlier.synonyms + entry.synonyms))
        entries[entry.id, entry.label] = replace(
            entry,
            synonyms=synonyms,
            broader=earlier.broader + entry.broader,
            description=earlier.description or entry.description,
            translations=_joined(earlier.translations + entry.translations),
        )
    return _with_named_parents(file, list(entries.values()))


def _with_named_parents(file: File, entries: Sequence[Entry]) -> tuple[Entry, ...]:
    """A parent that is given by its id gets its label. An id from outside the file is no name to show."""
    labels = {entry.label: entry.label for entry in entries}
    # In a column with empty cells, pandas writes 1 as 1.0.
    ids = [(entry.id, entry.label) for entry in entries if entry.id]
    labels |= {other: label for id, label in ids for other in (id.removesuffix(".0"), f"{id}.0")} | dict(ids)
    strangers = {parent for entry in entries for parent in entry.broader} - labels.keys()
    if unknown := {one for one in strangers if _URI.fullmatch(one) or (ids and _CLASS_NUMBER.fullmatch(one))}:
        file.progress.note(
            f"{file}: left out broader ids that no row has, such as {min(unknown)} ({len(unknown):,})."
        )

    def parents(entry: Entry) -> tuple[str, ...]:
        return tuple(dict.fromkeys(labels.get(one, one) for one in entry.broader if one not in unknown))

    return tuple(replace(entry, broader=parents(entry)) for entry in entries)


def _without_notations(file: File, lines: list[_Line]) -> list[_Line]:
    """Annif's vocabularies have no header: a URI in angle brackets, a label, and a notation such as 638."""
    rows = {
        at: cells
        for at, line in enumerate(lines)
        if line.named is None and _URI.fullmatch((cells := "\t".join(line.cells).rstrip("\t").split("\t"))[0])
    }
    third = [(row[0], row[2]) for row in rows.values() if len(row) > 2]
    notations = sum(
        bool(not _LOWER_CASE_WORD.search(cell) if uri[0] == "<" else _CLASS_NUMBER.fullmatch(cell))
        for uri, cell in third
    )
    if 2 * notations <= len(third):
        return lines
    file.progress.note(f"{file}: the third column is taken as notations, not as synonyms.")
    for at, (uri, *cells) in rows.items():
        named = {
            "id": [uri.strip("<>")],
            "label": "".join(cells[:1]).strip().splitlines(),
            "synonyms": cells[2:],
        }
        lines[at] = lines[at]._replace(named=named)
    return lines


def _entries(row: Sequence[_Line]) -> list[Entry]:
    """One, if its lines are the languages of a concept."""
    entries = list(map(_entry, row))
    if not row[0].language:
        return entries
    words = ((line.language, one.label, *one.synonyms) for line, one in zip(row, entries, strict=True))
    return [replace(entries[0], translations=tuple(words))]


def _joined(translations: Sequence[tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
    words: dict[str, dict[str, None]] = {}
    for code, *own in translations:
        words.setdefault(code, {}).update(dict.fromkeys(own))
    return tuple((code, *own) for code, own in words.items())


def _entry(line: _Line) -> Entry:
    if line.named is not None:
        label = " ".join(_required(line, line.cells_of("label", "phrase"), "label")[0].split())
        synonyms, broader = split_values(line.cells_of("synonyms")), split_values(line.cells_of("broader"))
        id, description = ("".join(line.cells_of(role)[:1]) for role in ("id", "description"))
        return Entry(label, tuple(synonyms), tuple(broader), id, description[:DESCRIPTION_CHARACTERS])
    first, *rest = _required(
        line, split_values(part for cell in line.cells for part in cell.split("\t")), "label"
    )
    if rest and (uri := _URI.fullmatch(first)):
        return Entry(rest[0], tuple(rest[1:]), id=uri[1])
    return Entry(first, tuple(rest))


def _lines(file: File, headings: Headings) -> Iterator[_Line]:
    if file.suffix in (*SKOS, ".json", ".jsonl", ".jsonld", ".yaml", ".yml"):
        raise InputError(f"{file}: {file.suffix} files are not read here. Give a plain list, CSV or xlsx.")
    blocks = file.blocks()
    if not (is_table := file.suffix in CSV + WORKBOOKS):  # Spreadsheets save tables as .txt too.
        head = next(blocks, "")
        names = re.split("[\t,;]", head[:_HEADER_CHARACTERS].partition("\n")[0])
        is_table, blocks = sum(map(bool, headings.roles(names) or ())) > 1, chain([head], blocks)
    if is_table:
        for table in read_tables(file, headings, blocks):
            yield from _table_lines(file, table, headings)
        return
    for number, text in enumerate(map(str.strip, lines(file, blocks)), 1):
        if "\0" in text:
            raise InputError(f"{file}: binary, not text. Give a plain list, CSV or xlsx.")
        if text and not _COMMENT.match(text):
            yield _line(file.place(number), [text])


def _table_lines(file: File, table: Table, headings: Headings) -> Iterator[_Line]:
    # A list may itself hold a word such as "term", so below other rows a header must stand apart.
    stands_apart = table.above and table.above[-1].line + 1 < table.header.line
    if sum(map(bool, headings.roles(table.header.cells) or ())) > (not stands_apart):
        table.note_above(file)
        rows = chain([table.header], table.rows)
    else:
        rows = chain(table.above, [table.header], table.rows)
    rows = (row for row in rows if not _COMMENT.match(row.cells[0]))
    if not (first := next(rows, None)):
        return
    if roles := headings.by_language(first.cells):
        yield from _named_lines(file, table, first, roles, rows, needs_tags(list(roles), headings.named))
        return
    sample = list(islice(rows, _SAMPLE_ROWS))
    if languages := label_languages(first.cells):
        raise InputError(
            f"{table.place(first)}: no column has labels in {to_read((), headings.named)[0]!r}. "
            f"Choose one of its languages with --language: {', '.join(languages)}."
        )
    if is_unknown_header(first.cells, [row.cells for row in sample]):
        raise InputError(
            f"{table.place(first)}: cannot tell which of the columns {', '.join(first.cells)} holds the "
            f"label. Name the columns ({KNOWN_HEADINGS})."
        )
    if len(first.cells) > 1 and not _URI.fullmatch(first.cells[0]):
        file.progress.note(
            f"{file}: no header that is known, so the columns are read by position, from the row "
            f"{', '.join(first.cells)}. If that is a header, rename its columns ({KNOWN_HEADINGS})."
        )
    yield from (_line(table.place(row), row.cells) for row in chain([first], sample, rows))


def _named_lines(
    file: File, table: Table, header: Row, roles: dict[str, list[str]], rows: Iterator[Row], is_tagged: bool
) -> Iterator[_Line]:
    columns = [(name, set(own)) for name, *own in zip(header.cells, *roles.values(), strict=True)]
    note = f"{table.place(header)}: reading the columns "
    note += ", ".join(name for name, own in columns if own - {"", "other"}) + "."
    if unknown := [name for name, own in columns if name and "" in own]:
        note += f" Not known: {', '.join(unknown)}. The names are {KNOWN_HEADINGS}."
    file.progress.note(note)
    is_multilingual, untranslated = len({*label_languages(header.cells), *roles}) > 1, 0
    for row in rows:
        found = [
            line._replace(language=code if is_tagged else "")
            for code, own in roles.items()
            if (line := _line(table.place(row), row.cells, own)).cells_of("label", "phrase")
            or not is_multilingual
        ]
        untranslated += not found
        yield from found
    if untranslated:
        file.progress.note(f"{file}: left out rows with no label in this language ({untranslated:,}).")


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
