"""The `aboutness` command. A subcommand's module is imported only when it runs, so `--help` is instant."""

import atexit
import errno
import gc
from importlib import import_module
from typing import Any

import click

from ..errors import AboutnessError, without_passwords
from .output import printable

# Each name is a module of this folder that defines `command`.
COMMANDS = {
    "demo": "Start a local engine, load and enrich documents, and open the page.",
    "local": "Start, stop or check the local engine.",
    "load": "Index documents from files.",
    "extract": "Print the keyphrases of documents in files, with no engine.",
    "preview": "Show what a sample of an index would get, writing nothing.",
    "enrich": "Work out what each document is about and write it back.",
    "watch": "Keep new and changed documents enriched.",
    "pipeline": "Install the component template and the ingest pipeline.",
    "terms": "Rank the collection's domain terms.",
    "vocabulary": "Show or export the reduced vocabulary.",
    "facets": "Count facet values for a query.",
    "trends": "Show what is new, rising and falling.",
    "concepts": "Print, export or edit the concept tree.",
    "train": "Learn classes from names, examples or labels.",
    "classify": "Write predicted classes, or print a class as a query.",
    "cluster": "Sort documents into named groups.",
    "review": "List the labels to check, and the documents to label next.",
    "correct": "Correct the keyphrases, concepts or labels of documents.",
    "serve": "Serve the search page and its API.",
    "status": "Show what is enriched, stale or skipped.",
    "history": "List the edits of the tree and of documents.",
    "undo": "Take back an edit.",
    "export": "Save the settings, model, classes and edits to a file.",
    "import": "Enrich an index with what `export` saved.",
    "remove": "Undo an enrichment.",
}
_OTHER_MODULES = {"export": "exporting", "import": "importing"}
_FORKING = "enrich terms vocabulary train classify cluster review undo import".split()
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_OUT_OF_MEMORY = "Out of memory. Free some, or use fewer --workers or a smaller input, then run this again."


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _OTHER_MODULES.get(cmd_name, cmd_name)
        return import_module(f".{module}", __package__).command if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in _FORKING:  # Before its module can import numpy.
            from ..ingest.workers.processes import allow_forking

            allow_forking()
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        # Batches make very many objects and almost no cycles.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        try:
            return super().invoke(ctx)
        except AboutnessError as error:
            raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from None
        except click.ClickException as error:
            if (message := without_passwords(error.format_message())) == error.format_message():
                raise
            raise click.UsageError(message) from None
        except (MemoryError, OSError) as error:
            if isinstance(error, OSError) and error.errno != errno.ENOMEM:
                raise
        # Raised out here, where the traceback no longer holds on to what filled the memory.
        raise click.ClickException(_OUT_OF_MEMORY)


@click.group(cls=Commands, name="aboutness")
@click.version_option(package_name="aboutness")
def main() -> None:
    """Work out what the documents of an Elasticsearch or OpenSearch index are about."""
    atexit.register(gc.freeze)  # Spares the interpreter a last search for them.
