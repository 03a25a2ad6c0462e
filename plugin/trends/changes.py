"""Counts every facet's values in two periods, and keeps those whose share has changed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Bool, Query

from ...mappings import Json
from ..counts.background import bucket_counts
from ..counts.values import concept
from ..requests.clauses import all_of, terms
from ..requests.facet_kinds import SHARD_MARGIN, Facet
from ..stored.model import SearchModel
from .significance import Shares

CANDIDATES = 500
"""The commonest values of each facet, in each period, are the ones that are tested."""

OPPOSITE = {"period": "baseline", "baseline": "period"}


@dataclass(frozen=True, eq=False)
class ValueChange:
    """A value with a higher share in one period than in the other. A fall is a rise, seen backwards."""

    facet: Facet
    value: str
    shares: Shares

    @cached_property
    def label(self) -> str:
        return concept(self.value, 0).label if self.facet.is_tree else self.value

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.label.casefold()) or [self.label])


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
    higher = _tested(commonest, facets, occurrences)
    # A value that a list lacks was taken for absent there. If the list is cut short, it is counted by name.
    cut = {f for f in facets for side in sides if commonest[side][f.name]["sum_other_doc_count"]}
    if unsure := [change for changes in higher.values() for change in changes if change.facet in cut]:
        values = _by_facet(unsure)
        having = Bool(should=[terms(facet.field, some) for facet, some in values.items()])
        exact = _count(model, all_of([query, having]), sides, by_name(unsure))
        exact = {side: exact[side] | {"doc_count": documents[side]} for side in sides}
        for side, confirmed in _tested(exact, list(values), occurrences).items():
            higher[side] = [change for change in higher[side] if change.facet not in cut] + confirmed
    for changes in higher.values():
        changes.sort(key=lambda change: (-change.shares.strength, change.facet.name, change.value))
    return Changes(documents, higher)


def by_name(changes: Iterable[ValueChange]) -> dict[str, aggs.Agg]:
    """For each facet, an aggregation that counts exactly these values."""
    return {
        facet.name: aggs.Terms(field=facet.field, include=some, size=len(some))
        for facet, some in _by_facet(changes).items()
    }


def _by_facet(changes: Iterable[ValueChange]) -> dict[Facet, list[str]]:
    values: dict[Facet, set[str]] = {}
    for change in changes:
        values.setdefault(change.facet, set()).add(change.value)
    return {facet: sorted(some) for facet, some in values.items()}


def _commonest(facet: Facet) -> aggs.Agg:
    return aggs.Terms(field=facet.field, size=CANDIDATES, shard_size=CANDIDATES + SHARD_MARGIN)


def _count(model: SearchModel, query: Query, sides: Mapping[str, Query], inner: dict[str, aggs.Agg]) -> Json:
    by_side = {side: aggs.Filter(within, aggs=inner) for side, within in sides.items()}
    return model.aggregate(all_of([query, Bool(should=list(sides.values()))]), by_side)


def _occurrences(counted: Json) -> int:
    return counted["sum_other_doc_count"] + sum(bucket["doc_count"] for bucket in counted["buckets"])


def _tested(counted: Json, facets: Sequence[Facet], occurrences: int) -> dict[str, list[ValueChange]]:
    counts = {(side, f): bucket_counts(counted[side][f.name]) for side in OPPOSITE for f in facets}

    @cache  # Most values have the same small counts.
    def if_higher(side: str, count: int, other_count: int) -> Shares | None:
        shares = Shares(count, counted[side]["doc_count"], other_count, counted[OPPOSITE[side]]["doc_count"])
        return shares if shares.other_documents and shares.is_higher(occurrences) else None

    higher: dict[str, list[ValueChange]] = {side: [] for side in OPPOSITE}
    for (side, facet), own in counts.items():
        others = counts[OPPOSITE[side], facet]
        for value, count in own.items():
            if shares := if_higher(side, count, others.get(value, 0)):
                higher[side].append(ValueChange(facet, value, shares))
    return higher
