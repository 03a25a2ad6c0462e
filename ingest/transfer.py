"""Moves an enrichment to another index or cluster: its settings, model, classes, clusters and edits."""

from pathlib import Path

from ..engine.connection import Engine
from ..engine.state.archive import Archive
from ..engine.state.enrichment import Enrichment
from ..mappings.document import Document
from ..progress import SILENT, Progress
from .enrich import Summary, check_rate, enrich
from .enricher import Enricher
from .jobs.importing import ImportRun
from .readers.files import File, StrPath
from .workers.pool import WorkerPool


def read_archive(path: StrPath, progress: Progress = SILENT) -> Archive:
    """Raises `InputError` unless all of it can be used."""
    file = File(Path(path), progress)
    with file.explaining("export of aboutness", "Make one with `aboutness export INDEX FILE`."):
        archive = Archive.from_bytes(file.zip_content(), str(file))
        Enricher(archive.model | archive.attachments).describe([Document("", "trial")])
    return archive


def import_enrichment(
    engine: Engine,
    index: str,
    archive: Archive,
    *,
    in_place: bool = False,
    into: str | None = None,
    workers: int | None = None,
    rate: float | None = None,
    progress: Progress = SILENT,
) -> Summary:
    """Enriches an index with the archive's model and settings, with no fit. Its own edits are kept too."""
    check_rate(rate)
    enrichment = Enrichment.named(engine, index, in_place, into, progress)
    with WorkerPool(1) as pool:
        ImportRun(enrichment, pool, rate, progress).install(archive)
    where = {"in_place": enrichment.into is None, "into": enrichment.into}
    return enrich(engine, enrichment.source, workers=workers, rate=rate, progress=progress, **where)
