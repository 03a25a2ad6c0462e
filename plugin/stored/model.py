"""An index with the parts of its model that search reads."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import Query

from ...engine.connection import Engine, loads
from ...engine.rest.indices import mappings_of
from ...engine.state.store import Store
from ...engine.transport.errors import tolerating
from ...mappings import CONCEPT_PATHS, KEYPHRASES, Json, parts
from ...mappings.concepts import Concept, ConceptLookup
from ...mappings.semantic_text import semantic_fields
from ...mappings.settings import Settings
from ..counts.background import KEPT_VALUES, Background, Frequencies, bucket_counts
from ..requests.clauses import terms
from .cached import Cached
from .date_fields import find_date_fields
from .target import Target

BACKGROUND_SECONDS = 60

MOST_BUCKETS = 60_000
"""Just under the engine's default limit."""


class SearchModel:
    """One version of the stored model, each part read when first asked for.

    Behind a filtered alias it holds only what the alias's own documents have.
    """

    def __init__(self, engine: Engine, target: Target, background_fields: Iterable[str] = ()) -> None:
        self.engine = engine
        self.target = target
        self.store = Store.at(engine, target.destination)
        sizes = dict.fromkeys((CONCEPT_PATHS, KEYPHRASES, *background_fields), KEPT_VALUES)
        self.background = Cached(lambda: self.frequencies(sizes), BACKGROUND_SECONDS)
        self._visible_concepts = Cached(self._find_visible_concepts, BACKGROUND_SECONDS)
        self.date_fields = Cached(lambda: find_date_fields(engine, target, self.send), BACKGROUND_SECONDS)
        self.enriched_when_counted = 0

    @cached_property
    def settings(self) -> Settings:
        return self.store.settings()

    @cached_property
    def semantic_fields(self) -> set[str]:
        with tolerating(403):  # Searching needs no right to see the mapping.
            mappings = mappings_of(self.engine, self.target.index, "properties", ignore_unavailable=True)
            return {field for mapping in mappings.values() for field in semantic_fields(mapping)}
        return set()

    @property
    def concepts(self) -> ConceptLookup:
        return self._visible_concepts() if self.target.filters else self._concepts

    def forget_counts(self) -> None:
        self.background.forget()
        self.date_fields.forget()
        self._visible_concepts.forget()

    def send(self, search: Search | Json) -> Json:
        body = search.to_dict() if isinstance(search, Search) else search
        return self.engine.search(self.target.index, body, **self.target.search_options)

    def frequencies(self, sizes: Mapping[str, int]) -> Background:
        """So many of the commonest values of each field, with their exact counts."""
        found = self._frequencies(
            {field: aggs.Terms(field=field, size=size) for field, size in sizes.items()}
        )
        # A shard, or a slice of one, may have left a value out of its own list. Named ones it cannot.
        cut = {field: _among(field, list(some.counts)) for field, some in found.items() if not some.complete}
        exact = self._frequencies(cut) if cut else {}
        return found | {field: replace(some, complete=False) for field, some in exact.items()}

    def concept_counts(self) -> Mapping[str, int]:
        return self.frequencies({CONCEPT_PATHS: MOST_BUCKETS})[CONCEPT_PATHS].counts

    def count_each(self, queries: Mapping[str, Query]) -> dict[str, int]:
        """How many documents each query matches."""
        if not queries:
            return {}
        search = Search().extra(size=0, track_total_hits=False)
        search.aggs["each"] = aggs.Filters(filters={str(n): one for n, one in enumerate(queries.values())})
        buckets = self.send(search)["aggregations"]["each"]["buckets"]
        return {name: buckets[str(n)]["doc_count"] for n, name in enumerate(queries)}

    def held(self, field: str, values: Iterable[str]) -> set[str]:
        """Those of the values that some document has in a keyword field."""
        wanted, found = sorted(set(values)), set()
        for start in range(0, len(wanted), KEPT_VALUES):
            some = wanted[start : start + KEPT_VALUES]
            search = Search().filter(terms(field, some)).extra(size=0, track_total_hits=False)
            search.aggs["held"] = _among(field, some)
            found.update(bucket_counts(self.send(search)["aggregations"]["held"]))
        return found

    def _frequencies(self, aggregations: Mapping[str, aggs.Agg]) -> dict[str, Frequencies]:
        search = Search().extra(size=0, track_total_hits=True)
        for field, aggregation in aggregations.items():
            search.aggs[field] = aggregation
        reply = self.send(search)
        documents = reply["hits"]["total"]["value"]
        return {field: Frequencies.read(documents, reply["aggregations"][field]) for field in aggregations}

    @cached_property
    def _concepts(self) -> ConceptLookup:
        return ConceptLookup(map(Concept.from_json, loads(self.store.read(parts.CONCEPTS) or b"[]")))

    def _find_visible_concepts(self) -> ConceptLookup:
        counts = self.concept_counts()
        visible = [concept for concept in self._concepts.by_path.values() if concept.path in counts]
        ids = {concept.id for concept in visible}
        phrases = self.held(KEYPHRASES, (name for concept in visible for name in concept.alternatives))
        return ConceptLookup(
            replace(
                concept,
                alternatives=tuple(name for name in concept.alternatives if name in phrases),
                related=tuple(id for id in concept.related if id in ids),
            )
            for concept in visible
        )


def _among(field: str, values: list[str]) -> aggs.Agg:
    return aggs.Terms(field=field, include=values, size=len(values))
