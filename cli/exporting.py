"""aboutness export"""

import click

from ..engine.connection import Engine
from .connection import with_engine
from .editing import counted_edits
from .output import printable
from .saving import save


@click.command("export")
@click.argument("index")
@click.argument("file")
@with_engine
def command(engine: Engine, index: str, file: str) -> None:
    """Write the settings, model, classes, clusters and edits of INDEX to a zip FILE, for `import`."""
    from ..engine.state.archive import Archive
    from ..engine.state.changesets import EditCounts
    from ..engine.state.store import Store

    archive = Archive.of(Store(engine, index))
    save(file, archive.to_bytes())
    edits = counted_edits(EditCounts.of(archive.changesets)) or "no edits"
    click.echo(printable(f"Exported the model and settings of {index}, with {edits}."), err=file == "-")
