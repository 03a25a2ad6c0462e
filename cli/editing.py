"""What the commands that edit share."""

import getpass
import os
from contextlib import suppress

import click

from ..engine.state.changesets import EditCounts
from .output import counted


def author_name() -> str:
    """Who the history says made a change."""
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return os.environ.get("ABOUTNESS_AUTHOR") or getpass.getuser()
    return ""


def counted_edits(counts: EditCounts) -> str:
    """Empty if there are none."""
    kinds = (counts.tree_edits, "edit", "the tree"), (counts.corrections, "correction", "documents")
    return " and ".join(f"{counted(count, noun)} of {what}" for count, noun, what in kinds if count)


def print_written(written: int | None) -> None:
    if written is None:
        click.echo("Another run is working on the index, and will rewrite the documents before it ends.")
    else:
        click.echo(f"Rewrote {counted(written, 'document')}.")
