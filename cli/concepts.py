"""aboutness concepts"""

import click

from ..engine.connection import Engine
from ..plugin import Collection
from ..plugin.concepts import to_skos
from ..plugin.counts import walk
from .connection import with_engine
from .output import json_option, print_json, print_table


@click.command("concepts")
@click.argument("index")
@click.option("--depth", type=click.IntRange(1), help="Print only this many levels of the tree.")
@click.option("--skos", is_flag=True, help="Print a SKOS concept scheme, in Turtle.")
@click.option("--base", metavar="URI", default="", help="What the concepts' URIs start with, for --skos.")
@json_option
@with_engine
def command(engine: Engine, index: str, depth: int | None, skos: bool, base: str, as_json: bool) -> None:
    """Print the concept tree with its counts of documents, or export it."""
    if skos and as_json:
        raise click.UsageError("Choose either --skos or --json.")
    collection = Collection(engine, index)
    if skos:
        click.echo(to_skos(collection.concepts(), index, base=base, language=collection.settings().language))
    elif as_json:
        print_json(collection.concepts())
    elif tree := collection.tree():
        levels = ((level, value) for level, value in walk(tree) if depth is None or level < depth)
        print_table((value.count, "  " * level + value.label) for level, value in levels)
    else:
        click.echo(
            f"No document of {index} has a concept. Add more text, then run 'enrich --refit'.", err=True
        )
