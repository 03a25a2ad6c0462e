"""`aboutness pipeline`."""

from dataclasses import asdict

import click

from ..engine.connection import Engine
from ..engine.pipeline import Installed, install_pipeline
from .connection import with_engine
from .output import json_option, print_json, printable


@click.command("pipeline")
@click.argument("index")
@json_option
@with_engine
def command(engine: Engine, index: str, as_json: bool) -> None:
    """Install a component template and an ingest pipeline for INDEX, and print how to attach them.

    The template maps `about` in future indices. The pipeline drops the outdated `about` of an arriving
    document and marks it as pending. Your own templates, pipelines and settings are left as they are.
    """
    installed = install_pipeline(engine, index)
    if as_json:
        print_json(asdict(installed))
        return
    for line in _instructions(installed):
        click.echo(printable(line))


def _instructions(installed: Installed) -> list[str]:
    component, pipeline, final = installed.component_template, installed.pipeline, installed.final_pipeline
    setting = f'"index.final_pipeline": "{pipeline}"'
    if final == pipeline:
        attach = [f"The pipeline is attached to {installed.index}."]
    elif final:
        attach = [
            f"{installed.index} has a final pipeline, {final}. Add this as its last processor:",
            f'  {{"pipeline": {{"name": "{pipeline}"}}}}',
        ]
    else:
        attach = ["To attach the pipeline:", f"  PUT /{installed.index}/_settings", f"  {{{setting}}}"]
    return [
        f"Installed the component template {component} and the ingest pipeline {pipeline}.",
        "",
        *attach,
        "",
        "For future indices, add to your index template:",
        f'  "{component}" to its "composed_of"',
        *([f"  {setting} to its settings"] if final in (None, pipeline) else []),
    ]
