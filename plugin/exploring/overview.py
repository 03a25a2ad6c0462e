"""The collection at a glance: how much of it is enriched, and its vocabulary."""

from dataclasses import dataclass

from elasticsearch.dsl.query import MatchAll

from ...engine.connection import loads
from ...engine.rest.scan import count
from ...engine.transport.errors import tolerating
from ...mappings import VOCABULARY, Json, parts
from ..requests.clauses import has_fields
from ..stored.model import SearchModel

CURVE_POINTS = 300

RECOUNT_SHARE = 0.01
"""When the number of enriched documents has changed by this share, remembered counts are too old."""


@dataclass(frozen=True, slots=True)
class Coverage:
    index: str
    version: str
    """Changes when the stored model does."""
    documents: int
    """For a copy, those of its source."""
    enriched: int
    closed: tuple[str, ...]
    """Indices that are left out of every count."""


def coverage(model: SearchModel, name: str) -> Coverage:
    target = model.target
    documents, enriched = model.count_each({"all": MatchAll(), "enriched": has_fields()}).values()
    if target.source != target.index and not target.filters:
        with tolerating(403, 404):  # Readers of a copy need not have its source.
            documents = max(documents, count(model.engine, target.source, ignore_unavailable=True))
    if abs(enriched - model.enriched_when_counted) > RECOUNT_SHARE * enriched:
        model.enriched_when_counted = enriched
        model.forget_counts()
    return Coverage(name, target.version, documents, enriched, target.closed)


def vocabulary(model: SearchModel) -> Json:
    """The model's figures are of the whole index, so behind a filtered alias they are counted afresh."""
    if not model.target.filters:
        return loads(model.store.read(parts.OVERVIEW) or b"{}")
    found = model.frequencies({VOCABULARY: CURVE_POINTS})[VOCABULARY]
    curve = [
        {"rank": rank, "count": documents, "word": word, "kept": True}
        for rank, (word, documents) in enumerate(found.counts.items(), 1)
    ]
    return {"documents": found.documents, "curve": curve, "counted": "documents"}
