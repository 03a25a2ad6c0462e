"""Searching and browsing one enriched index."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from elasticsearch.dsl.query import MatchAll, Query

from ..errors import InputError
from ..mappings import LANGUAGE, Json
from ..mappings.concepts import Concept, ConceptLookup
from ..mappings.settings import Settings
from .counts.background import Background
from .counts.languages import WORDED_FIELDS
from .counts.values import Counts, Value, concept, nest, walk
from .exploring import overview, suggestions
from .exploring.overview import Coverage
from .exploring.similar import Similar, find_similar
from .exploring.suggestions import Suggestion
from .facets import Facets, Selected, values_of
from .hits.hit import Hit, read_hit, source_fields
from .requests.browsing import browse
from .requests.clauses import Verbatim, all_of, term
from .requests.clients import as_engine
from .requests.facet_kinds import FACETS, RECOUNTED, Facet
from .requests.queries import text_query
from .stored.cached import versioned
from .stored.model import SearchModel
from .stored.target import Target
from .trends.calendar import ANY_TIME, Calendar, Dates, Given
from .trends.comparison import TRENDS, Trends, compare, leading_language
from .trends.timeline import Timeline, spread_of, timeline_of

PAGE_SIZE = 10
SIMILAR = 5
SUGGESTIONS = 8

WINDOW = 10_000
"""How deep the engine pages by default."""


@dataclass
class Results(Counts):
    total: int
    hits: list[Hit]
    page: int
    pages: int
    took: int
    """The engine's milliseconds."""


