"""Searching and browsing one enriched index."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import MatchAll, Query

from ..engine.state.store import Store
from ..errors import InputError
from ..mappings import CONCEPT_PATHS, KEYPHRASES, ROOT, Json
from ..mappings.settings import Settings
from .counts.background import KEPT_VALUES, Background, Frequencies, bucket_counts
from .counts.values import Counts, Value, concept, nest
from .facets import FACETS, Facet, Facets, Selected, values_of
from .hits.hit import Hit, read_hit, source_fields
from .requests import queries
from .requests.browsing import browse
from .requests.clients import as_engine
from .stored.cached import following
from .stored.model import Concept, SearchModel

PAGE_SIZE = 10
SIMILAR = 5
SUGGESTIONS = 8

WINDOW = 10_000
"""How deep the engine pages by default."""

MOST_CONCEPTS = 60_000
"""Just under the engine's default limit on buckets."""


@dataclass
class Results(Counts):
    total: int
    hits: list[Hit]
    page: int
    pages: int
    took: int
    """The engine's milliseconds."""


@dataclass(slots=True)
class Similar:
    document: Hit
    similar: list[Hit]


@dataclass(slots=True)
class Suggestion:
    facet: Literal["concept", "keyphrase"]
    value: str
    label: str
    count: int


class Collection:
    """An enriched index, alias or data stream. Keep one for as long as you like; threads may share it.

    `client` is an `Engine`, or your own Elasticsearch or OpenSearch client.
    """

    def __init__(self, client: Any, index: str, *, facets: Sequence[Facet] = FACETS) -> None:
        self.engine = as_engine(client)
        self.index = index
        self.facets = facets
        self._model = following(
            self._locate, lambda at: SearchModel(self.engine, *at, self._count_background)
        )

    def version(self) -> str:
        """Changes when the stored model does."""
        return self._model().version

    def settings(self) -> Settings:
        return self._model().settings

    def concepts(self) -> list[Concept]:
        """The model's concepts, parents first, with the number of documents that each has now."""
        counts = self._concept_counts()
        return [replace(c, documents=counts.get(c.path, 0)) for c in self._model().concepts]

    def vocabulary(self) -> Json:
        """The sizes of the full and the reduced vocabulary, and points of the rank-frequency curve."""
        return self._model().overview

    def background(self) -> Background:
        """For `Facets.read`. It is counted again once a minute at most."""
        return self._model().background()

    def search(
        self,
        query: str | Json = "",
        selected: Selected | None = None,
        *,
        coherence: tuple[float, float] = (0, 1),
        page: int = 1,
        size: int = PAGE_SIZE,
    ) -> Results:
        """A page of hits with its facets, in one request. `query` is words to find, or your own query."""
        if page < 1 or size < 0 or page * size > WINDOW:
            raise InputError(
                f"Pages start at 1 and reach {WINDOW:,} results. Narrow the search to see others."
            )
        settings = self.settings()
        query = query.strip() if isinstance(query, str) else query
        words = query if isinstance(query, str) else ""
        facets = Facets(self._with_paths(selected or {}), coherence=coherence, facets=self.facets)
        body = {
            "query": queries.text_query(words, settings, self._model().semantic_fields).to_dict()
            if words
            else query or MatchAll().to_dict(),
            "from": (page - 1) * size,
            "size": size,
            "track_total_hits": True,
            "_source": source_fields(settings),
        }
        body, index = facets.apply(body), self._model().index
        reply = self.engine.search(index, body) if query else browse(self.engine, index, body)
        narrowed = query or facets.filter() != Facets().filter()
        counts = facets.read(reply, self.background() if narrowed else None)
        counts.related = [value for value in counts.related if value.label.lower() != words.lower()]
        total = reply["hits"]["total"]["value"]
        return Results(
            **vars(counts),
            total=total,
            hits=[read_hit(hit, settings, words) for hit in reply["hits"]["hits"]],
            page=page,
            pages=min(-(-total // size), WINDOW // size) if size else 0,
            took=reply["took"],
        )

    def tree(self) -> list[Value]:
        """The concepts that have documents, nested, commonest first."""
        return nest(concept(path, count) for path, count in self._concept_counts().items())

    def similar(self, id: str, *, size: int = SIMILAR, index: str | None = None) -> Similar | None:
        """A document and those most like it, or None if there is no such document.

        `index` tells apart documents with the same id behind one alias.
        """
        settings = self.settings()
        fields = source_fields(settings)
        wanted = [*fields, *queries.LIKENESS]
        found = self._hits(queries.one_document(id, index), 1, wanted)
        if not found:
            return None
        about = found[0].get("_source", {}).get(ROOT) or {}
        query = queries.similar_query(about, queries.one_document(id, found[0]["_index"]))
        others = self._hits(query, size, fields) if query else []
        return Similar(read_hit(found[0], settings, whole=True), [read_hit(hit, settings) for hit in others])

    def suggest(self, prefix: str, size: int = SUGGESTIONS) -> list[Suggestion]:
        """Concepts, then keyphrases, that have a word starting with `prefix`; commonest first."""
        prefix = " ".join(prefix.split())
        if not prefix:
            return []
        paths, phrases = self.background()[CONCEPT_PATHS], self.background()[KEYPHRASES]
        start = " " + prefix.casefold()
        concepts = (concept(path, count) for path, count in paths.counts.items())
        matching = (c for c in concepts if start in " " + c.label.casefold())
        found = {
            c.label: Suggestion("concept", c.value, c.label, c.count) for c in islice(matching, size // 2)
        }
        counts = {phrase: n for phrase, n in phrases.counts.items() if start in " " + phrase.casefold()}
        if len(counts) < size and not phrases.complete:
            reply = self._send(queries.completions(prefix, size))
            counts |= bucket_counts(reply["aggregations"]["phrases"])
        for phrase, count in islice(counts.items(), size):
            found.setdefault(phrase, Suggestion("keyphrase", phrase, phrase, count))
        return list(found.values())[:size]

    def _locate(self) -> tuple[str, str, str]:
        """The stored model's version, its store, and the name to search."""
        store = Store(self.engine, self.index)
        state = store.state()
        # The source of a copy lacks the fields. Any other name is kept: an alias may filter what it shows.
        index = store.destination if state["source"] == self.index else self.index
        return state["version"], store.destination, index

    def _send(self, search: Search) -> Json:
        return self.engine.search(self._model().index, search.to_dict())

    def _hits(self, query: Query, size: int, fields: list[Any]) -> list[Json]:
        search = Search().query(query).source(fields).extra(size=size, track_total_hits=False)
        return self._send(search)["hits"]["hits"]

    def _with_paths(self, selected: Selected) -> Selected:
        paths = self._model().paths if (named := values_of(selected.get("concept", ()))) else {}
        chosen = [paths.get(name) or paths.get(name.lower(), name) for name in named]
        return {**selected, "concept": chosen} if chosen else selected

    def _concept_counts(self) -> Mapping[str, int]:
        return self._count({CONCEPT_PATHS: MOST_CONCEPTS})[CONCEPT_PATHS].counts

    def _count_background(self) -> Background:
        fields = CONCEPT_PATHS, KEYPHRASES, *(facet.field for facet in self.facets if facet.candidates)
        return self._count(dict.fromkeys(fields, KEPT_VALUES))

    def _count(self, sizes: Mapping[str, int]) -> Background:
        search = Search().extra(size=0, track_total_hits=True)
        for field, size in sizes.items():
            search.aggs[field] = aggs.Terms(field=field, size=size)
        reply = self._send(search)
        documents = reply["hits"]["total"]["value"]
        return {field: Frequencies.read(documents, reply["aggregations"][field]) for field in sizes}
