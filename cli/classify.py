"""`aboutness classify`."""

import click

from ..engine.connection import Engine
from ..errors import InputError
from .connection import with_engine
from .enrich import print_summary
from .options import workers_option
from .output import json_option, print_json, print_table, showing_progress


@click.command("classify")
@click.argument("index")
@click.option(
    "--as-query", "label", metavar="CLASS", help="Write nothing; print a class as the JSON of a query."
)
@click.option("--text", help="Write nothing; classify this text, and say which terms decided.")
@workers_option
@json_option
@with_engine
def command(
    engine: Engine, index: str, label: str | None, text: str | None, workers: int | None, as_json: bool
) -> None:
    """Write each document's predicted classes to about.labels.

    They go where `enrich` writes, under its rules. Your own label field is never changed.
    """
    if label is not None and text is not None:
        raise InputError("Give either --as-query or --text.")
    if label is not None:
        from ..plugin.classes import Classes

        print_json(Classes(engine, index).query(label))
    elif text is not None:
        _print_predictions(engine, index, text, as_json)
    else:
        from ..ingest.classification.classify import classify

        with showing_progress() as progress:
            summary = classify(engine, index, workers=workers, progress=progress)
        if as_json:
            print_json(summary.to_json())
        else:
            print_summary(summary)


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
