"""Counts every facet's values in two periods, and keeps those whose share has changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import Bool, Query

from ...mappings import Json
from ..counts.background import bucket_counts
from ..facets import Facet
from ..stored.model import SearchModel
from .significance import Shares

CANDIDATES = 2_000
"""The commonest values of each facet, in each period, are the ones that are tested."""

OPPOSITE = {"period": "baseline", "baseline": "period"}


@dataclass(frozen=True, slots=True)
class ValueChange:
    """A value with a higher share in one period than in the other. A fall is a rise, seen backwards."""

    facet: Facet
    value: str
    shares: Shares


@dataclass
class Changes:
    documents: dict[str, int]
    higher: dict[str, list[ValueChange]]
    """Both are by `period` and `baseline`. The strongest come first."""


def find_changes(
    model: SearchModel, query: Query, sides: Mapping[str, Query], facets: Sequence[Facet]
) -> Changes:
    commonest = _count(model, query, sides, {f.name: _commonest(f) for f in facets})
    documents = {side: commonest[side]["doc_count"] for side in sides}
    if not all(documents.values()):
        return Changes(documents, {side: [] for side in sides})
    occurrences = sum(_occurrences(commonest[side][facet.name]) for side in sides for facet in facets)
    # A value that one list lacks is taken for absent there, until it has been counted by name.
    possible = _tested(commonest, facets, occurrences)
    named = by_name(change for changes in possible.values() for change in changes)
    if named and any(commonest[side][name]["sum_other_doc_count"] for side in sides for name in named):
        asked = [facet for facet in facets if facet.name in named]
        possible = _tested(_count(model, query, sides, named), asked, occurrences)
    return Changes(documents, possible)


def by_name(changes: Iterable[ValueChange]) -> dict[str, aggs.Agg]:
    """For each facet, an aggregation that counts exactly these values."""
    values: dict[Facet, set[str]] = {}
    for change in changes:
        values.setdefault(change.facet, set()).add(change.value)
    return {
        facet.name: aggs.Terms(field=facet.field, include=sorted(some), size=len(some))
        for facet, some in values.items()
    }


def _commonest(facet: Facet) -> aggs.Agg:
    return aggs.Terms(field=facet.field, size=CANDIDATES)


def _count(model: SearchModel, query: Query, sides: Mapping[str, Query], inner: dict[str, aggs.Agg]) -> Json:
    search = Search().filter(query).filter(Bool(should=list(sides.values())))
    for side, within in sides.items():
        search.aggs[side] = aggs.Filter(within, aggs=inner)
    return model.send(search.extra(size=0, track_total_hits=False))["aggregations"]


def _occurrences(terms: Json) -> int:
    return terms["sum_other_doc_count"] + sum(bucket["doc_count"] for bucket in terms["buckets"])


def _tested(counted: Json, facets: Sequence[Facet], occurrences: int) -> dict[str, list[ValueChange]]:
    higher: dict[str, list[ValueChange]] = {side: [] for side in OPPOSITE}
    for facet in facets:
        counts = {side: bucket_counts(counted[side][facet.name]) for side in OPPOSITE}
        for side, other in OPPOSITE.items():
            documents, other_documents = counted[side]["doc_count"], counted[other]["doc_count"]
            for value, count in counts[side].items() if other_documents else ():
                shares = Shares(count, documents, counts[other].get(value, 0), other_documents)
                if shares.is_higher(occurrences):
                    higher[side].append(ValueChange(facet, value, shares))
    for changes in higher.values():
        changes.sort(key=lambda change: (-change.shares.strength, change.facet.name, change.value))
    return higher
