"""The collection at a glance: how much of it is enriched, its tree and its vocabulary."""

from collections.abc import Mapping
from dataclasses import dataclass

from elasticsearch.dsl.query import MatchAll

from ...engine.connection import loads
from ...engine.rest.scan import count
from ...engine.transport.errors import tolerating
from ...errors import InputError
from ...mappings import CONCEPT_PATHS, VOCABULARY, Json, parts
from ...mappings.concepts import ConceptLookup
from ..counts.languages import ALL_LANGUAGES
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
    documents, enriched = model.count_each([MatchAll(), has_fields()])
    if target.source != target.index and not target.filters:
        with tolerating(403, 404):  # Readers of a copy need not have its source.
            documents = max(documents, count(model.engine, target.source, ignore_unavailable=True))
    if abs(enriched - model.enriched_when_counted) > RECOUNT_SHARE * enriched:
        model.enriched_when_counted = enriched
        model.forget_counts()
    return Coverage(name, target.version, documents, enriched, target.closed)


def tree_of(model: SearchModel, language: str | None) -> tuple[ConceptLookup, Mapping[str, int]]:
    """One language's concepts, with the documents that selecting each path finds, commonest first."""
    counts = model.concept_counts(_narrowing(model, language))
    if CONCEPT_PATHS not in model.fields_by_language or language == ALL_LANGUAGES:
        return model.concepts, counts
    stored = model.concepts_in(language or model.languages[0])
    return stored, {path: count for path, count in counts.items() if language or path in stored.by_path}


def _narrowing(model: SearchModel, language: str | None) -> str | None:
    """The code to filter by. A model of 0.1.0 has one language, which its documents do not name."""
    if language is None or language == ALL_LANGUAGES:
        return None
    if language not in model.languages:
        choices = ", ".join([*model.languages, ALL_LANGUAGES])
        raise InputError(f"There are no concepts in the language {language!r}. Choose from: {choices}.")
    return language if model.fields_by_language else None


def vocabulary(model: SearchModel, language: str | None) -> Json:
    """The model's figures are of the whole index, so behind a filtered alias they are counted afresh."""
    code = _narrowing(model, language) or model.languages[0]
    if not model.target.filters:
        return loads(model.store.read(model.stored_languages.part(parts.OVERVIEW, code)) or b"{}")
    found = model.frequencies({VOCABULARY: CURVE_POINTS}, _narrowing(model, code))[VOCABULARY]
    curve = [
        {"rank": rank, "count": documents, "word": word, "kept": True}
        for rank, (word, documents) in enumerate(found.counts.items(), 1)
    ]
    return {"documents": found.documents, "curve": curve, "counted": "documents"}
