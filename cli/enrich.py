"""`aboutness enrich`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

from ..engine.connection import Engine
from ..engine.state.checkpoints import refit_advice
from ..mappings import Json
from ..mappings.languages import ENGLISH, NAMES, language_name
from .connection import with_engine
from .options import destination_options, rate_option, workers_option
from .output import json_option, print_json, printable, showing_progress
from .settings import settings_options

if TYPE_CHECKING:
    from ..ingest.jobs.summary import Summary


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
    if as_json:
        print_json(summary.to_json())
    else:
        print_summary(summary)


def print_summary(summary: "Summary") -> None:
    click.echo(printable(summary))
    print_languages(summary.languages)
    print_reasons("skipped", summary.reasons.report())
    print_reasons("with empty fields", summary.empty.report())
    print_unavailable(summary.destination, summary.unavailable)
    if summary.pending:
        click.echo(
            f"  {summary.pending:,} changes are too recent, or not yet searchable. The next run takes them."
        )
    if advice := refit_advice(summary.destination, summary.documents, summary.fitted_on, summary.newcomers):
        click.echo(printable(advice))


def print_languages(documents: Mapping[str, int]) -> None:
    if documents.keys() - {ENGLISH}:
        listed = ", ".join(f"{count:,} in {language_name(code)}" for code, count in documents.items())
        click.echo(printable(f"  {listed}"))


def print_unavailable(index: str, unavailable: Mapping[str, str]) -> None:
    for code, why in unavailable.items():
        click.echo(printable(f"{language_name(code)} got no fields. {why}"))
    if unavailable.keys() & NAMES.keys():
        click.echo(printable(f"Then run `aboutness enrich {index} --refit`."))


def print_reasons(what: str, report: Iterable[Json]) -> None:
    for entry in report:
        more = ", ..." if entry["documents"] > len(entry["examples"]) else ""
        examples = f" ({', '.join(entry['examples'])}{more})" if entry["examples"] else ""
        click.echo(printable(f"  {entry['documents']:,} {what}: {entry['reason']}{examples}"))
