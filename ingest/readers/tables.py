"""Tables from CSV and workbooks: the separator, the header and the rows under it."""

import csv
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_low
from typing import NamedTuple

from ...errors import InputError
from ...mappings.limits import DOCUMENT_CHARACTERS, TABLE_COLUMNS
from ...mappings.names import plain
from .files import TOO_LONG, File, lines

CSV = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm")
QUOTE_THE_SEPARATOR = "Put quotes around any cell that holds the separator."

_SAMPLE_ROWS = 30
_BAD_QUOTES = 'a quoted cell does not end where it should. Close it, and write a " inside it as "".'
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?$', re.MULTILINE)


class Row(NamedTuple):
    line: int
    cells: list[str]


class _Dialect(NamedTuple):
    separator: str
    quoted: bool = True


# Tab-separated files are often written with no quoting, so a cell may begin with a quotation.
_DIALECTS = (_Dialect(","), _Dialect(";"), _Dialect("\t"), _Dialect("|"), _Dialect("\t", quoted=False))


@dataclass
class Table:
    """Rows that are not empty, split at the one most like a header. The caller judges whether it is one."""

    origin: str
    """What goes before a row's number in a message."""
    above: list[Row]
    header: Row
    rows: Iterator[Row]
    ragged: bool
    """Whether rows may differ in length, as a sheet's do."""

    @classmethod
    def of(cls, origin: str, rows: Iterator[Row], known: Container[str], ragged: bool) -> "Table | None":
        sample = list(islice(rows, _SAMPLE_ROWS))
        if not sample:
            return None
        at = _header_position(sample, known)
        return cls(origin, sample[:at], sample[at], chain(sample[at + 1 :], rows), ragged)

    def place(self, row: Row) -> str:
        return f"{self.origin} {row.line}"

    def note_above(self, file: File) -> None:
        if self.above:
            count = len(self.above)
            file.progress.note(f"{self.place(self.header)}: taken as the header; skipped {count} above it.")


def read_tables(file: File, known: Container[str], blocks: Iterator[str] | None = None) -> Iterator[Table]:
    """The table of a CSV file, or those of a workbook. `known` are the plain names that a header may have."""
    if file.suffix in WORKBOOKS:
        yield from _sheet_tables(file, known)
        return
    blocks = blocks or file.blocks()
    head = next(blocks, "")
    if declared := _SEPARATOR_LINE.match(head):
        head, dialect = head[declared.end() :], _Dialect(declared[1])
    else:
        dialect = max(_DIALECTS, key=lambda dialect: _fit(file, head, dialect, known))
    rows = _csv_rows(file, chain([head], blocks), dialect)
    if table := Table.of(f"{file}, line", rows, known, ragged=False):
        yield table


def filled_rows(file: File, rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed."""
    for line, cells in rows:
        if len(cells) > TABLE_COLUMNS:
            raise InputError(f"{file.place(line)}: over the limit of {TABLE_COLUMNS:,} columns.")
        if any(trimmed := [cell.strip() for cell in cells]):
            yield Row(line, trimmed)


def extent(row: Row) -> int:
    """The number of cells up to the last that holds anything."""
    return max(number for number, cell in enumerate(row.cells, 1) if cell)


def split_values(cells: Iterable[str]) -> list[str]:
    """The values of cells that may each hold several. A comma does not split, since names have commas."""
    return [value for cell in cells for part in re.split("[;|\n]", cell) if (value := part.strip())]


def _sheet_tables(file: File, known: Container[str]) -> Iterator[Table]:
    """The sheets with a known column, else the first: the others are covers, notes and charts."""
    from .workbooks import sheets

    found = {
        name: table
        for name, rows in sheets(file)
        if (table := Table.of(f"{file}, sheet {name}, row", filled_rows(file, rows), known, ragged=True))
    }
    chosen = [name for name, table in found.items() if _known_cells(table.header, known)] or list(found)[:1]
    for name, table in found.items():
        if name in chosen:
            yield table
        else:
            file.progress.note(f"Skipped sheet {name} of {file}: none of its columns has a known name.")


def _csv_rows(file: File, blocks: Iterable[str], dialect: _Dialect) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS))
    reader = csv.reader(
        lines(file, blocks),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )

    def numbered() -> Iterator[tuple[int, list[str]]]:
        start = 1
        try:
            for cells in reader:
                if cells:
                    yield start, cells
                start = reader.line_num + 1
        except csv.Error as error:
            if "limit" in str(error):
                raise InputError(f"{file.place(start)}: {TOO_LONG}") from None
            raise InputError(f"{file.place(start)}: {_BAD_QUOTES}") from error

    return filled_rows(file, numbered())


def _fit(file: File, head: str, dialect: _Dialect, known: Container[str]) -> tuple[float, ...]:
    """How well a dialect explains the first rows: known names, then rows as long as the header."""
    sample: list[Row] = []
    broken = False
    try:
        for row in islice(_csv_rows(file, [head], dialect), _SAMPLE_ROWS):
            sample.append(row)
    except InputError as error:
        # The head of a file may end inside a long cell.
        broken = "end of data" not in str(error.__cause__)
    if not sample:
        return ()
    header, *rows = sample[_header_position(sample, known) :]
    width = len(header.cells)
    even = (1 + sum(len(row.cells) == width for row in rows)) / (1 + len(rows) + broken)
    # Cells that are whole quotations show that quoting is in use, so a break in it must be reported.
    misread = not dialect.quoted and any(cell[:1] == '"' == cell[-1:] for row in sample for cell in row.cells)
    return not misread, _known_cells(header, known), width > 1 and even > 0.6, even, width


def _header_position(sample: Sequence[Row], known: Container[str]) -> int:
    """The row with the most known names, or else the first that is as wide as the table."""
    extents = [extent(row) for row in sample]
    usual = median_low(extents) if len(sample) > 2 else max(extents)
    first_wide = next(at for at, width in enumerate(extents) if width >= usual)

    def rank(at: int) -> tuple[int, bool]:
        names = _known_cells(sample[at], known)
        # One word such as "text" among the data does not make a header, but it does under a title.
        stands_out = at <= first_wide or names > 1 or extents[at] > max(extents[:at])
        stands_out |= at == 1 == extents[0] and sample[0].line + 1 < sample[1].line
        return names * stands_out, at == first_wide

    return max(range(len(sample)), key=rank)


def _known_cells(row: Row, known: Container[str]) -> int:
    return len({name for cell in row.cells if len(cell) < 100 and (name := plain(cell)) in known})
