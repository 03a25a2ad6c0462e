"""What one facet is: how its values are selected and counted."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Bool, Exists, Query, Range

from ...errors import InputError
from ...mappings import (
    CLUSTER,
    CONCEPT_PATHS,
    KEYPHRASES,
    LABEL_SCORES,
    LABELS,
    LANGUAGE,
    UNSURE_BELOW,
    VOCABULARY,
    Json,
)
from ..counts.background import Frequencies
from .clauses import all_of, any_concept, has_fields, terms

# A shard adds to a value's count only if it lists the value. Keyphrases are so many, and so rare, that with
# the engine's own short lists most counts fall short.
SHARD_SIZE = 5_000
# A shard lists at least this many times the values wanted, and some more.
SHARD_FACTOR = 2
SHARD_MARGIN = 50
# For these `Collection` asks for short lists, which are quicker, and counts the doubtful values again.
RECOUNTED = frozenset({KEYPHRASES, LABELS, VOCABULARY})

SURE, UNSURE, UNLABELLED = "sure", "unsure", "unlabelled"


@dataclass(frozen=True)
class Facet:
    """A keyword field to count and select by: one of ours, or any of your own."""

    name: str
    field: str
    size: int = 20
    candidates: int = 0
    """How many of the commonest values to weigh for the distinctive ones. With 0, none is."""
    match: Literal["any", "all"] = "any"
    """With "all", each selected value narrows the results, and values are counted within them."""
    count_added: bool = False
    """Whether to fill in `Value.added`."""
    shard_size: int = dataclasses.field(default=SHARD_SIZE, kw_only=True)
    """How many values each shard lists."""

    @property
    def is_tree(self) -> bool:
        return self.field == CONCEPT_PATHS

    @property
    def is_subject(self) -> bool:
        """Whether its values say what a document is about."""
        return self.field not in (LANGUAGE, LABEL_SCORES)

    def filter(self, values: Sequence[str]) -> Query:
        if self.match == "all":
            return all_of(self.matching([value]) for value in values)
        return self.matching(values)

    def matching(self, values: Sequence[str]) -> Query:
        return any_concept(values) if self.is_tree else terms(self.field, values)

    def aggregation(self) -> aggs.Agg:
        size = max(self.size, self.candidates)
        errors: Json = {"show_term_doc_count_error": True} if self.field in RECOUNTED else {}
        return aggs.Terms(field=self.field, size=size, shard_size=self.listed_by_shard(size), **errors)

    def listed_by_shard(self, size: int) -> int:
        return max(self.shard_size, SHARD_FACTOR * size + SHARD_MARGIN)

    def read(self, documents: int, aggregation: Json) -> Frequencies:
        return Frequencies.read(documents, aggregation)


@dataclass(frozen=True)
class Confidence(Facet):
    """Sorts documents by their likeliest label's probability, as `sure`, `unsure` or `unlabelled`."""

    name: str = "confidence"
    field: str = LABEL_SCORES
    unsure_below: float = UNSURE_BELOW

    def __post_init__(self) -> None:
        if not 0 <= self.unsure_below <= 1:
            raise InputError(f"{self.unsure_below} is no probability. Give one from 0 to 1.")

    def matching(self, values: Sequence[str]) -> Query:
        queries = self._queries()
        if unknown := [value for value in values if value not in queries]:
            raise InputError(f"There is no confidence {unknown[0]!r}. Choose from: {', '.join(queries)}.")
        return Bool(should=[queries[value] for value in values])

    def aggregation(self) -> aggs.Agg:
        return aggs.Filters(filters=self._queries())

    def read(self, documents: int, aggregation: Json) -> Frequencies:
        """Where nothing has a probability there may be no classifier, and so nothing is listed."""
        counts = {value: bucket["doc_count"] for value, bucket in aggregation["buckets"].items()}
        held = {value: count for value, count in counts.items() if count}
        return Frequencies(documents, held if held.keys() - {UNLABELLED} else {}, complete=True)

    def _queries(self) -> dict[str, Query]:
        sure = Range(self.field, {"gte": self.unsure_below})
        return {
            SURE: sure,
            UNSURE: Bool(filter=[Exists(field=self.field)], must_not=[sure]),
            UNLABELLED: Bool(filter=[has_fields()], must_not=[Exists(field=LABELS)]),
        }


FACETS = (
    Facet("concept", CONCEPT_PATHS, size=400),
    Facet("keyphrase", KEYPHRASES, size=12, candidates=80),
    Facet("label", LABELS, size=100),
    Facet("cluster", CLUSTER, size=100),
    Facet("language", LANGUAGE, size=100),
    Confidence(),
)


def named_facets(facets: Sequence[Facet]) -> dict[str, Facet]:
    """An application's own `language` or `confidence`, listed after ours, takes its place."""
    named: dict[str, Facet] = {}
    for facet in facets:
        if facet.name in named and named[facet.name].is_subject:
            raise InputError(f"Two facets are named {facet.name!r}. Give each facet a name of its own.")
        named[facet.name] = facet
    return named
