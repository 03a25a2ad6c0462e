"""A document, and those most like it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from elasticsearch.dsl import Search
from elasticsearch.dsl.query import Bool, Query

from ...mappings import CONCEPT_PATHS, KEYPHRASES, VOCABULARY, Json
from ...mappings.concepts import ConceptLookup
from ...mappings.document import values_at
from ..hits.hit import Hit, read_hit, source_fields
from ..requests.clauses import term
from ..requests.queries import one_document
from ..stored.model import SearchModel


class _Likeness(NamedTuple):
    """What sharing a value of a field counts for, and how many of a document's values to ask for."""

    boost: float
    values: int


_LIKENESS = {
    KEYPHRASES: _Likeness(2.0, 50),
    CONCEPT_PATHS: _Likeness(1.0, 40),
    VOCABULARY: _Likeness(0.5, 30),
}
_NEAR = _Likeness(0.2, 40)


@dataclass(slots=True)
class Similar:
    document: Hit
    similar: list[Hit]


def find_similar(model: SearchModel, id: str, index: str | None, size: int, words: str) -> Similar | None:
    fields = source_fields(model.settings)
    found = _hits(model, one_document(id, index), 1, [*fields, VOCABULARY])
    if not found:
        return None
    document = read_hit(found[0], model.settings, words, whole=True)
    shared = _shared(found[0].get("_source", {}), model.concepts_in(document.language))
    query = Bool(should=shared, must_not=[one_document(id, found[0]["_index"])])
    others = _hits(model, query, size, fields) if shared and size else []
    return Similar(document, [read_hit(hit, model.settings) for hit in others])


def _shared(source: Json, concepts: ConceptLookup) -> list[Query]:
    """A rarer value counts for more. Subjects are given by meaning, so no word need be in common."""
    values = {field: list(map(str, values_at(source, field))) for field in _LIKENESS}
    paths = values[CONCEPT_PATHS]
    near = dict.fromkeys(other for path in paths for other in concepts.near(path) if other not in paths)
    wanted = [(field, values[field], weight) for field, weight in _LIKENESS.items()]
    return [
        term(field, {"value": value, "boost": boost})
        for field, some, (boost, most) in [*wanted, (CONCEPT_PATHS, list(near), _NEAR)]
        for value in some[:most]
    ]


def _hits(model: SearchModel, query: Query, size: int, fields: list[Any]) -> list[Json]:
    search = Search().query(query).source(fields).extra(size=size, track_total_hits=False)
    return model.send(search)["hits"]["hits"]
