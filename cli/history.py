"""aboutness history"""

import click

from ..engine.connection import Engine
from ..engine.state.changesets import Changeset
from ..engine.state.edit_log import EditLog
from ..engine.state.store import Store
from .connection import with_engine
from .output import json_option, print_json, printable

_SHOWN_LINES = 5


@click.command("history")
@click.argument("index")
@click.argument("revision", type=click.IntRange(1), required=False)
@click.option("--limit", type=click.IntRange(1), help="List only this many, the latest.")
@json_option
@with_engine
def command(engine: Engine, index: str, revision: int | None, limit: int | None, as_json: bool) -> None:
    """List the edits of the tree and of documents, newest first, or print one REVISION in full."""
    (store := Store(engine, index)).state()  # A mistyped name is an error, not an empty history.
    log = EditLog(store)
    changesets = [log.changeset(revision)] if revision else log.history(limit)
    if as_json:
        return print_json([changeset.to_json() for changeset in changesets])
    for changeset in changesets:
        print_changeset(changeset, None if revision else _SHOWN_LINES)
    if not changesets:
        click.echo(f"{printable(index)} has no edits.", err=True)


def print_changeset(changeset: Changeset, most_lines: int | None = _SHOWN_LINES) -> None:
    marks = [f"undoes {changeset.undoes}"] * bool(changeset.undoes) + ["(undone)"] * changeset.is_undone
    click.echo(
        printable(
            "  ".join(filter(None, [str(changeset.revision), changeset.time, changeset.author, *marks]))
        )
    )
    lines = list(map(str, changeset.corrections)) or changeset.note.split("\n")
    for line in lines[:most_lines]:
        click.echo(f"    {printable(line)}")
    if more := len(lines) - len(lines[:most_lines]):
        click.echo(f"    and {more:,} more")
