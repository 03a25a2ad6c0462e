"""Finds the clusters of an index, stores them, and writes each document's."""

from contextlib import suppress

from ...engine.connection import Engine
from ...errors import InputError
from ...mappings import Json
from ...mappings.parts import CLUSTERS
from ...progress import SILENT, Progress
from ..clusters.clusters import Clusters
from ..clusters.finding import MOST_CLUSTERS, MOST_DOCUMENTS, find_clusters
from ..enrich import Summary, enrich
from ..model.model import Model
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
    documents = [example.document for example in source.sample()]
    if len(documents) > MOST_DOCUMENTS:
        source.progress.note(f"Finding clusters among {MOST_DOCUMENTS:,} documents. All will be given one.")
    source.progress.start("Finding clusters")
    model = Model.from_parts(source.store.read)
    earlier: Clusters | None = None
    # Running this command is the remedy for damaged clusters.
    with suppress(InputError):
        earlier = model.with_attachments(
            lambda part: source.store.read(part) if part == CLUSTERS else None
        ).learned.get("clusters")
    clusters, found = find_clusters(
        documents[:MOST_DOCUMENTS], model.analyser, model.ranker, count, earlier, model.encoder
    )
    source.store.attach(CLUSTERS, clusters.to_bytes())
    return found
