"""aboutness vocabulary"""

from dataclasses import astuple

import click

from ..engine.connection import Engine
from ..ingest.methods.registry import VOCABULARIES
from ..ingest.vocabulary import Reduced, index_vocabulary
from ..mappings import Json
from .connection import with_engine
from .csv_output import print_csv
from .options import workers_option
from .output import json_option, print_json, print_table, printable, showing_progress
from .settings import curation_options, field_options, parameter_options

_COLUMNS = ("word", "weight", "documents")
_FIGURES = "method size terms removed pairs selected_pairs pairs_removed indexed_pairs indexed_pairs_removed"
_SUPPORT_DIGITS = 3


@click.command("vocabulary")
@click.argument("index")
@click.option(
    "--method", metavar="NAME", help=f"One of: {', '.join(VOCABULARIES)}.  [default: the enrichment's, or tp]"
)
@click.option(
    "--top",
    type=click.IntRange(0),
    default=25,
    show_default=True,
    help="Words in the table. JSON and exports have all.",
)
@click.option(
    "--cost",
    is_flag=True,
    help="Measure how well the labels can be learned from the words. With no --method, for every method.",
)
@click.option(
    "--export",
    type=click.Choice(["keep", "words", "csv"]),
    help="Print a 'keep' token filter as JSON, the word file for one, or CSV.",
)
@workers_option
@json_option
@field_options
@parameter_options
@curation_options
@with_engine
def command(
    engine: Engine,
    index: str,
    method: str | None,
    top: int,
    cost: bool,
    export: str | None,
    workers: int | None,
    as_json: bool,
    settings: Json,
) -> None:
    """Show or export the reduced vocabulary of an index, enriched or not."""
    if export and (as_json or cost):
        raise click.UsageError("--export prints only the words. Leave out --json and --cost.")
    options = {"spellings": export in ("keep", "words"), "cost": cost, "workers": workers}
    with showing_progress() as progress:
        reduced = index_vocabulary(engine, index, method, progress=progress, **options, **settings)
    if export == "keep":
        print_json(reduced.keep_filter())
    elif export == "words":
        click.echo("".join(f"{printable(word)}\n" for word in reduced.spellings).encode(), nl=False)
    elif export == "csv":
        print_csv(map(astuple, reduced.words), _COLUMNS)
    elif as_json:
        print_json(_to_json(reduced))
    else:
        _print_report(reduced, top)


def _figures(reduced: Reduced) -> Json:
    cost = {"cost": reduced.cost} if reduced.cost else {}
    return {name: getattr(reduced, name) for name in _FIGURES.split()} | cost


def _to_json(reduced: Reduced) -> Json:
    extras = {"sets": reduced.sets, "others": list(map(_figures, reduced.others))}
    return _figures(reduced) | {"words": reduced.words} | {name: one for name, one in extras.items() if one}


def _print_report(reduced: Reduced, top: int) -> None:
    click.echo(
        f"{reduced.method} keeps {reduced.size:,} of {reduced.terms:,} terms "
        f"({reduced.removed:.1%} removed).\n"
        f"Of {reduced.pairs:,} document-term pairs, {reduced.selected_pairs:,} pass its test "
        f"({reduced.pairs_removed:.1%} removed), and {reduced.indexed_pairs:,} have a kept term "
        f"({reduced.indexed_pairs_removed:.1%} removed)."
    )
    if reduced.cost:
        click.echo(
            f"The labels are learned with a micro F1 of {reduced.cost.reduced:.1%} from these words, "
            f"and {reduced.cost.whole:.1%} from all words."
        )
    if reduced.others:
        click.echo()
        print_table(map(_cost_row, (reduced, *reduced.others)), ("method", "size", "removed %", "micro F1"))
    if words := reduced.words[:top]:
        click.echo()
        print_table(((word.word, round(word.weight, 2), word.documents) for word in words), _COLUMNS)
    if sets := reduced.sets[:top]:
        click.echo()
        print_table(
            ((", ".join(one.words), round(one.support, _SUPPORT_DIGITS)) for one in sets), ("set", "support")
        )


def _cost_row(reduced: Reduced) -> tuple[str, int, float, float]:
    assert reduced.cost
    return reduced.method, reduced.size, round(100 * reduced.removed, 1), round(100 * reduced.cost.reduced, 1)
