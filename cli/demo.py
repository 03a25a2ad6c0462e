"""`aboutness demo`"""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from ..engine.connection import Engine
from ..engine.local.node import Node
from ..engine.transport.address import is_named
from ..mappings import KEYPHRASES
from .connection import connection_options
from .facets import print_facets
from .options import PORTS
from .output import printable, showing_progress
from .summary import print_summary

_REUTERS_QUERY = "oil"


@click.command("demo")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--language", metavar="CODES", help="The languages of your files.  [default: auto]")
@click.option("--port", type=PORTS, default=0, help="The page's port.  [default: a free one]")
@connection_options
def command(paths: tuple[Path, ...], language: str | None, port: int, connection: dict[str, Any]) -> None:
    """Load your files, or else Reuters news, enrich them and show the facets.

    It starts the local node unless an engine is named, and uses an index of its own. In a terminal it ends
    by opening the search page.
    """
    from ..ingest.enrich import enrich
    from ..ingest.jobs.demo import load_demo

    is_local = not is_named(connection["url"], connection["cloud_id"])
    with showing_progress() as progress:
        if is_local:
            Node.default().start(progress)
        engine = Engine(**connection)
        index = load_demo(engine, paths, progress)
        settings: dict[str, Any] = {"language": language} if language else {}
        summary = enrich(engine, index, in_place=True, progress=progress, **settings)
    print_summary(summary)

    query = _commonest_keyphrase(engine, index) if paths else _REUTERS_QUERY
    click.secho(f'\nFacets for "{printable(query)}" in {index}: ', bold=True, nl=False)
    print_facets(engine, index, query)

    _suggest(index, engine.url if is_local else None)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from .serve import serve

        click.echo("\nOpening the page. Stop serving it with Ctrl-C.", err=True)
        serve(engine, index, port=port, open_browser=True)


def _suggest(index: str, local_url: str | None) -> None:
    # After `make demo`, the program is in a virtual environment that is not on the path.
    program = "aboutness" if shutil.which("aboutness") else sys.argv[0]
    click.echo(f"\nNext: {program} facets {index} WORDS\n      {program} serve {index}", err=True)
    if local_url:
        caution = "" if Node.default().is_private else ", open to this machine's users,"
        click.echo(f"The local node stays at {local_url}{caution} until: {program} local stop", err=True)


def _commonest_keyphrase(engine: Engine, index: str) -> str:
    body = {"size": 0, "aggs": {"top": {"terms": {"field": KEYPHRASES, "size": 1}}}}
    return next(
        (bucket["key"] for bucket in engine.search(index, body)["aggregations"]["top"]["buckets"]), ""
    )
