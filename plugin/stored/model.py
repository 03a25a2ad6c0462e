"""An index with the parts of its model that search reads."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import MatchAll, Query

from ...engine.connection import Engine, loads
from ...engine.rest.indices import mappings_of
from ...engine.state.store import Store
from ...engine.transport.errors import tolerating
from ...mappings import CLUSTER, CONCEPT_PATHS, CONCEPTS, KEYPHRASES, LANGUAGE, Json, parts
from ...mappings.concepts import Concept, ConceptLookup
from ...mappings.languages import Languages
from ...mappings.limits import MOST_BUCKETS
from ...mappings.semantic_text import semantic_fields
from ...mappings.settings import Settings
from ..counts.background import KEPT_VALUES, Background, Frequencies, bucket_counts
from ..counts.languages import MOST_LANGUAGES, WORDED_FIELDS, in_language
from ..requests.clauses import all_of, term, terms
from .cached import Cached
from .date_fields import find_date_fields
from .target import Target

BACKGROUND_SECONDS = 60


_Trees = dict[str | None, ConceptLookup]
"""By language, and under None all together."""


class SearchModel:
    """One version of the stored model, each part read when first asked for.

    Behind a filtered alias it holds only what the alias's own documents have.
    """

    def __init__(self, engine: Engine, target: Target, background_fields: Iterable[str] = ()) -> None:
        self.engine = engine
        self.target = target
        self.store = Store.at(engine, target.destination)
        sizes = dict.fromkeys((CONCEPT_PATHS, KEYPHRASES, *background_fields), KEPT_VALUES)
        self.background = Cached(lambda: self._count_background(sizes), BACKGROUND_SECONDS)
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

    @cached_property
    def stored_languages(self) -> Languages:
        return self.store.languages()

    @property
    def languages(self) -> list[str]:
        """Those that have a model and some documents, commonest first. There is always one."""
        modelled = self.stored_languages.modelled
        held = self.background()[LANGUAGE].counts if len(modelled) > 1 else ()
        return [code for code in held if code in modelled] or [self.stored_languages.main]

    @property
    def fields_by_language(self) -> frozenset[str]:
        """Those in which each language has values of its own."""
        if len(self.stored_languages.modelled) == 1:
            return frozenset()
        if not self.stored_languages.has_one_tree:
            return WORDED_FIELDS
        # An encoder that joins the languages' trees joins their clusters too. A thesaurus does not.
        return WORDED_FIELDS - {CONCEPT_PATHS, CONCEPTS, *[CLUSTER] * bool(self.settings.encoder)}

    @property
    def concepts(self) -> ConceptLookup:
        """Of every language. Where two have the same path, the main one's concept stands there."""
        return self.concepts_in(None)

    def concepts_in(self, language: str | None) -> ConceptLookup:
        trees = self._visible_concepts() if self.target.filters else self._concepts
        return trees.get(language) or trees[None]

    def forget_counts(self) -> None:
        self.background.forget()
        self.date_fields.forget()
        self._visible_concepts.forget()

    def send(self, search: Search | Json) -> Json:
        body = search.to_dict() if isinstance(search, Search) else search
        return self.engine.search(self.target.index, body, **self.target.search_options)

    def aggregate(self, query: Query, aggregations: Mapping[str, aggs.Agg]) -> Json:
        """The reply to each aggregation over the documents that match."""
        search = Search().query(query).extra(size=0, track_total_hits=False)
        for name, aggregation in aggregations.items():
            search.aggs[name] = aggregation
        return self.send(search)["aggregations"]

    def bucket_each(
        self, within: Query, queries: Iterable[Query], inner: Mapping[str, aggs.Agg] | None = None
    ) -> list[Json]:
        """For each query, a bucket of the documents `within` that match it, with the `inner` aggregations."""
        if not (filters := {str(n): query for n, query in enumerate(queries)}):
            return []
        each = aggs.Filters(filters=filters, aggs=dict(inner or {}))
        buckets = self.aggregate(within, {"each": each})["each"]["buckets"]
        return [buckets[name] for name in filters]

    def frequencies(self, sizes: Mapping[str, int], language: str | None = None) -> Background:
        """So many of the commonest values of each field, with their exact counts."""
        found = self._frequencies(
            {field: aggs.Terms(field=field, size=size) for field, size in sizes.items()}, language
        )
        # A shard, or a slice of one, may have left a value out of its own list. Named ones it cannot.
        cut = {field: _among(field, list(some.counts)) for field, some in found.items() if not some.complete}
        exact = self._frequencies(cut, language) if cut else {}
        return found | {field: replace(some, complete=False) for field, some in exact.items()}

    def concept_counts(self, language: str | None = None) -> Mapping[str, int]:
        return self.frequencies({CONCEPT_PATHS: MOST_BUCKETS}, language)[CONCEPT_PATHS].counts

    def count_each(self, queries: Iterable[Query]) -> list[int]:
        """How many documents each query matches."""
        return [bucket["doc_count"] for bucket in self.bucket_each(MatchAll(), queries)]

    def held(self, field: str, values: Iterable[str]) -> set[str]:
        """Those of the values that some document has in a keyword field."""
        return set(self.count_values(field, values))

    def count_values(self, field: str, values: Iterable[str], *within: Query) -> dict[str, int]:
        """Exactly how many documents have each. Those that none has are left out."""
        wanted, found = sorted(set(values)), {}
        for start in range(0, len(wanted), KEPT_VALUES):
            some = wanted[start : start + KEPT_VALUES]
            counted = self.aggregate(all_of([terms(field, some), *within]), {"held": _among(field, some)})
            found |= bucket_counts(counted["held"])
        return found

    def _count_background(self, sizes: Mapping[str, int]) -> Background:
        if not self.fields_by_language:
            return self.frequencies(sizes)
        found = dict(self.frequencies({**sizes, LANGUAGE: MOST_LANGUAGES}))
        worded = {field: size for field, size in sizes.items() if field in self.fields_by_language}
        for code in found[LANGUAGE].counts.keys() & self.stored_languages.modelled:
            found |= {
                in_language(field, code): some for field, some in self.frequencies(worded, code).items()
            }
        return found

    def _frequencies(self, counted: Mapping[str, aggs.Agg], language: str | None) -> dict[str, Frequencies]:
        search = Search().extra(size=0, track_total_hits=True)
        for field, aggregation in counted.items():
            search.aggs[field] = aggregation
        reply = self.send(search.filter(term(LANGUAGE, language)) if language else search)
        documents = reply["hits"]["total"]["value"]
        return {field: Frequencies.read(documents, reply["aggregations"][field]) for field in counted}

    @cached_property
    def _concepts(self) -> _Trees:
        languages = self.stored_languages
        codes = [languages.main] if languages.has_one_tree else languages.modelled
        stored = {code: self.store.read(languages.part(parts.CONCEPTS, code)) or b"[]" for code in codes}
        return _trees({code: list(map(Concept.from_json, loads(part))) for code, part in stored.items()})

    def _find_visible_concepts(self) -> _Trees:
        trees = {code: tree for code, tree in self._concepts.items() if code}
        return _trees(
            {code: self._visible(tree, code if len(trees) > 1 else None) for code, tree in trees.items()}
        )

    def _visible(self, tree: ConceptLookup, language: str | None) -> list[Concept]:
        counts = self.concept_counts(language)
        visible = [concept for concept in tree.by_path.values() if concept.path in counts]
        ids = {concept.id for concept in visible}
        phrases = self.held(KEYPHRASES, (name for concept in visible for name in concept.alternatives))
        return [
            replace(
                concept,
                alternatives=tuple(name for name in concept.alternatives if name in phrases),
                related=tuple(id for id in concept.related if id in ids),
            )
            for concept in visible
        ]


def _trees(concepts: Mapping[str, list[Concept]]) -> _Trees:
    by_path: dict[str, Concept] = {}
    for concept in chain.from_iterable(concepts.values()):
        by_path.setdefault(concept.path, concept)
    return {
        None: ConceptLookup(by_path.values()),
        **{code: ConceptLookup(some) for code, some in concepts.items()},
    }


def _among(field: str, values: list[str]) -> aggs.Agg:
    return aggs.Terms(field=field, include=values, size=len(values))
