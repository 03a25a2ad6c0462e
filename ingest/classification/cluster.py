"""Finds the clusters of an index, stores them, and writes each document's."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from ...engine.connection import Engine
from ...errors import InputError
from ...mappings import Json
from ...mappings.document import Document
from ...mappings.parts import CLUSTERS
from ...progress import SILENT, Progress
from ..clusters.clusters import Clusters
from ..clusters.finding import MOST_CLUSTERS, MOST_DOCUMENTS, find_clusters
from ..core.mapper import Mapper
from ..enrich import Summary, enrich
from ..jobs.stores import writable_store
from ..model.language_choice import progress_in
from ..model.model import Model
from .source import ExampleSource

_DECIMALS = 4


def cluster(
    engine: Engine,
    index: str,
    count: int | None = None,
    *,
    workers: int | None = None,
    progress: Progress = SILENT,
) -> tuple[list[Json], Summary]:
    """Writes `about.cluster` under the rules of `enrich`, and returns the clusters and what was written.

    Each language has its own, and `count` of them, unless the encoder is multilingual.
    """
    check_count(count)
    writable_store(engine, index)
    source = ExampleSource(engine, index, progress)
    with source.workers(workers) as mapper:
        found = _fit(source, count, mapper)
    return found, enrich(engine, index, workers=workers, progress=progress)


def check_count(count: int | None) -> None:
    if count is not None and not 2 <= count <= MOST_CLUSTERS:
        raise InputError(f"There can be 2 to {MOST_CLUSTERS} clusters, not {count}.")


def _fit(source: ExampleSource, count: int | None, mapper: Mapper) -> list[Json]:
    model = source.model
    # A rare language needs all the sample that it can get.
    examples = source.sample() if len(model.models) > 1 else source.first(MOST_DOCUMENTS + 1)
    sample = [example.document for example in examples]
    languages, found, learned = model.languages, [], {}
    for code, documents in model.by_language(sample, mapper).items():
        progress, part = progress_in(code, languages, source.progress), languages.part(CLUSTERS, code)
        try:
            learned[part], own = _find(
                documents, model.models[code], count, partial(source.store.read, part), progress, mapper
            )
        except InputError as error:
            if code == languages.main:
                raise
            progress.note(f"No clusters were found. {error}")
            continue
        if learned[part].joins_languages:
            learned, found = {languages.part(CLUSTERS, one): learned[part] for one in model.models}, own
            break
        if len(model.models) > 1:
            share = len(documents) / len(sample)
            own = [one | {"language": code, "share": round(one["share"] * share, _DECIMALS)} for one in own]
        found += own
    for part, clusters in learned.items():
        source.store.attach(part, clusters.to_bytes())
    return found


def _find(
    documents: Sequence[Document],
    model: Model,
    count: int | None,
    read_earlier: Callable[[], bytes | None],
    progress: Progress,
    mapper: Mapper,
) -> tuple[Clusters, list[Json]]:
    if len(documents) > MOST_DOCUMENTS:
        progress.note(f"Finding clusters among {MOST_DOCUMENTS:,} documents. All will be given one.")
    progress.start("Finding clusters")
    earlier: Clusters | None = None
    # Running this command is the remedy for damaged clusters.
    with suppress(InputError):
        attached = model.with_attachments(lambda part: read_earlier() if part == CLUSTERS else None)
        earlier = attached.learned.get("clusters")
    return find_clusters(
        documents[:MOST_DOCUMENTS], model.analyser, model.ranker, count, earlier, model.encoder, mapper
    )
