"""Reads what the engine indexed of each example, so that a class's query is right for any analyser."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, count, groupby

import numpy as np
from scipy import sparse

from ...engine.connection import Engine, path
from ...engine.rest.term_vectors import analysed, term_vectors
from ...mappings import CONCEPT_IDS, CONCEPTS, KEYPHRASES, Json
from ...prose.block_list import BlockList
from ..bag_of_words.terms import OPENING_WORDS
from ..core.arrays import Array
from ..core.mapper import Mapper
from ..meaning.vectors import Sparse
from ..workers.reading import prefetched
from .examples import OVERHEAD_CHARACTERS, Example
from .source import ExampleSource

Clause = tuple[str, str, int]
"""A field, a term, and among how many of the field's first words it must be (0 for anywhere)."""

_REQUEST_CHARACTERS, _REQUESTS_IN_A_TASK = 250_000, 8


def matched_clauses(
    source: ExampleSource, examples: Sequence[Example], mapper: Mapper
) -> tuple[list[Clause], Sparse]:
    """The distinct clauses that hold nothing blocked, and which of them each example matches."""
    fields, requests = [*source.fields, KEYPHRASES, CONCEPTS, CONCEPT_IDS], list(_requests(examples))
    tasks = [requests[at : at + _REQUESTS_IN_A_TASK] for at in range(0, len(requests), _REQUESTS_IN_A_TASK)]
    column, rows = _new_columns(), list[Array]()
    for clauses, own in mapper(partial(_read, source.engine, fields, _fields_with_positions(source)), tasks):
        rows += map(_numbered(clauses, column).take, own)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matched = sparse.csr_array((np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), len(column)))
    if not source.settings.curation.blocked:
        return list(column), matched
    blocked = BlockList(source.settings.curation.blocked)
    stems = analysed(source.engine, source.index, source.fields, blocked.words)
    allowed = [
        (field, term, within)
        for field, term, within in column
        if (field, term) not in stems and not blocked.bars(term, field not in source.fields)
    ]
    return allowed, matched[:, np.array([column[clause] for clause in allowed], np.int32)]


def _requests(examples: Sequence[Example]) -> Iterator[list[Json]]:
    starts = accumulate((example.characters + OVERHEAD_CHARACTERS for example in examples), initial=0)
    for _, batch in groupby(zip(examples, starts, strict=False), lambda it: it[1] // _REQUEST_CHARACTERS):
        yield [example.address for example, _ in batch]


def _read(
    engine: Engine, fields: Sequence[str], ordered: set[str], requests: Sequence[Sequence[Json]]
) -> tuple[list[Clause], list[Array]]:
    """The distinct clauses of some documents, and each document's places among them."""
    column, replies = _new_columns(), prefetched(term_vectors(engine, one, fields) for one in requests)
    rows = [_numbered(sorted(_clauses(vectors, ordered)), column) for vectors in chain.from_iterable(replies)]
    return list(column), rows


def _new_columns() -> dict[Clause, int]:
    """Numbers clauses as they are first met."""
    return defaultdict(count().__next__)


def _numbered(clauses: Iterable[Clause], column: dict[Clause, int]) -> Array:
    return np.fromiter(map(column.__getitem__, clauses), np.int32)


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


def _clauses(vectors: Json, ordered: set[str]) -> Iterator[Clause]:
    for field, vector in vectors.items():
        # An id outlasts a renaming, and stands for the concepts below too. A tree of release 0.1.0 has none.
        if field == CONCEPTS and CONCEPT_IDS in vectors:
            continue
        for term, found in vector["terms"].items():
            yield field, term, 0
            if field in ordered and "tokens" in found and found["tokens"][0]["position"] < OPENING_WORDS:
                yield field, term, OPENING_WORDS
