"""Printing: data goes to standard output, progress to standard error."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from ..progress import Progress

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_REDRAWS_PER_SECOND = 4


def printable(value: object) -> str:
    """The value as one line that cannot steer a terminal."""
    return _CONTROLS.sub(" ", str(value))


def counted(count: int, noun: str) -> str:
    """As in "1 document" and "1,200 documents"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_json(data: object) -> None:
    from ..engine.connection import dumps

    click.echo(dumps(data))


def print_table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    """Aligned columns, with numbers to the right."""
    table = ([header] if header else []) + list(rows)
    cells = [[printable(value) for value in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        columns = zip(row, widths, table[-1], strict=True)
        padded = (
            text.rjust(n) if isinstance(kind, int | float) else text.ljust(n) for text, n, kind in columns
        )
        click.echo("  ".join(padded).rstrip())


class _Lines(Progress):
    def note(self, message: str) -> None:
        click.echo(printable(message), err=True)

    def start(self, step: str, total: int | None = None) -> None:
        self.note(f"{step}...")


class _Bars(Progress):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self.bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            refresh_per_second=_REDRAWS_PER_SECOND,
        )

    def note(self, message: str) -> None:
        self.bars.console.print(printable(message), markup=False, highlight=False, emoji=False)

    def start(self, step: str, total: int | None = None) -> None:
        # Its thread starts no sooner than this, since workers can be forked only while there is none.
        self.bars.start()
        self.finish_step()
        self.bars.add_task(printable(step), total=total)

    def advance(self, amount: int = 1) -> None:
        self.bars.advance(self.bars.task_ids[-1], amount)

    def finish_step(self) -> None:
        for task in self.bars.task_ids[-1:]:
            self.bars.update(task, total=1, completed=1)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Bars in a terminal, one line a step elsewhere."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    shown = _Bars()
    try:
        yield shown
        shown.finish_step()
    finally:
        shown.bars.stop()
