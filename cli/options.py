"""Options that several commands share, other than the connection and the settings."""

from collections.abc import Callable
from typing import Any

import click

from ..mappings.languages import language_code

Command = Callable[..., Any]

_MOST_WORKERS = 256
PORTS = click.IntRange(0, 65_535)

workers_option = click.option(
    "--workers", type=click.IntRange(1, _MOST_WORKERS), help="Processes.  [default: one a core]"
)
rate_option = click.option(
    "--rate", type=click.FloatRange(0, min_open=True), help="The most documents a second."
)


def destination_options(function: Command) -> Command:
    in_place = click.option("--in-place", is_flag=True, help="Add the fields to the index's own documents.")
    into = click.option(
        "--into", metavar="NAME", help="Build an enriched copy, and never write to the index."
    )
    return in_place(into(function))


def selection_options(function: Command) -> Command:
    helps = {
        "--concept": "Only documents under this concept; a path, id or label.",
        "--keyphrase": "Only documents with this keyphrase.",
        "--label": "Only documents with this predicted class.",
        "--cluster": "Only documents in this cluster.",
        "--language": "Only documents in this language, such as de. With all, every language's values.",
    }
    for name, text in reversed(helps.items()):
        kind = as_code if name == "--language" else str
        function = click.option(name, type=kind, metavar="TEXT", multiple=True, help=text)(function)
    return function


def as_code(language: str) -> str:
    """`DE` or `German` would select nothing."""
    return language_code(language) or language
