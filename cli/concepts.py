"""aboutness concepts"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..engine.connection import Engine
from ..mappings import PATH_SEPARATOR
from .connection import with_engine
from .editing import author_name, print_written
from .options import as_code, workers_option
from .output import json_option, print_json, print_table, showing_progress
from .saving import save

if TYPE_CHECKING:
    from ..ingest.editing.editor import Editor


@click.command("concepts")
@click.argument("index")
@click.option("--depth", type=click.IntRange(1), help="Print only this many levels of the tree.")
@click.option(
    "--language",
    type=as_code,
    metavar="CODE",
    help="Whose tree to print, or all.  [default: the commonest language's]",
)
@click.option("--skos", is_flag=True, help="Print a SKOS concept scheme, in Turtle.")
@click.option("--base", metavar="URI", default="", help="What the concepts' URIs start with, for --skos.")
@click.option(
    "--export", metavar="FILE", help="Write the tree as an outline in YAML, to edit; '-' prints it."
)
@click.option("--apply", metavar="FILE", help="Make the tree as this outline, or SKOS file, has it.")
@click.option("--dry-run", is_flag=True, help="With --apply: print the changes, and make none.")
@click.option("--suggest-merges", is_flag=True, help="Print pairs of concepts that are likely to be one.")
@workers_option
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    depth: int | None,
    language: str | None,
    skos: bool,
    base: str,
    export: str | None,
    apply: str | None,
    dry_run: bool,
    suggest_merges: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Print the concept tree with its counts of documents, export it, or edit it as a file."""
    jobs = [flag for flag, given in (("--export", export), ("--apply", apply)) if given is not None]
    jobs += ["--suggest-merges"] * suggest_merges
    if len(chosen := jobs + ["--skos"] * skos + ["--json"] * (as_json and (skos or bool(export)))) > 1:
        raise click.UsageError(f"Choose either {chosen[0]} or {chosen[1]}.")
    if dry_run and apply is None:
        raise click.UsageError("--dry-run goes with --apply.")
    if jobs and (depth or language):
        raise click.UsageError(f"{jobs[0]} is about the whole tree. Leave out --depth and --language.")
    if not jobs:
        return _print_tree(engine, index, depth, language, skos, base, as_json)
    from ..ingest.workers.processes import allow_forking

    allow_forking()  # Only here, so that printing the tree does not wait for its imports.
    from ..ingest.editing.editor import Editor

    editor = Editor(engine, index, workers=workers)
    if export is not None:
        _export(editor, export)
    elif apply is not None:
        _apply(editor, apply, dry_run, as_json)
    else:
        _suggest(editor, as_json)


def _print_tree(
    engine: Engine, index: str, depth: int | None, language: str | None, skos: bool, base: str, as_json: bool
) -> None:
    from ..plugin.counts.languages import ALL_LANGUAGES
    from ..plugin.counts.values import walk
    from ..plugin.export.skos import to_skos
    from .facets import open_collection

    collection = open_collection(engine, index)
    if skos and language == ALL_LANGUAGES:
        raise click.UsageError("A SKOS file holds one language's tree. Give its code.")
    shown, *others = collection.languages()
    if others and not language and not collection.has_one_tree():
        click.echo(
            f"This is the tree of {shown}. For another, give --language {' or '.join(others)}.", err=True
        )

    def is_shown(path: str) -> bool:
        return depth is None or path.count(PATH_SEPARATOR) < depth

    if skos or as_json:
        concepts = [concept for concept in collection.concepts(language) if is_shown(concept.path)]
        if as_json:
            print_json(concepts)
        else:
            code = (
                collection.model().stored_languages.main if collection.has_one_tree() else language or shown
            )
            click.echo(to_skos(concepts, index, base=base, language=code))
    elif tree := collection.tree(language):
        print_table((one.count, "  " * level + one.label) for level, one in walk(tree) if is_shown(one.value))
    else:
        click.echo(
            f"No document of {index} has a concept. Add more text, then run 'enrich --refit'.", err=True
        )


def _export(editor: "Editor", name: str) -> None:
    from ..ingest.editing.tree_file import export_tree
    from ..ingest.readers.curation import SKOS

    if Path(name).suffix.lower() in SKOS:
        raise click.UsageError(f"--export writes YAML. For SKOS, use --skos > {name}.")
    save(name, export_tree(editor).encode())


def _apply(editor: "Editor", name: str, dry_run: bool, as_json: bool) -> None:
    from ..ingest.editing.tree_file import apply_tree

    with showing_progress() as progress:
        applied = apply_tree(editor, name, dry_run=dry_run, author=author_name(), progress=progress)
    if as_json:
        return print_json(applied.to_json())
    if not applied.changes:
        click.echo("The tree is as the file has it. Nothing to change.")
        return print_written(applied.written) if applied.written else None
    counts = [f"{'~' * change.is_estimate}{change.documents:,}" for change in applied.changes]
    rows = zip(counts, applied.changes, strict=True)
    print_table(
        ((count.rjust(len("documents")), change.text) for count, change in rows), ("documents", "change")
    )
    if applied.left_out:
        click.echo(f"Documents that keep none of their concepts: {applied.left_out:,}.")
    if dry_run:
        click.echo("Nothing was changed. Run this without --dry-run to apply it.")
    else:
        click.echo(f"Stored as revision {applied.revision}, which `aboutness undo` takes back.")
        print_written(applied.written)


def _suggest(editor: "Editor", as_json: bool) -> None:
    merges = editor.suggested_merges()
    if as_json:
        print_json(merges)
    elif merges:
        rows = ((one.label, one.into_label, one.into, one.reason) for one in merges)
        print_table(rows, ("merge", "into", "whose id is", "because"))
    else:
        click.echo("No two concepts look like one.")
