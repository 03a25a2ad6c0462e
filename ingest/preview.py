"""Shows what documents would get, from a model fitted in memory to a sample. It writes nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..engine.connection import Engine
from ..engine.read.seq_ranges import Span, measured, shuffled, whole
from ..engine.read.shards import resolve
from ..engine.read.visibility import Lookout
from ..engine.rest.scan import count
from ..engine.state.enrichment import glance, settle
from ..engine.state.store import Store
from ..engine.write.destination import check_sources
from ..errors import InputError
from ..mappings import Json
from ..mappings.document import Document
from ..mappings.limits import DOCUMENT_CHARACTERS
from ..mappings.settings import Settings
from ..progress import SILENT, Progress
from .corpus.corpus import MemoryCorpus
from .enricher import Enricher
from .model.fit import adjust, check, fit, needs_fit

# As much as can be fitted in about a second.
_SAMPLE_DOCUMENTS, _SAMPLE_BYTES = 2_000, 1_500_000


@dataclass(frozen=True)
class Preview:
    documents: list[Document]
    abouts: list[Json]
    """One for each document."""
    settings: Settings


def preview(
    engine: Engine,
    index: str,
    size: int = 5,
    *,
    query: str | None = None,
    progress: Progress = SILENT,
    **settings: Any,
) -> Preview:
    """The fields of `size` documents, or of those that match a query string.

    They come from the stored model if there is one that suits the `settings` (fields of `Settings`).
    """
    indices = resolve(engine, index, progress)
    check_sources(indices)
    spans = measured(engine, whole(Lookout(engine, index, refreshing=False).look(indices)))
    store = Store(engine, index)
    stored = store.settings() if store.exists() else None
    chosen = settle(index, indices, (hit for _, hit in glance(engine, spans)), stored, settings, progress)
    check(chosen)
    shown = _sample(engine, index, chosen, size, query)
    if not shown:
        raise InputError(
            f"No searchable document of {index} has text{' and matches the query' if query else ''}."
        )
    if stored and not needs_fit(stored, chosen):
        enricher = Enricher.load(engine, index)
        enricher.model = adjust(enricher.model, chosen)
    else:
        sample = _sample(engine, index, chosen, _affordable(spans))
        sample = list({document.id: document for document in (*sample, *shown)}.values())
        if len(sample) < (documents := count(engine, index, ignore_unavailable=True)):
            progress.note(
                f"Fitted on {len(sample):,} of {documents:,} documents. `enrich` learns from them all."
            )
        enricher = Enricher({})
        enricher.model = fit(MemoryCorpus(sample), chosen)
    return Preview(shown, enricher.describe(shown), chosen)


def _affordable(spans: Sequence[Span]) -> int:
    share = _SAMPLE_BYTES / sum(span.size for span in spans)
    documents = math.ceil(share * sum(span.documents for span in spans))
    return min(_SAMPLE_DOCUMENTS, documents, *(span.shard.window for span in spans))


def _sample(
    engine: Engine, index: str, settings: Settings, size: int, query: str | None = None
) -> list[Document]:
    read = [field for field in (settings.title_field, *settings.text_fields) if field]
    matching = {"query_string": {"query": query}} if query else {"match_all": {}}
    source = read + [field for field in (settings.label_field, settings.learn_from) if field]
    body = {"query": shuffled(matching), "size": size, "_source": source, "track_total_hits": False}
    hits = engine.search(index, body, ignore_unavailable=True)["hits"]["hits"]
    documents = (Document.from_source(hit["_id"], hit.get("_source", {}), settings) for hit in hits)
    return [document for document in documents if 0 < document.characters <= DOCUMENT_CHARACTERS]
