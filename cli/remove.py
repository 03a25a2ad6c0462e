"""`aboutness remove`."""

from collections.abc import Iterator

import click

from ..engine.connection import Engine
from ..engine.remove import Removal, Removed
from ..errors import UnsafeError
from .connection import with_engine
from .editing import counted_edits
from .output import json_option, print_json, printable, showing_progress
from .summary import print_reasons


@click.command("remove")
@click.argument("index")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
@with_engine
def command(engine: Engine, index: str, yes: bool, as_json: bool) -> None:
    """Undo the enrichment of INDEX: take `about` out of its documents, and delete the model and edits.

    A copy made with --into is deleted only when INDEX is that copy.
    """
    with showing_progress() as progress:
        removal = Removal(engine, index, progress)
    if not yes:
        if edits := counted_edits(removal.edits):
            warning = f"This deletes {edits} for good. `aboutness export {index} FILE` saves them."
            click.echo(printable(warning), err=True)
        click.confirm(printable(_question(removal)), abort=True, err=True)
    with showing_progress() as progress:
        removed = removal.perform(progress)
    if as_json:
        print_json(vars(removed) | {"skipped": removed.skipped.total, "reasons": removed.skipped.report()})
    else:
        for line in _report(removed, removal):
            click.echo(printable(line))
        print_reasons("skipped", removed.skipped.report())
    if removed.skipped.total:
        raise UnsafeError(
            f"{removed.skipped.total:,} documents still have their fields. "
            "Mend the cause, then run this again."
        )


def _question(removal: Removal) -> str:
    if removal.is_copy:
        return f"Delete the index {removal.index}, which is an enriched copy, and its model?"
    owners = " and ".join(store.destination for store in removal.stores) or removal.index
    if removal.holders:
        models = f", and delete the model of {owners}" if removal.stores else ""
        return f"Take 'about' out of the documents of {removal.index}{models}?"
    return f"Delete the model of {owners}?"


def _report(removed: Removed, removal: Removal) -> Iterator[str]:
    if removal.holders or removed.cleared:
        yield f"Cleared {removed.cleared:,} documents. The mapping stays: an engine cannot drop one."
    if removed.deleted_copy:
        yield f"Deleted the copy {removed.deleted_copy}."
    if removed.models:
        yield "Deleted the model." if removed.models == 1 else f"Deleted {removed.models} models."
    if edits := counted_edits(removed.edits):
        yield f"Deleted {edits}."
    for copy in removed.kept_copies:
        yield f"Kept the copy {copy}. `aboutness remove {copy}` deletes it."
    for name in removed.kept_models:
        yield f"Kept the model of {name}, which has other documents too. Its next run enriches these again."
