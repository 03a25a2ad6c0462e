"""Finds the clusters of an index, stores them, and writes each document's."""

from ...engine.connection import Engine
from ...errors import InputError
from ...mappings import Json
from ...mappings.parts import CLUSTERS
from ...progress import SILENT, Progress
from ..clusters.grouping import MOST_CLUSTERS, group
from ..enrich import Summary, enrich
from .classify import writable_store
from .source import ExampleSource


def cluster(
    engine: Engine,
    index: str,
    count: int | None = None,
    *,
    workers: int | None = None,
    progress: Progress = SILENT,
) -> tuple[list[Json], Summary]:
    """Writes `about.cluster` under the rules of `enrich`, and returns the clusters and what was written."""
    if count is not None and not 2 <= count <= MOST_CLUSTERS:
        raise InputError(f"There can be 2 to {MOST_CLUSTERS} clusters, not {count}.")
    writable_store(engine, index)
    found = _fit(ExampleSource(engine, index, progress), count)
    return found, enrich(engine, index, workers=workers, progress=progress)


def _fit(source: ExampleSource, count: int | None) -> list[Json]:
    examples = source.sample()
    source.progress.start("Finding clusters")
    documents = [example.document for example in examples]
    clusters, found = group(documents, source.describe(examples), source.settings.language, count)
    source.store.attach(CLUSTERS, clusters.to_bytes())
    return found
