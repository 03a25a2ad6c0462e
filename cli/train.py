"""`aboutness train`."""

from collections.abc import Sequence

import click

from ..engine.connection import Engine
from ..errors import InputError
from ..mappings import Json
from .connection import with_engine
from .output import json_option, print_json, print_table, printable, showing_progress

Pairs = Sequence[tuple[str, str]]

_SCORES = "precision", "recall", "f1"


def _pairs(context: click.Context, option: click.Parameter, values: Sequence[str]) -> Pairs:
    pairs = [(name.strip(), value) for name, _, value in (text.partition("=") for text in values)]
    if not all(map(all, pairs)):
        raise click.BadParameter(f"write it as {option.metavar}.")
    return pairs


@click.command("train")
@click.argument("index")
@click.option("--label-field", metavar="FIELD", help="The field that holds your labels.")
@click.option("--query", metavar="QUERY", help="Learn only from the documents that match this query string.")
@click.option(
    "--concept",
    "concepts",
    metavar="CLASS=PHRASE",
    multiple=True,
    callback=_pairs,
    help="With no labels: a phrase that a class is about. Repeatable.",
)
@click.option(
    "--example",
    "examples",
    metavar="CLASS=ID",
    multiple=True,
    callback=_pairs,
    help="With no labels: a document of a class. Repeatable.",
)
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    label_field: str | None,
    query: str | None,
    concepts: Pairs,
    examples: Pairs,
    as_json: bool,
) -> None:
    """Learn classes from labelled documents, or from a few concepts or examples.

    The classifier replaces any earlier one, and no document is written until `classify` or `enrich` runs.
    With no options, the last training from labels is repeated.
    """
    from ..ingest.classification.seeds import Seeds
    from ..ingest.classification.train import define, train

    seeds = {name: Seeds(_of(name, concepts), _of(name, examples)) for name, _ in (*concepts, *examples)}
    if seeds and (label_field or query):
        raise InputError("Give either --label-field and --query, or --concept and --example.")
    with showing_progress() as progress:
        report = (
            define(engine, index, seeds, progress)
            if seeds
            else train(engine, index, label_field, query, progress)
        )
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    click.echo(f"Next: aboutness classify {printable(index)}", err=True)


def _of(name: str, pairs: Pairs) -> list[str]:
    return [value for owner, value in pairs if owner == name]


def _print_report(report: Json) -> None:
    scores = _SCORES if "micro_f1" in report else ()
    rows = (
        [
            found["label"],
            found["examples"],
            *(_percent(found[score]) for score in scores),
            ", ".join(found["terms"]),
        ]
        for found in report["classes"]
    )
    print_table(rows, ["class", "examples", *scores, "terms"])
    if scores:
        overall = "Micro F1" if report["multi_label"] else "Accuracy"
        click.echo(
            f"\n{overall} {_percent(report['micro_f1'])}, macro F1 {_percent(report['macro_f1'])}, "
            f"cross-validated on {report['documents']:,} documents."
        )


def _percent(share: float) -> float:
    return round(100 * share, 1)
