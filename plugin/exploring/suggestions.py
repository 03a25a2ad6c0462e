"""Concepts and keyphrases that complete what has been typed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from elasticsearch.dsl.query import Query

from ...mappings import CONCEPT_PATHS, KEYPHRASES
from ...prose.phrases import fold
from ..counts.background import bucket_counts
from ..counts.values import concept
from ..requests.clauses import all_of, term
from ..requests.queries import completions
from ..stored.model import SearchModel

CANDIDATES = 50
"""So many of each kind are counted again within a selection."""

_FIELDS = {"concept": CONCEPT_PATHS, "keyphrase": KEYPHRASES}


@dataclass(slots=True)
class Suggestion:
    facet: Literal["concept", "keyphrase"]
    value: str
    label: str
    count: int


def suggest(model: SearchModel, prefix: str, size: int, within: Mapping[str, Query]) -> list[Suggestion]:
    """`within` has, for each of the two facets, the filter that choosing one of its values would keep."""
    most = max(size, CANDIDATES) if within else size
    found = [*islice(_concepts(model, prefix), most), *islice(_keyphrases(model, prefix, size), most)]
    if within:
        queries = (all_of([within[one.facet], term(_FIELDS[one.facet], one.value)]) for one in found)
        counts = model.count_each({str(n): query for n, query in enumerate(queries)}).values()
        found = [replace(one, count=count) for one, count in zip(found, counts, strict=True) if count]
        found.sort(key=lambda one: -one.count)
    concepts = [one for one in found if one.facet == "concept"][: size // 2]
    named = {one.label for one in concepts}
    return [*concepts, *(one for one in found if one.facet == "keyphrase" and one.label not in named)][:size]


def _concepts(model: SearchModel, prefix: str) -> Iterator[Suggestion]:
    start, stored = " " + fold(prefix), model.concepts.by_path
    for path, count in model.background()[CONCEPT_PATHS].counts.items():
        label = concept(path, count).label
        if start in fold(" ".join(["", label, *(stored[path].alternatives if path in stored else ())])):
            yield Suggestion("concept", path, label, count)


def _keyphrases(model: SearchModel, prefix: str, size: int) -> Iterator[Suggestion]:
    start, phrases = " " + fold(prefix), model.background()[KEYPHRASES]
    counts = {phrase: count for phrase, count in phrases.counts.items() if start in " " + fold(phrase)}
    if len(counts) < size and not phrases.complete:
        counts |= bucket_counts(model.send(completions(prefix, size))["aggregations"]["phrases"])
    return (Suggestion("keyphrase", phrase, phrase, count) for phrase, count in counts.items())