class Collection:
    """An enriched index, alias or data stream. Keep one for as long as you like; threads may share it.

    `client` is an `Engine`, or your own Elasticsearch or OpenSearch client.
    """

    def __init__(self, client: Any, index: str, *, facets: Sequence[Facet] = FACETS) -> None:
        self.engine = as_engine(client)
        self.index = index
        self.facets = facets
        weighed = [facet.field for facet in facets if facet.candidates]
        self.model = versioned(
            lambda: Target.of(self.engine, index), lambda target: SearchModel(self.engine, target, weighed)
        )

    def version(self) -> str:
        """Changes when the stored model does."""
        return self.model().target.version

    def settings(self) -> Settings:
        return self.model().settings

    def closed(self) -> tuple[str, ...]:
        """The indices behind an alias that are closed, and so are left out of every result."""
        return self.model().target.closed

    def coverage(self) -> Coverage:
        """How many of the documents are enriched."""
        return overview.coverage(self.model(), self.index)

    def languages(self) -> list[str]:
        """The codes of those that have a model, commonest first."""
        return self.model().languages

    def has_one_tree(self) -> bool:
        """If not, each language has its own."""
        return self.model().stored_languages.has_one_tree

    def concepts(self, language: str | None = None) -> list[Concept]:
        """The model's concepts, parents first, with the number of documents that each has now.

        Where each language has a tree, it is that of `language`: by default the commonest, or "all".
        """
        stored, counts = overview.tree_of(self.model(), language)
        return [replace(c, documents=counts.get(path, 0)) for path, c in stored.by_path.items()]

    def vocabulary(self, language: str | None = None) -> Json:
        """The sizes of the full and the reduced vocabulary, and points of the rank-frequency curve."""
        return overview.vocabulary(self.model(), language)

    def background(self) -> Background:
        """For `Facets.read`. It is counted again once a minute at most."""
        return self.model().background()

    def search(
        self,
        query: str | Json = "",
        selected: Selected | None = None,
        *,
        coherence: tuple[float, float] = (0, 1),
        dates: Dates = ANY_TIME,
        page: int = 1,
        size: int = PAGE_SIZE,
        facets: Sequence[Facet] | None = None,
    ) -> Results:
        """A page of hits with its facets. `query` is words to find, or your own query."""
        if page < 1 or size < 0 or page * size > WINDOW:
            raise InputError(
                f"Pages start at 1 and reach {WINDOW:,} results. Narrow the search to see others."
            )
        model, selection = self.model(), self._selection(selected, coherence, facets, dates)
        words = query.strip() if isinstance(query, str) else ""
        query = self._query(query)
        body = {
            "query": query or MatchAll().to_dict(),
            "from": (page - 1) * size,
            "size": size,
            "track_total_hits": True,
            "_source": source_fields(model.settings),
        }
        calendar = self._calendar(dates) if dates != ANY_TIME and model.date_fields() else None
        body |= calendar.fetching() if calendar else {}
        body, target = selection.apply(body), model.target
        reply = (
            model.send(body) if query else browse(self.engine, target.index, body, **target.search_options)
        )
        narrowed = query or "post_filter" in body
        # A query that is a concept's name is as good a start as the concept.
        starts = selection.selected.get("concept") or model.concepts.paths(words)
        near = [other for path in starts for other in model.concepts.near(path)]
        counts = selection.read(reply, model.background() if narrowed else None, near=near)
        counts.related = [value for value in counts.related if value.label.lower() != words.lower()]
        for values in counts.facets.get("concept", []), counts.related, *counts.breadcrumbs:
            _identify(values, model.concepts_in(counts.language or selection.sole_language))
        _recount(model, query, selection, reply, counts)
        total = reply["hits"]["total"]["value"]
        return Results(
            **vars(counts),
            total=total,
            hits=[
                read_hit(hit, model.settings, words, date=calendar and calendar.date_of(hit))
                for hit in reply["hits"]["hits"]
            ],
            page=page,
            pages=min(-(-total // size), WINDOW // size) if size else 0,
            took=reply["took"],
        )

    def trends(
        self,
        query: str | Json = "",
        selected: Selected | None = None,
        *,
        coherence: tuple[float, float] = (0, 1),
        dates: Dates = ANY_TIME,
        baseline_since: Given = None,
        size: int = TRENDS,
        facets: Sequence[Facet] | None = None,
    ) -> Trends:
        """The values whose share of the results rose or fell in `dates`: by default, the latest period.

        Until a language is selected, or "all", the results in their commonest language are compared.
        """
        model, selection = self.model(), self._selection(selected, coherence, facets, ANY_TIME)
        matching, calendar = self._matching(query, selection), self._calendar(dates)
        if language := None if selection.languages else leading_language(model, matching):
            matching = all_of([matching, term(LANGUAGE, language)])
        trends = compare(model, matching, calendar, self._chosen(facets), baseline_since, size)
        return replace(trends, language=language)

    def timeline(
        self,
        query: str | Json = "",
        selected: Selected | None = None,
        *,
        coherence: tuple[float, float] = (0, 1),
        dates: Dates = ANY_TIME,
        facets: Sequence[Facet] | None = None,
    ) -> Timeline | None:
        """The results over time, or None if the index has no dates. The ends of `dates` do not narrow it."""
        model = self.model()
        if not model.date_fields():
            return None
        matching = self._matching(query, self._selection(selected, coherence, facets, ANY_TIME))
        calendar = self._calendar(dates)
        return timeline_of(model, spread_of(model, matching, calendar), calendar)

    def tree(self, language: str | None = None) -> list[Value]:
        """Those of `concepts` that have documents, nested, commonest first."""
        stored, counts = overview.tree_of(self.model(), language)
        tree = nest(concept(path, count) for path, count in counts.items())
        _identify(tree, stored)
        return tree

    def similar(
        self, id: str, *, size: int = SIMILAR, index: str | None = None, query: str = ""
    ) -> Similar | None:
        """A whole document and those most like it, or None if there is no such document.

        `index` tells apart documents with the same id behind one alias. The words of `query` are marked.
        """
        return find_similar(self.model(), id, index, size, query)

    def suggest(
        self,
        prefix: str,
        size: int = SUGGESTIONS,
        *,
        selected: Selected | None = None,
        coherence: tuple[float, float] = (0, 1),
        dates: Dates = ANY_TIME,
        facets: Sequence[Facet] | None = None,
    ) -> list[Suggestion]:
        """Concepts, then keyphrases, that have a word starting with `prefix`, counted within a selection."""
        selection = self._selection(selected, coherence, facets, dates)
        prefix = " ".join(prefix.split())
        return suggestions.suggest(self.model(), prefix, size, selection) if prefix else []

    def _query(self, query: str | Json) -> Json:
        if not isinstance(query, str):
            return query
        model, words = self.model(), query.strip()
        return text_query(words, model.settings, model.semantic_fields).to_dict() if words else {}

    def _matching(self, query: str | Json, selection: Facets) -> Query:
        clauses = self._query(query), selection.filter()
        return all_of(map(Verbatim, filter(None, clauses)))

    def _calendar(self, dates: Dates) -> Calendar:
        return Calendar(dates, self.model().date_fields(), self.index)

    def _chosen(self, facets: Sequence[Facet] | None) -> Sequence[Facet]:
        return self.facets if facets is None else facets

    def _selection(
        self,
        selected: Selected | None,
        coherence: tuple[float, float],
        facets: Sequence[Facet] | None,
        dates: Dates,
    ) -> Facets:
        """With every concept named by its path."""
        selected = dict(selected or {})
        if named := values_of(selected.get("concept", ())):
            lookup = self.model().concepts
            selected["concept"] = [path for name in named for path in lookup.paths(name) or [name]]
        within = self._calendar(dates).asked() if dates.since or dates.until else None
        return Facets(
            selected,
            coherence=coherence,
            facets=[
                replace(facet, shard_size=0) if facet.field in RECOUNTED else facet
                for facet in self._chosen(facets)
            ],
            within=within,
            by_language=self.model().fields_by_language,
        )


def _identify(values: Iterable[Value], stored: ConceptLookup) -> None:
    for _, value in walk(values):
        value.id = stored.by_path[value.value].id if value.value in stored.by_path else None


def _recount(model: SearchModel, query: Json, selection: Facets, reply: Json, counts: Counts) -> None:
    """A value may be in another shard or language too, but too seldom to be listed there."""
    for facet in (facet for facet in selection.facets if facet.field in RECOUNTED):
        values = [*counts.facets[facet.name], *counts.distinctive.get(facet.name, ())]
        if not (counts.language and facet.field in WORDED_FIELDS):
            doubtful = selection.doubtful(facet, reply)
            values = [value for value in values if value.value in doubtful and not value.selected]
        if values:
            within = [*selection.others(facet.name), *([Verbatim(query)] if query else [])]
            exact = model.count_values(facet.field, (value.value for value in values), *within)
            for value in values:
                value.count = exact.get(value.value, 0)
            counts.facets[facet.name].sort(key=lambda value: (-value.count, value.value))
