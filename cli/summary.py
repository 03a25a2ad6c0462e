"""Printing what a run did."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import click

from ..engine.state.refit_rule import refit_advice
from ..mappings import Json
from ..mappings.languages import ENGLISH, NAMES, language_name
from .output import print_json, printable

if TYPE_CHECKING:
    from ..ingest.jobs.summary import Summary


def print_summary(summary: "Summary", as_json: bool = False) -> None:
    if as_json:
        return print_json(summary.to_json())
    click.echo(printable(summary))
    print_languages(summary.languages)
    print_reasons("skipped", summary.reasons.report())
    print_reasons("with empty fields", summary.empty.report())
    print_unavailable(summary.destination, summary.unavailable)
    if summary.pending:
        click.echo(
            f"  {summary.pending:,} changes are too recent, or not yet searchable. The next run takes them."
        )
    if summary.refit_reason:
        click.echo(printable(refit_advice(summary.destination, summary.refit_reason)))


def print_languages(documents: Mapping[str, int]) -> None:
    if documents.keys() - {ENGLISH}:
        listed = ", ".join(f"{count:,} in {language_name(code)}" for code, count in documents.items())
        click.echo(printable(f"  {listed}"))


def print_unavailable(index: str, unavailable: Mapping[str, str]) -> None:
    for code, why in unavailable.items():
        click.echo(printable(f"{language_name(code)} got no fields. {why}"))
    if unavailable.keys() & NAMES.keys():
        click.echo(printable(f"Then run `aboutness enrich {index} --refit`."))


def print_reasons(what: str, report: Iterable[Json]) -> None:
    for entry in report:
        more = ", ..." if entry["documents"] > len(entry["examples"]) else ""
        examples = f" ({', '.join(entry['examples'])}{more})" if entry["examples"] else ""
        click.echo(printable(f"  {entry['documents']:,} {what}: {entry['reason']}{examples}"))
