"""aboutness terms"""

from dataclasses import asdict

import click

from ..engine.connection import Engine
from ..ingest.methods.registry import TERMS
from ..ingest.terms import DEFAULT, index_terms
from ..mappings import Json
from .connection import with_engine
from .csv_output import print_csv
from .options import workers_option
from .output import json_option, print_json, print_table, showing_progress
from .settings import curation_options, field_options, parameter_options


@click.command("terms")
@click.argument("index")
@click.option(
    "--method", metavar="NAME", default=DEFAULT, show_default=True, help=f"One of: {', '.join(TERMS)}."
)
@click.option("--top", type=int, default=50, show_default=True, help="Terms for each language and label.")
@click.option(
    "--contrast",
    metavar="INDEX",
    multiple=True,
    help="For term-extractor: an index to compare with. Repeatable.",
)
@workers_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_option
@field_options
@parameter_options
@curation_options
@with_engine
def command(
    engine: Engine,
    index: str,
    method: str,
    top: int,
    contrast: tuple[str, ...],
    workers: int | None,
    as_csv: bool,
    as_json: bool,
    settings: Json,
) -> None:
    """Rank the domain terms of an index, enriched or not. With --label-field, rank those of each label."""
    if as_csv and as_json:
        raise click.UsageError("Choose either --csv or --json.")
    options = {"by_label": bool(settings.get("label_field")), "contrast": contrast, "workers": workers}
    with showing_progress() as progress:
        found = index_terms(engine, index, method, top, progress=progress, **options, **settings)
    rows = [
        {
            name: _short(value) if isinstance(value, float) else value
            for name, value in asdict(term).items()
            if value is not None
        }
        for term in found
    ]
    columns = [
        name for name in ("language", "label", "term", "score", "share") if any(name in row for row in rows)
    ]
    cells = [[row.get(name, "") for name in columns] for row in rows]
    if as_json:
        print_json(rows)
    elif as_csv:
        print_csv(cells, columns)
    elif rows:
        print_table(cells, columns)
    else:
        click.echo(f"Found no term in {index}. Check --text-field, or add more text.", err=True)


def _short(value: float) -> float:
    return float(f"{value:.5g}")
