"""`aboutness review`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ..engine.connection import Engine
from ..mappings.limits import SUGGESTIONS
from ..mappings.spreadsheets import guarded
from .connection import with_engine
from .csv_output import print_csv
from .options import workers_option
from .output import json_option, print_json, print_table, printable, showing_progress

if TYPE_CHECKING:
    from ..ingest.review import ReviewItem

_HEADING_CHARACTERS = 70
_TO_FILL_IN = "add_label", "reject_label"


@click.command("review")
@click.argument("index")
@click.option(
    "--suggestions",
    type=click.IntRange(0, SUGGESTIONS),
    default=100,
    show_default=True,
    help="How many unlabelled documents to list.",
)
@click.option("--only", type=click.Choice(["doubted", "unlabelled"]), help="List one kind.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, to fill in and give to `correct`.")
@workers_option
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    suggestions: int,
    only: str | None,
    workers: int | None,
    as_csv: bool,
    as_json: bool,
) -> None:
    """List the labels that the classifier doubts, and the unlabelled documents that would teach it most.

    It repeats the last training on the labels as they are now, and stores nothing.
    """
    from ..ingest.review import review

    if as_csv and as_json:
        raise click.UsageError("Choose either --csv or --json.")
    with showing_progress() as progress:
        found = review(engine, index, suggestions, progress, workers=workers)
    items = [item for item in found if only in (None, item.reason)]
    if as_json:
        print_json(items)
    elif as_csv:
        _print_sheet(items)
    elif items:
        print_table(map(_row, items), ["reason", "id", "labelled", "predicted", "confidence", "title"])
    click.echo(printable(_summary(items, index, as_csv)), err=True)


def _row(item: "ReviewItem") -> list[object]:
    heading = (item.title or item.text)[:_HEADING_CHARACTERS]
    return [
        item.reason,
        item.id,
        ", ".join(item.labels),
        ", ".join(item.predicted),
        f"{item.confidence:.2f}",
        heading,
    ]


def _print_sheet(items: Sequence["ReviewItem"]) -> None:
    """It says where each document is only if an id might not."""
    is_spread = len({item.index for item in items}) > 1
    places = ["index"] * is_spread + ["routing"] * any(item.routing for item in items)
    rows = (
        [
            guarded(item.id),
            item.reason,
            item.title,
            item.text,
            *(guarded("; ".join(labels)) for labels in (item.labels, item.predicted)),
            item.confidence,
            *("" for _ in _TO_FILL_IN),
            *(guarded(getattr(item, place) or "") for place in places),
        ]
        for item in items
    )
    print_csv(
        rows, ["id", "reason", "title", "text", "labels", "predicted", "confidence", *_TO_FILL_IN, *places]
    )


def _summary(items: Sequence["ReviewItem"], index: str, is_sheet: bool) -> str:
    if not items:
        return "Nothing to review."
    counts = Counter(item.reason for item in items)
    listed = " and ".join(f"{count:,} {reason}" for reason, count in counts.items())
    step = f"fill in {' or '.join(_TO_FILL_IN)}, then run aboutness correct {index} --csv FILE"
    return f"{listed}. Next: {step if is_sheet else f'aboutness correct {index} ID --add-label CLASS'}"
