"""`aboutness correct`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ..engine.connection import Engine
from ..errors import InputError
from ..mappings.corrections import KINDS
from .connection import with_engine
from .editing import author_name
from .options import Command
from .output import counted, json_option, print_json, print_table, printable, showing_progress

if TYPE_CHECKING:
    from ..ingest.correct import Corrected, CorrectedDocument

_VALUES = {"keyphrases": "PHRASE", "concepts": "CONCEPT", "labels": "CLASS"}


def _verdict_options(function: Command) -> Command:
    for field, kind in reversed(KINDS.items()):
        by = ", by its path, id or label" if field == "concepts" else ""
        for verb, text in (("reject", "Never give it this"), ("add", "Always give it this")):
            text = f"{text} {kind}{by}. Repeatable."
            option = click.option(
                f"--{verb}-{kind}", f"{verb}_{field}", metavar=_VALUES[field], multiple=True, help=text
            )
            function = option(function)
    return function


@click.command("correct")
@click.argument("index")
@click.argument("id", required=False)
@_verdict_options
@click.option("--reset", is_flag=True, help="Withdraw the document's earlier corrections.")
@click.option("--routing", help="The document's routing, if several have its id.")
@click.option(
    "--csv", "--file", "file", metavar="FILE", help="In place of ID: a table of corrections, as CSV or xlsx."
)
@click.option("--new-classes", is_flag=True, help="Take labels that the classifier does not know.")
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    id: str | None,
    reset: bool,
    routing: str | None,
    file: str | None,
    new_classes: bool,
    as_json: bool,
    **values: Sequence[str],
) -> None:
    """Correct the keyphrases, concepts or labels of a document, or of many from a table.

    The documents are written at once, and keep their corrections from then on. With an ID and no options,
    it prints the document's fields and corrections. A table has the column id, and columns named as the
    options are, such as add_label.
    """
    from ..ingest.correct import correct, correct_from

    if (id is None) == (file is None) or (file and (reset or routing or any(values.values()))):
        raise InputError("Give either a document's ID and its corrections, or --csv FILE.")
    with showing_progress() as progress:
        common = {"author": author_name(), "new_classes": new_classes, "progress": progress}
        if id is None:
            corrected = correct_from(engine, index, file or "", **common)
        else:
            corrected = correct(engine, index, id, reset=reset, routing=routing, **values, **common)
    if as_json:
        print_json(corrected)
        return
    if id is not None:
        for document in corrected.documents:
            _print_document(document)
    if file or reset or any(values.values()):
        click.echo(printable(_summary(corrected, index)), err=id is not None)


def _print_document(document: "CorrectedDocument") -> None:
    about = document.about
    rows = [[field, "; ".join(about.get(field, ()))] for field in KINDS if field in about]
    rows += [
        ["added" if one.is_added else "rejected", f"{one.value} ({KINDS[one.field]})"]
        for one in document.corrections
    ]
    print_table(rows)


def _summary(corrected: "Corrected", index: str) -> str:
    if corrected.revision is None:
        return "Nothing new: all of that was in force already."
    stored = corrected.corrections
    documents = {(one.index, one.id, one.routing) for one in stored}
    return (
        f"Stored {counted(len(stored), 'correction')} of {counted(len(documents), 'document')}. "
        f"To take that back: aboutness undo {index} {corrected.revision}"
    )
