"""What the commands that edit share."""

import getpass
import os
from contextlib import suppress
from pathlib import Path

import click

from ..engine.state.changesets import EditCounts
from ..errors import InputError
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


def save(name: str, content: bytes) -> None:
    """All of it or nothing. "-" is standard output."""
    try:
        with click.open_file(name, "wb", atomic=name != "-" and not Path(name).is_char_device()) as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}. Choose another place.") from None


def print_written(written: int | None) -> None:
    if written is None:
        click.echo("Another run is working on the index, and will rewrite the documents before it ends.")
    else:
        click.echo(f"Rewrote {counted(written, 'document')}.")
