from dataclasses import asdict
from pathlib import Path

import click
import orjson

from ..ingest.extract import explain, extract
from ..ingest.model.fit import check
from ..ingest.readers import read_documents
from ..mappings import Json
from ..mappings.settings import Settings
from .output import showing_progress
from .settings import curation_options, field_options, parameter_options


@click.command("extract")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--method", default=Settings.keyphrases, show_default=True, help="How keyphrases are ranked.")
@click.option(
    "--top", type=int, default=Settings.top, show_default=True, help="Keyphrases for each document."
)
@click.option("--explain", "explains", is_flag=True, help="Give each phrase's score, offsets and reasons.")
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON Lines, which is the default.")
@field_options
@parameter_options
@curation_options
def command(paths: tuple[Path, ...], method: str, top: int, explains: bool, settings: Json) -> None:
    """Print the keyphrases of the documents in files or folders, a line of JSON for each.

    No engine is needed. Each language's documents are judged as one collection. Use - for standard input.
    """
    settings |= {"keyphrases": method, "top": top}
    chosen = Settings().changed(**settings)
    check(chosen)
    title = (chosen.title_field or "") if "title_field" in settings else None
    with showing_progress() as progress:
        columns = {
            "label_field": chosen.label_field,
            "learn_from": chosen.learn_from,
            "language_field": chosen.language_field,
        }
        documents = list(read_documents(paths, title, chosen.text_fields, progress, **columns))
        if explains:
            found = [
                list(map(asdict, phrases)) for phrases in explain(documents, progress=progress, **settings)
            ]
        else:
            found = extract(documents, progress=progress, **settings)
    lines = (
        {"id": document.id, "keyphrases": phrases} for document, phrases in zip(documents, found, strict=True)
    )
    click.echo(b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines), nl=False)
