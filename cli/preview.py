"""`aboutness preview`."""

import textwrap

import click

from ..engine.connection import Engine
from ..mappings import Json
from .connection import with_engine
from .output import json_option, print_json, printable, showing_progress
from .settings import settings_options

_WIDTH = 100
_UNSHOWN = ("keyphrase_scores", "fingerprint")
_MOST_VALUES = 15
# Enough to fill a line once runs of white space are collapsed.
_OPENING_CHARACTERS = 10 * _WIDTH


@click.command("preview")
@click.argument("index")
@click.option(
    "--size", type=click.IntRange(1, 1_000), default=5, show_default=True, help="Documents to show."
)
@click.option("--query", help="Show documents that match this query string.")
@settings_options
@json_option
@with_engine
def command(engine: Engine, index: str, size: int, query: str | None, settings: Json, as_json: bool) -> None:
    """Show what a few documents of INDEX would get. Nothing is written."""
    from ..ingest.preview import preview

    with showing_progress() as progress:
        shown = preview(engine, index, size, query=query, progress=progress, **settings)
    pairs = list(zip(shown.documents, shown.abouts, strict=True))
    if as_json:
        print_json(
            [{"id": document.id, "title": document.title, "about": about} for document, about in pairs]
        )
        return
    for document, about in pairs:
        opening = (document.title or " ".join(document.texts))[:_OPENING_CHARACTERS]
        click.secho(printable(f"{document.id}  {' '.join(opening.split())}")[:_WIDTH], bold=True)
        for name, value in about.items():
            if name not in _UNSHOWN and value not in (None, []):
                _print_field(name, value)
        click.echo()


def _print_field(name: str, value: object) -> None:
    if isinstance(value, list):
        more = f" and {len(value) - _MOST_VALUES} more" if value[_MOST_VALUES:] else ""
        value = ", ".join(map(str, value[:_MOST_VALUES])) + more
    lead = f"  {name:<14} "
    click.echo(
        textwrap.fill(printable(value), _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))
    )
