"""Reads what the engine indexed of each example, so that a class's query is right for any analyser."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from itertools import accumulate, count, groupby, takewhile

import numpy as np
from scipy import sparse

from ...engine.connection import path
from ...errors import EngineError
from ...mappings import CONCEPTS, KEYPHRASES, Json
from ..bag_of_words.terms import OPENING_WORDS, Sparse
from .examples import OVERHEAD_CHARACTERS, SAMPLE_CHARACTERS, Example
from .source import ExampleSource

Clause = tuple[str, str, int]
"""A field, a term, and among how many of the field's first words it must be (0 for anywhere)."""

_REQUEST_CHARACTERS = 250_000
_UNWANTED = dict.fromkeys(("offsets", "payloads", "field_statistics"), False)


def matched_clauses(
    source: ExampleSource, examples: Sequence[Example], abouts: Sequence[Json]
) -> tuple[list[Clause], Sparse]:
    """The distinct clauses, and which of them each example matches.

    The engine reads whole texts, so of very long examples only the first ones have a row.
    """
    ordered = _fields_with_positions(source)
    column: dict[Clause, int] = defaultdict(count().__next__)
    rows = []
    for vectors, about in zip(_term_vectors(source, examples), abouts, strict=False):
        clauses = [*_of_text(vectors, ordered), *_of_ours(about)]
        rows.append(np.array([column[clause] for clause in sorted(clauses)], np.int32))
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return list(column), sparse.csr_array(
        (np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), len(column))
    )


def _term_vectors(source: ExampleSource, examples: Sequence[Example]) -> Iterator[Json]:
    """By field. There is none for a nested field, or for a document that has gone."""
    params = {"fields": source.fields, **_UNWANTED}
    starts = accumulate((example.characters + OVERHEAD_CHARACTERS for example in examples), initial=0)
    placed = takewhile(lambda pair: pair[1] < SAMPLE_CHARACTERS, zip(examples, starts, strict=False))
    for _, batch in groupby(placed, lambda pair: pair[1] // _REQUEST_CHARACTERS):
        addresses = [example.address for example, _ in batch]
        for found in source.engine.request("POST", "/_mtermvectors", {"docs": addresses}, params=params)[
            "docs"
        ]:
            if error := found.get("error"):
                message = f"The terms of document {found['_id']!r} could not be read: {error.get('reason')}"
                raise EngineError(f"{message}. Run this again.", HTTPStatus.OK, error.get("type", ""))
            yield found.get("term_vectors", {})


def _fields_with_positions(source: ExampleSource) -> set[str]:
    """The text fields in which every index knows where each word stands."""
    reply = source.engine.request("GET", path(source.index, "_mapping", "field", ",".join(source.fields)))
    lacking = {
        field
        for index in reply.values()
        for field, entry in index["mappings"].items()
        for mapping in entry["mapping"].values()
        if mapping.get("type") != "text" or mapping.get("index_options") in ("docs", "freqs")
    }
    return set(source.settings.text_fields) - lacking


def _of_text(vectors: Json, ordered: set[str]) -> Iterator[Clause]:
    for field, vector in vectors.items():
        for term, found in vector["terms"].items():
            yield field, term, 0
            if field in ordered and "tokens" in found and found["tokens"][0]["position"] < OPENING_WORDS:
                yield field, term, OPENING_WORDS


def _of_ours(about: Json) -> set[Clause]:
    return {
        (field, value, 0)
        for field in (KEYPHRASES, CONCEPTS)
        for value in about.get(field.partition(".")[2]) or ()
    }
