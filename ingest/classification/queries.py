"""Learns each class again as a few hundred weighted terms, which the engine can add up by itself.

The terms come from the engine's own term vectors, so they are right for any analyser.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from ...engine.connection import Engine
from ...errors import EngineError
from ...mappings import CONCEPTS, KEYPHRASES, VOCABULARY, Json
from ..arrays import Array
from .examples import Example
from .learners import correlation, document_frequencies, separate
from .terms import Sparse

QUERY_TERMS = 400

_CANDIDATES = 3000
_LEADING = 4
_COST = 0.2
_LENIENCE = 0.15  # A query cannot fall back on the best class, so it takes in near misses.
_REQUEST_DOCUMENTS = 250

FieldTerm = tuple[str, str]


def indexed_terms(
    engine: Engine, examples: Sequence[Example], fields: Sequence[str]
) -> Iterator[list[FieldTerm]]:
    """What the engine indexed of each example. Nothing for a document that has gone, or a nested field."""
    params = {
        "fields": fields,
        **dict.fromkeys(("positions", "offsets", "payloads", "field_statistics"), False),
    }
    for start in range(0, len(examples), _REQUEST_DOCUMENTS):
        addresses = [example.address for example in examples[start : start + _REQUEST_DOCUMENTS]]
        for found in engine.request("POST", "/_mtermvectors", {"docs": addresses}, params=params)["docs"]:
            if error := found.get("error"):
                raise EngineError(
                    f"The terms of {found['_id']!r} could not be read: {error.get('reason')}", 200
                )
            yield [
                (field, term)
                for field, vector in found.get("term_vectors", {}).items()
                for term in vector["terms"]
            ]


def own_terms(about: Json) -> list[FieldTerm]:
    fields = KEYPHRASES, CONCEPTS, VOCABULARY
    return [(field, value) for field in fields for value in about.get(field.partition(".")[2]) or ()]


def presence(documents: Iterable[Iterable[FieldTerm]]) -> tuple[list[FieldTerm], Sparse]:
    """The distinct terms, and which of them each document has."""
    column: dict[FieldTerm, int] = defaultdict(count().__next__)
    rows = [np.array([column[term] for term in sorted(terms)], np.int32) for terms in documents]
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return list(column), sparse.csr_array(
        (np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), len(column))
    )


def learn_queries(terms: Sequence[FieldTerm], present: Sparse, truth: Array) -> Iterator[Json]:
    """For each class, weights that add up with its bias to at least 0 for its documents."""
    frequencies, by_column = document_frequencies(present), present.tocsc()
    rarity = np.log(len(truth) / (frequencies + 1)).clip(0.1) / 4
    for members in np.ascontiguousarray(truth.T):
        telling = correlation(present, members, frequencies)
        emphasis = np.sqrt(telling * rarity)
        columns = _largest(telling * (frequencies >= min(2, members.sum())), _CANDIDATES)
        weights, _ = separate(by_column[:, columns].tocsr(), members, emphasis[columns], _COST)
        columns = columns[_largest(np.abs(weights) * frequencies[columns] ** 0.35, QUERY_TERMS)]
        weights, bias = separate(by_column[:, columns].tocsr(), members, emphasis[columns], _COST)
        ranked = sorted(zip(weights.round(3).tolist(), columns.tolist(), strict=True), reverse=True)
        yield {
            "bias": round(bias + _LENIENCE, 3),
            "weights": [[*terms[c], weight] for weight, c in ranked if weight],
        }


def leading_terms(query: Json) -> list[str]:
    """The few terms that speak most for a class."""
    return list(dict.fromkeys(term.lower() for _, term, weight in query["weights"] if weight > 0))[:_LEADING]


def _largest(values: Array, most: int) -> Array:
    return np.argsort(-values, kind="stable")[:most]
