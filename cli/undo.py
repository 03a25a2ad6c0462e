"""aboutness undo"""

import click

from ..engine.connection import Engine
from .connection import with_engine
from .editing import author_name, print_written
from .history import print_changeset
from .options import workers_option
from .output import json_option, print_json, showing_progress


@click.command("undo")
@click.argument("index")
@click.argument("revision", type=click.IntRange(1), required=False)
@workers_option
@json_option
@with_engine
def command(engine: Engine, index: str, revision: int | None, workers: int | None, as_json: bool) -> None:
    """Take back the latest edit, or a REVISION that `history` lists. An undo can be undone."""
    from ..ingest.editing.editor import Editor

    editor = Editor(engine, index, workers=workers)
    with showing_progress() as progress:
        applied = editor.undo(revision, author=author_name(), progress=progress)
    changeset = editor.log.changeset(applied.revision)
    if as_json:
        return print_json(
            {"revision": applied.revision, "undoes": changeset.undoes, "written": applied.written}
        )
    print_changeset(changeset)
    print_written(applied.written)
