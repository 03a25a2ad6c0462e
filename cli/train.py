"""`aboutness train`."""

from collections.abc import Sequence

import click

from ..engine.connection import Engine
from ..mappings import Json
from .connection import with_engine
from .enriching_first import enriched
from .options import destination_options, workers_option
from .output import json_option, print_json, print_table, printable, showing_progress

Pairs = Sequence[tuple[str, str]]

_SCORES = "precision", "recall", "f1"


def _pairs(context: click.Context, option: click.Parameter, values: Sequence[str]) -> Pairs:
    pairs = [(name.strip(), value) for name, _, value in (text.partition("=") for text in values)]
    if not all(map(all, pairs)):
        raise click.BadParameter(f"write it as {option.metavar}.")
    return pairs


def _described(context: click.Context, option: click.Parameter, values: Sequence[str]) -> Pairs:
    pairs = [(name.strip(), value.strip()) for name, _, value in (text.partition("=") for text in values)]
    if not all(name for name, _ in pairs):
        raise click.BadParameter(f"write it as {option.metavar}.")
    return pairs


@click.command("train")
@click.argument("index")
@click.option("--label-field", metavar="FIELD", help="The field that holds your labels.")
@click.option(
    "--query", metavar="QUERY", help="Use only the labels of documents that match this query string."
)
@click.option(
    "--class",
    "described",
    metavar="NAME[=DESCRIPTION]",
    multiple=True,
    callback=_described,
    help="A class, by its name or by a description. Repeatable.",
)
@click.option(
    "--classes",
    "file",
    metavar="FILE",
    help="A file of classes: NAME[=DESCRIPTION] on each line, a table or JSON.",
)
@click.option(
    "--concept",
    "concepts",
    metavar="CLASS=PHRASE",
    multiple=True,
    callback=_pairs,
    help="A phrase that a class is about. Repeatable.",
)
@click.option(
    "--example",
    "examples",
    metavar="CLASS=ID",
    multiple=True,
    callback=_pairs,
    help="A document of a class. Repeatable.",
)
@destination_options
@workers_option
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    label_field: str | None,
    query: str | None,
    described: Pairs,
    file: str | None,
    concepts: Pairs,
    examples: Pairs,
    in_place: bool,
    into: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Learn classes from their names, concepts, examples or labelled documents, in any mixture.

    The classifier replaces any earlier one, and no label is written until `classify` or `enrich` runs.
    With no options, the last training is repeated. With --in-place or --into, INDEX is enriched first.
    """
    from ..ingest.classification.train import Seeds, train
    from ..ingest.readers.classes import read_classes

    with showing_progress() as progress:
        listed = read_classes(file, progress) if file is not None else ()
        classes: dict[str, Seeds] = {}
        for name, seeds in (
            *((name, Seeds(description=description)) for name, description in (*listed, *described)),
            *((name, Seeds(concepts=concept)) for name, concept in concepts),
            *((name, Seeds(examples=example)) for name, example in examples),
        ):
            classes[name] = classes[name].joined(seeds) if name in classes else seeds
        index = enriched(engine, index, in_place, into, progress, workers=workers, label_field=label_field)
        report = train(engine, index, label_field, query, progress, classes=classes, workers=workers)
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    click.echo(f"Next: aboutness classify {printable(index)}", err=True)


def _print_report(report: Json) -> None:
    scores = _SCORES if "micro_f1" in report else ()
    counts = ("examples", "found") if report["unlabelled"] else ("examples",)
    rows = (
        [
            found["label"],
            *(found[count] for count in counts),
            *(_percent(found[score]) if score in found else "" for score in scores),
            ", ".join(found["terms"]),
        ]
        for found in report["classes"]
    )
    print_table(rows, ["class", *counts, *scores, "terms"])
    click.echo()
    if report["unlabelled"]:
        click.echo(
            f"Of {report['unlabelled']:,} unlabelled documents, {report['in_no_class']:,} are in no class."
        )
    if scores:
        overall = "Micro F1" if report["multi_label"] else "Accuracy"
        click.echo(
            f"{overall} {_percent(report['micro_f1'])}, macro F1 {_percent(report['macro_f1'])}, "
            f"cross-validated on {report['documents']:,} documents."
        )


def _percent(share: float) -> float:
    return round(100 * share, 1)
