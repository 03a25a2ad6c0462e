"""`aboutness enrich`."""

from typing import Any

import click

from ..engine.connection import Engine
from ..mappings import Json
from .connection import with_engine
from .options import destination_options, rate_option, workers_option
from .output import json_option, showing_progress
from .settings import settings_options
from .summary import print_summary


@click.command("enrich")
@click.argument("index")
@destination_options
@click.option("--refit", is_flag=True, help="Fit the model again, to the documents as they are now.")
@settings_options
@workers_option
@rate_option
@click.option("--scheduler", metavar="ADDRESS", help="Run the workers' tasks on this Dask cluster.")
@json_option
@with_engine
def command(engine: Engine, index: str, settings: Json, as_json: bool, **options: Any) -> None:
    """Work out what each document of INDEX is about, and write it back under `about`.

    INDEX may be an index, an alias, a data stream or a pattern. The first run needs --in-place or --into.
    The destination and the settings are stored, so later runs need only INDEX, and write only what changed.
    """
    from ..ingest.enrich import enrich

    with showing_progress() as progress:
        summary = enrich(engine, index, progress=progress, **options, **settings)
    print_summary(summary, as_json)
