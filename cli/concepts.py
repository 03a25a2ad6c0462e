"""aboutness concepts"""

import click

from ..engine.connection import Engine
from ..mappings import PATH_SEPARATOR
from ..plugin.counts.values import walk
from ..plugin.export.skos import to_skos
from .connection import with_engine
from .facets import open_collection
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
    collection = open_collection(engine, index)

    def is_shown(path: str) -> bool:
        return depth is None or path.count(PATH_SEPARATOR) < depth

    if skos or as_json:
        concepts = [concept for concept in collection.concepts() if is_shown(concept.path)]
        if as_json:
            print_json(concepts)
        else:
            click.echo(to_skos(concepts, index, base=base, language=collection.settings().language))
    elif tree := collection.tree():
        print_table((one.count, "  " * level + one.label) for level, one in walk(tree) if is_shown(one.value))
    else:
        click.echo(
            f"No document of {index} has a concept. Add more text, then run 'enrich --refit'.", err=True
        )
