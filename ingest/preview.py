"""Shows what documents would get, from a model fitted in memory to a sample. It writes nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..engine.connection import Engine
from ..engine.read.seq_ranges import SeqRange, shuffled
from ..engine.rest.scan import count
from ..engine.state.store import Store
from ..errors import InputError
from ..mappings import Json
from ..mappings.document import Document
from ..mappings.limits import DOCUMENT_CHARACTERS
from ..mappings.settings import Settings
from ..progress import SILENT, Progress
from .corpus.corpus import MemoryCorpus
from .enricher import Enricher
from .jobs.collection import look_at
from .model.fit import check, needs_fit
from .model.language_choice import fit_languages, note_strays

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
    ranges, stored, chosen = look_at(engine, index, settings, progress)
    check(chosen)
    shown = _sample(engine, index, chosen, size, query)
    if not shown:
        raise InputError(
            f"No searchable document of {index} has text{' and matches the query' if query else ''}."
        )
    if stored and Store(engine, index).describes_index() and not needs_fit(stored, chosen):
        enricher = Enricher.load(engine, index)
        enricher.model = enricher.model.adjusted(chosen)
    else:
        sample = _sample(engine, index, chosen, _affordable(ranges))
        sample = list({document.id: document for document in (*sample, *shown)}.values())
        if len(sample) < (documents := count(engine, index, ignore_unavailable=True)):
            progress.note(
                f"Fitted on {len(sample):,} of {documents:,} documents. `enrich` learns from them all."
            )
        enricher = Enricher({})
        enricher.model = fit_languages(MemoryCorpus(sample), chosen)
        note_strays(enricher.model.languages, chosen, progress)
    return Preview(shown, enricher.describe(shown), chosen)


def _affordable(ranges: Sequence[SeqRange]) -> int:
    share = _SAMPLE_BYTES / sum(seq_range.size for seq_range in ranges)
    documents = math.ceil(share * sum(seq_range.documents for seq_range in ranges))
    return min(_SAMPLE_DOCUMENTS, documents, *(seq_range.shard.window for seq_range in ranges))


def _sample(
    engine: Engine, index: str, settings: Settings, size: int, query: str | None = None
) -> list[Document]:
    matching = {"query_string": {"query": query}} if query else {"match_all": {}}
    body = {
        "query": shuffled(matching),
        "size": size,
        "_source": settings.read_fields,
        "track_total_hits": False,
    }
    hits = engine.search(index, body, ignore_unavailable=True)["hits"]["hits"]
    documents = (Document.from_source(hit["_id"], hit.get("_source", {}), settings) for hit in hits)
    return [document for document in documents if 0 < document.characters <= DOCUMENT_CHARACTERS]
