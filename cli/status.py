"""`aboutness status`."""

import shlex
from dataclasses import asdict

import click

from ..engine.connection import Engine, loads
from ..engine.state.checkpoints import short_version
from ..engine.state.refit_rule import refit_advice
from ..engine.state.store import Store
from ..engine.status import Status, status
from ..mappings import Json
from ..mappings.parts import TRAINING_REPORT
from .connection import with_engine
from .output import json_option, print_json, print_table, printable
from .summary import print_languages, print_reasons, print_unavailable

_DISAGREEMENTS = 10
_TITLE_CHARACTERS = 50


@click.command("status")
@click.argument("index")
@json_option
@with_engine
def command(engine: Engine, index: str, as_json: bool) -> None:
    """Show how much of INDEX is enriched, stale or skipped, and how far new text has drifted."""
    found = status(engine, index)
    report = Store(engine, index).read(TRAINING_REPORT)
    training = loads(report) if report else None
    if as_json:
        print_json(asdict(found) | {"training": training})
        return
    _print_status(found)
    if training:
        _print_training(training)


def _print_status(found: Status) -> None:
    where = "in place" if found.destination == found.index else f"into {found.destination}"
    fields = ", ".join(found.settings.title_and_text_fields)
    click.echo(
        printable(f"{found.index} is enriched {where}, from {fields} (model {short_version(found.version)}).")
    )
    if found.settings.encoder:
        click.echo(printable(f"Its encoder is {found.settings.encoder}."))
    names = ("documents", "enriched", "stale", "missing", "skipped", "lag")
    print_table((f"  {name}", getattr(found, name)) for name in names)
    print_reasons("skipped", found.reasons)
    print_languages(found.languages)
    print_unavailable(found.destination, found.unavailable)
    if found.drift is not None:
        click.echo(
            f"Drift: {found.drift:.0%} of the words in {found.drift_documents:,} new texts are unknown."
        )
    target = shlex.join(found.enrich_arguments)
    if found.refit_reason:
        click.echo(printable(refit_advice(target, found.refit_reason)))
    elif found.lag or found.missing:
        click.echo(printable(f"To catch up, run `aboutness enrich {target}`."))
    if found.has_unwritten_edits:
        click.echo(printable(f"To write the latest edits of the tree, run `aboutness enrich {target}`."))
    if changed := ", ".join(found.changed_since_fit):
        click.echo(f"Changed since the model was fitted: {changed}. The model still works.")
        click.echo(printable(f"To fit it to this release, run `aboutness enrich {target} --refit`."))


def _print_training(training: Json) -> None:
    labelled = f"{training['documents']:,} documents" if training["documents"] else "the classes' definitions"
    click.echo(f"A classifier was trained on {labelled}.")
    if disagreements := training["disagreements"][:_DISAGREEMENTS]:
        click.echo("It disagrees most with these labels:")
        rows = (
            (
                f"  {each['id']}",
                ", ".join(each["labels"]),
                ", ".join(each["predicted"]),
                each["title"][:_TITLE_CHARACTERS],
            )
            for each in disagreements
        )
        print_table(rows, ("  id", "labelled", "predicted", "title"))
