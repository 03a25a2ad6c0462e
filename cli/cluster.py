"""`aboutness cluster`."""

import click

from ..engine.connection import Engine
from .connection import with_engine
from .enriching_first import enriched
from .options import destination_options, workers_option
from .output import json_option, print_json, print_table, showing_progress


@click.command("cluster")
@click.argument("index")
@click.option("--clusters", "-k", "count", type=int, help="How many; without it, a number is chosen.")
@destination_options
@workers_option
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    count: int | None,
    in_place: bool,
    into: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Sort documents into named groups by their meaning, and write each one's to about.cluster.

    With --in-place or --into, INDEX is enriched first.
    """
    from ..ingest.classification.cluster import check_count, cluster

    check_count(count)
    with showing_progress() as progress:
        index = enriched(engine, index, in_place, into, progress, workers=workers)
        clusters, summary = cluster(engine, index, count, workers=workers, progress=progress)
        progress.note(str(summary))
    if as_json:
        print_json(clusters)
    else:
        rows = (
            [round(100 * one["share"], 1), one["name"], one["id"], one["typical"][0]["title"]]
            for one in clusters
        )
        print_table(rows, ["%", "cluster", "id", "typical document"])
