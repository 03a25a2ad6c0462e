"""aboutness facets"""

from collections.abc import Sequence
from dataclasses import replace

import click

from ..engine.connection import Engine
from ..mappings import UNSURE_BELOW
from ..mappings.languages import language_name
from ..plugin import FACETS, Collection, Confidence, Counts, Facet, Results
from ..plugin.counts.values import Value, walk
from ..plugin.requests.facet_kinds import UNLABELLED, UNSURE
from .connection import with_engine
from .options import selection_options
from .output import counted, json_option, print_json, print_table
from .unknown_names import note_unknown_names

TOP = 10
MOST_TOP = 1000
OTHER_LANGUAGES = "For others, give --language CODE or --language all."
_HEADINGS = {"keyphrase": "Keyphrases", "label": "Labels", "confidence": "Confidence", "cluster": "Clusters"}


def open_collection(engine: Engine, index: str, facets: Sequence[Facet] = FACETS) -> Collection:
    """Says which indices its counts will lack."""
    collection = Collection(engine, index, facets=facets)
    for closed in collection.closed():
        click.echo(f"Leaving out {closed}, which is closed.", err=True)
    return collection


def print_facets(engine: Engine, index: str, query: str = "") -> None:
    _print(open_collection(engine, index).search(query, size=0), TOP)


def _print(results: Results, top: int) -> None:
    click.echo(counted(results.total, "document"))
    if results.language:
        click.echo(f"Values in {language_name(results.language)}. {OTHER_LANGUAGES}")
    languages = results.facets["language"]
    sections = {
        "Languages": _rows(languages[:top] if len(languages) > 1 else []),
        "Distinctive keyphrases": _rows(results.distinctive.get("keyphrase", [])[:top]),
        "Concepts": _concept_rows(results.facets["concept"], top),
        **{heading: _rows(results.facets[name][:top]) for name, heading in _HEADINGS.items()},
        "Related concepts": [(value.count, value.value) for value in results.related[:top]],
    }
    for heading, rows in sections.items():
        if rows:
            click.secho(f"\n{heading}", bold=True)
            print_table(("", *row) for row in rows)


def _rows(values: list[Value]) -> list[tuple[int, str]]:
    return [(value.count, value.label) for value in values]


def _concept_rows(tree: list[Value], top: int) -> list[tuple[int, str]]:
    """The commonest at any level. A parent is at least as common as its child, so it comes along."""
    everything = list(walk(tree))
    ranked = sorted(everything, key=lambda entry: (-entry[1].count, entry[0]))
    shown = {value.value for _, value in ranked[:top]} | {
        value.value for _, value in everything if value.selected
    }
    return [(value.count, "  " * depth + value.label) for depth, value in everything if value.value in shown]


@click.command("facets")
@click.argument("index")
@click.argument("query", default="")
@selection_options
@click.option("--unsure", is_flag=True, help="Only documents whose likeliest label is in doubt.")
@click.option(
    "--unlabelled", is_flag=True, help="Only documents that got no label. With --unsure, both kinds."
)
@click.option(
    "--unsure-below",
    type=click.FloatRange(0, 1),
    default=UNSURE_BELOW,
    show_default=True,
    help="The probability under which a label is in doubt.",
)
@click.option(
    "--min-coherence", type=click.FloatRange(0, 1), default=0, help="Only documents that fit so well."
)
@click.option(
    "--top", type=click.IntRange(1, MOST_TOP), default=TOP, show_default=True, help="Values a facet."
)
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    query: str,
    unsure: bool,
    unlabelled: bool,
    unsure_below: float,
    min_coherence: float,
    top: int,
    as_json: bool,
    **selected: tuple[str],
) -> None:
    """Count facet values for the documents that have all the words of QUERY.

    Repeating an option selects any of its values. Different options must all hold.
    """
    facets = [replace(f, size=max(f.size, top) if f.is_tree else top) for f in FACETS]
    facets = [replace(f, unsure_below=unsure_below) if isinstance(f, Confidence) else f for f in facets]
    confidence = [UNSURE] * unsure + [UNLABELLED] * unlabelled
    collection = open_collection(engine, index, facets)
    results = collection.search(
        query, {**selected, "confidence": confidence}, coherence=(min_coherence, 1), size=0
    )
    note_unknown_names(collection, selected)
    if as_json:
        print_json({name: getattr(results, name) for name in ("total", *Counts.__annotations__)})
    else:
        _print(results, top)
