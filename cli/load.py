from dataclasses import asdict

import click

from ..engine.connection import Engine
from ..ingest.load import load
from ..ingest.readers.dates import ORDERS, DateOrder
from .connection import with_engine
from .output import json_option, print_json, printable, showing_progress


@click.command("load")
@click.argument("index")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--shards", type=click.IntRange(1), help="How many shards a new index gets.")
@click.option("--replace", is_flag=True, help="Overwrite a stored document that has the same id and differs.")
@click.option(
    "--date-order",
    type=click.Choice(ORDERS),
    help="Whether 01/02/2024 has the day first or the month.  [default: as other dates show]",
)
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    paths: tuple[str, ...],
    shards: int | None,
    replace: bool,
    date_order: DateOrder | None,
    as_json: bool,
) -> None:
    """Index documents from files.

    Reads JSON Lines, JSON, CSV, xlsx, Parquet, text, Markdown, HTML, PDF, DOCX, .eml and mbox (also
    gzipped), folders of them, and standard input for "-". Loading the same files again changes nothing.
    Exits with 1 if a record was not loaded.
    """
    with showing_progress() as progress:
        loaded = load(engine, index, paths, progress, shards=shards, replace=replace, date_order=date_order)
    if as_json:
        print_json(asdict(loaded))
    else:
        click.echo(printable(f"{index}: {loaded}."))
    if loaded.failed:
        raise SystemExit(1)
