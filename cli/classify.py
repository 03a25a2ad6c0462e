"""`aboutness classify`."""

import click

from ..engine.connection import Engine
from ..errors import InputError
from .connection import with_engine
from .options import workers_option
from .output import json_option, print_json, print_table, showing_progress
from .summary import print_summary


@click.command("classify")
@click.argument("index")
@click.option(
    "--as-query", "label", metavar="CLASS", help="Write nothing; print a class as the JSON of a query."
)
@click.option("--text", help="Write nothing; classify this text, and say which terms decided.")
@click.option(
    "--min-confidence",
    type=float,
    metavar="P",
    help="Write no label whose probability is below this, from 0 to 1. It is kept for later runs.",
)
@workers_option
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    label: str | None,
    text: str | None,
    min_confidence: float | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Write each document's predicted classes to about.labels, and their probabilities to about.label_scores.

    A document unlike any class gets none. They go where `enrich` writes, under its rules.
    Your own label field is never changed.
    """
    if label is not None and text is not None:
        raise InputError("Give either --as-query or --text.")
    if min_confidence is not None and (label is not None or text is not None):
        raise InputError("--min-confidence is for writing. Give it without --as-query and --text.")
    if label is not None:
        from ..plugin.classes import Classes

        print_json(Classes(engine, index).query(label))
    elif text is not None:
        _print_predictions(engine, index, text, as_json)
    else:
        from ..ingest.classification.classify import classify

        with showing_progress() as progress:
            summary = classify(
                engine, index, min_confidence=min_confidence, workers=workers, progress=progress
            )
        print_summary(summary, as_json)


def _print_predictions(engine: Engine, index: str, text: str, as_json: bool) -> None:
    from ..ingest.classification.classify import Labeller

    predictions = Labeller(engine, index).classify(text)
    if as_json:
        print_json(predictions)
    elif predictions:
        print_table(
            ([p.label, p.score, ", ".join(p.terms)] for p in predictions), ["class", "score", "terms"]
        )
    else:
        click.echo("The text is in no class.", err=True)
