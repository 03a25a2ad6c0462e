"""CSV for spreadsheets, in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import click

from ..mappings.spreadsheets import without_formulas

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def print_csv(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    """UTF-8 CSV on standard output. Text that would start a formula gets an apostrophe before it."""
    table = io.StringIO()
    writer = csv.writer(table)
    if header:
        writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    click.echo(table.getvalue().encode(), nl=False)


def _inert(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    return without_formulas(_CONTROLS.sub(" ", str(value)))
