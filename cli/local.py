"""`aboutness local`"""

import click

from ..engine.local import program
from ..engine.local.node import Node
from .output import json_option, print_json, showing_progress


@click.group()
def command() -> None:
    """Start, stop or check the local engine: OpenSearch on loopback, installed on first use."""


@command.command()
def start() -> None:
    """Start it unless it is running, leave it running, and print its URL."""
    with showing_progress() as progress:
        url = Node.default().start(progress)
    click.echo(url)


@command.command()
def stop() -> None:
    """Stop it. Its indices are kept."""
    click.echo("Stopped the local node." if Node.default().stop() else "The local node is not running.")


@command.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether it is running, and where it keeps its data."""
    node = Node.default()
    url, version = node.url, program.version()
    if as_json:
        print_json({"running": bool(url), "url": url, "version": version, "folder": str(node.folder)})
    elif url:
        click.echo(f"OpenSearch {version} is running at {url}, with its data in {node.folder}")
    else:
        click.echo("The local node is not running. Start it with `aboutness local start`.")
