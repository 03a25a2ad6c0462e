"""aboutness import"""

from typing import Any

import click

from ..engine.connection import Engine
from ..engine.state.store import Store
from .connection import with_engine
from .options import destination_options, rate_option, workers_option
from .output import json_option, printable, showing_progress
from .summary import print_summary


@click.command("import")
@click.argument("index")
@click.argument("file")
@destination_options
@click.option("--yes", "-y", is_flag=True, help="Do not ask before replacing a model.")
@workers_option
@rate_option
@json_option
@with_engine
def command(engine: Engine, index: str, file: str, yes: bool, as_json: bool, **options: Any) -> None:
    """Enrich INDEX with what `export` wrote to FILE, without fitting.

    An index that is not enriched needs --in-place or --into. One that is gets the file's model and settings
    in place of its own, and the file's edits beside its own.
    """
    from ..ingest.transfer import import_enrichment, read_archive

    into = options["into"]
    archive = read_archive(file)
    if not yes and Store.written_to(engine, index, options["in_place"], into):
        question = f"Replace the model and settings of {into or index} with those of {archive.source}?"
        click.confirm(printable(f"{question} Its own edits are kept."), abort=True, err=True)
    with showing_progress() as progress:
        summary = import_enrichment(engine, index, archive, progress=progress, **options)
    print_summary(summary, as_json)
