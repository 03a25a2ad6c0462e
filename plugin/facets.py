"""Adds facets to a search request and reads them from its response. Nothing here talks to an engine."""

from collections.abc import Container, Iterable, Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Bool, Query

from ..errors import InputError
from ..mappings import LANGUAGE, Json
from .counts.background import Background, Frequencies
from .counts.coherence import between, histogram, read_bins
from .counts.languages import (
    ALL_LANGUAGES,
    WORDED_FIELDS,
    LanguageCounts,
    commonest_language,
    for_each_language,
    in_language,
    read_commonest_language,
)
from .counts.values import Counts, Value, concept, lineage, nest, on_one_branch, walk
from .requests.clauses import Verbatim, all_of, is_concept_id
from .requests.facet_kinds import FACETS, Facet, named_facets

Search = TypeVar("Search")
Choice = str | int | float | Iterable[str | int | float]
Selected = Mapping[str, Choice]

RELATED = 6
# Each selected value is counted by a filter of its own.
MOST_SELECTED = 200

# Our aggregations sit in one filter for each facet that has a selection, and one for all the others.
_PREFIX = "aboutness:"
_RESULTS = "results"
_COHERENCE = "coherence"
_WITHIN = _PREFIX + "within"
_PINNED = _PREFIX + "pinned"
_ADDED = _PREFIX + "added"
_LANGUAGE = _PREFIX + "language"


class Facets:
    """The facets of one request, and what is selected in them.

    Values selected in one facet widen the results, and those in different facets narrow them.
    A facet is counted without its own selection, so the other choices keep their counts.
    `within`, such as a range of dates, narrows the results and every count.

    Until a language is selected, or "all", the fields of `by_language` list one language's values.
    """

    def __init__(
        self,
        selected: Selected | None = None,
        *,
        coherence: tuple[float, float] = (0, 1),
        facets: Sequence[Facet] = FACETS,
        within: Query | None = None,
        by_language: Container[str] = WORDED_FIELDS,
    ) -> None:
        self.facets = facets = list(named_facets(facets).values())
        self.selected = _checked(selected or {}, facets)
        language = next((facet.name for facet in facets if facet.field == LANGUAGE), "")
        self.languages = self.selected.get(language, [])
        if ALL_LANGUAGES in self.languages:
            del self.selected[language]
        self._split = [] if self.languages else [facet for facet in facets if facet.field in by_language]
        self._filters: dict[str, Query] = {
            facet.name: facet.filter(self.selected[facet.name])
            for facet in facets
            if facet.name in self.selected
        }
        least, most = coherence
        if not 0 <= least <= most <= 1:
            raise InputError(
                f"Coherence from {least} to {most} is no range. Give a rising one within 0 to 1."
            )
        if (least, most) != (0, 1):
            self._filters[_COHERENCE] = between(least, most)
        narrowing = {facet.name for facet in facets if facet.match == "all"}
        self._widening = [name for name in self._filters if name not in narrowing]
        if within is not None:
            self._filters[_WITHIN] = within

    @property
    def sole_language(self) -> str | None:
        return self.languages[0] if len(self.languages) == 1 and ALL_LANGUAGES not in self.languages else None

    def others(self, name: str) -> list[Query]:
        """The filters that a facet is counted under."""
        return [
            query for other, query in self._filters.items() if other != name or name not in self._widening
        ]

    def filter(self) -> Json:
        """The whole selection as a query, to narrow your own aggregations by."""
        return all_of(self._filters.values()).to_dict()

    def apply(self, search: Search) -> Search:
        """A copy of a request body or of a `Search`, with the facets and the selection added."""
        given: Any = search
        if isinstance(given, Mapping):
            kept: Any = {key: value for key, value in given.items() if key != "aggregations"}
            return kept | self._additions(given)
        return copy(given).update_from_dict(self._additions(given.to_dict()))

    def read(
        self, response: Any, background: Background | None = None, *, near: Sequence[str] = ()
    ) -> Counts:
        """The values in the response to an applied search. Distinctive and related ones need `background`.

        `near` are paths to offer as related before any others.
        """
        body = response.to_dict() if hasattr(response, "to_dict") else response
        aggregations = body["aggregations"] if "aggregations" in body else {}  # noqa: SIM401
        if _PREFIX + _RESULTS not in aggregations:
            raise InputError("This response has no facets. Send the search that apply() returns.")
        bins = read_bins(aggregations[self._scope(_COHERENCE)][_COHERENCE])
        counts = Counts({}, {}, [], [], bins, language=self._listed_language(aggregations))
        for facet in self.facets:
            if facet.is_tree:
                self._read_tree(facet, aggregations, background or {}, near, counts)
            else:
                self._read_list(facet, aggregations, background or {}, counts)
            if outside := aggregations[self._scope(facet.name)].get(_ADDED):
                _fill_added(counts.facets[facet.name], self._listed(facet, outside, None))
        return counts

    def doubtful(self, facet: Facet, response: Json) -> frozenset[str]:
        """The facet's values whose count in the response may fall short."""
        return self._listed(facet, response["aggregations"][self._scope(facet.name)], None).doubtful

    def _scope(self, name: str) -> str:
        return _PREFIX + (name if name in self._widening else _RESULTS)

    def _additions(self, body: Mapping[str, Any]) -> Json:
        theirs: list[Query] = [Verbatim(body["post_filter"])] if "post_filter" in body else []
        counted: dict[str, dict[str, aggs.Agg]] = {_PREFIX + name: {} for name in (_RESULTS, *self._widening)}
        counted[self._scope(_COHERENCE)][_COHERENCE] = histogram()
        if self._split:
            counted[_PREFIX + _RESULTS][_LANGUAGE] = commonest_language()
        for facet in self.facets:
            own = counted[self._scope(facet.name)]
            own[facet.name] = self._aggregation(facet)
            if pinned := self._pinned(facet):
                filters = {str(n): facet.matching([value]) for n, value in enumerate(pinned)}
                own[_PINNED] = aggs.Filters(filters=filters)
            if facet.count_added and facet.name in self._widening:
                unselected = Bool(must_not=[self._filters[facet.name]])
                own[_ADDED] = aggs.Filter(unselected, aggs={facet.name: self._aggregation(facet)})
            if facet.is_tree and facet.name in self._widening:
                counted[_PREFIX + _RESULTS][facet.name] = self._aggregation(facet)
        scopes: Json = {}
        for scope, within in counted.items():
            others = self.others(scope.removeprefix(_PREFIX))
            scopes[scope] = aggs.Filter(all_of(theirs + others), aggs=within).to_dict()
        additions = {"aggs": {**body.get("aggregations", {}), **body.get("aggs", {}), **scopes}}
        if self._filters:
            additions["post_filter"] = all_of([*theirs, *self._filters.values()]).to_dict()
        return additions

    def _paths(self, facet: Facet) -> list[str]:
        """An id selects its documents, but only the model knows where in the tree it stands."""
        return [value for value in self.selected.get(facet.name, []) if not is_concept_id(value)]

    def _pinned(self, facet: Facet) -> list[str]:
        """The values to list however rare they are: those selected, and the concepts above them."""
        selected = self.selected.get(facet.name, [])
        if facet.is_tree:
            selected = sorted({path for value in self._paths(facet) for path in lineage(value)})
        if len(selected) > MOST_SELECTED:
            raise InputError(
                f"A facet can have {MOST_SELECTED} values selected, counting the concepts above them. "
                f"Select fewer of {facet.name!r}, or filter on {facet.field} in your own query."
            )
        return selected

    def _pinned_counts(self, facet: Facet, scope: Json) -> dict[str, int]:
        return {
            value: scope[_PINNED]["buckets"][str(n)]["doc_count"]
            for n, value in enumerate(self._pinned(facet))
        }

    def _aggregation(self, facet: Facet) -> aggs.Agg:
        return for_each_language(facet.aggregation()) if facet in self._split else facet.aggregation()

    def _listed(self, facet: Facet, scope: Json, language: str | None) -> Frequencies:
        if facet in self._split:
            return LanguageCounts(scope[facet.name]).listed(scope["doc_count"], language)
        return facet.read(scope["doc_count"], scope[facet.name])

    def _listed_language(self, aggregations: Json) -> str | None:
        """The results' commonest, if the lists would otherwise hold another's values."""
        if not self._split:
            return None
        replies = (LanguageCounts(aggregations[self._scope(f.name)][f.name]) for f in self._split)
        held = list(dict.fromkeys(code for reply in replies for code in reply.languages))
        commonest = read_commonest_language(aggregations[_PREFIX + _RESULTS][_LANGUAGE])
        return (commonest or held[0]) if len(held) > 1 else None

    def _telling(
        self, facet: Facet, scope: Json, found: Frequencies, background: Background, language: str | None
    ) -> list[str]:
        """Set against the whole collection, every common word of a lesser language would stand out."""
        each = {}
        if facet in self._split:
            each = LanguageCounts(scope[facet.name]).each
            language = language or next(iter(each), None)
        if usual := background.get(in_language(facet.field, language or self.sole_language)):
            found = each.get(language or "", found)
        return (usual or background[facet.field]).distinctive(found.counts, found.documents)

    def _read_list(self, facet: Facet, aggregations: Json, background: Background, into: Counts) -> None:
        scope = aggregations[self._scope(facet.name)]
        pinned = self._pinned_counts(facet, scope)
        listed = self._listed(facet, scope, into.language)
        found = {**listed.counts, **pinned}

        def values(shown: Iterable[str]) -> list[Value]:
            return [Value(value, value, found[value], value in pinned) for value in shown]

        ranked = enumerate(_commonest(found))
        into.facets[facet.name] = values(value for n, value in ranked if n < facet.size or value in pinned)
        if facet.candidates and facet.field in background:
            telling = self._telling(facet, scope, listed, background, into.language)
            into.distinctive[facet.name] = values(telling[: facet.size])

    def _read_tree(
        self, facet: Facet, aggregations: Json, background: Background, near: Sequence[str], into: Counts
    ) -> None:
        scope, results = aggregations[self._scope(facet.name)], aggregations[_PREFIX + _RESULTS]
        selected = self._paths(facet)
        in_results = self._listed(facet, results, into.language)
        within = in_results.counts
        # What is under a selected concept has the same count in the results, where it ranks higher.
        opened = {path: within[path] for path in within if any(on_one_branch(path, s) for s in selected)}
        listed = within if scope is results else self._listed(facet, scope, into.language).counts
        found = {**opened, **listed, **self._pinned_counts(facet, scope)}
        into.facets[facet.name] = nest(concept(p, found[p], p in selected) for p in _commonest(found))
        into.breadcrumbs = [[concept(p, found[p], p in selected) for p in lineage(s)] for s in selected]
        if facet.field in background:
            telling = self._telling(facet, results, in_results, background, into.language)
            related = _one_a_branch([*(path for path in near if found.get(path)), *telling], selected)
            into.related = [concept(path, found.get(path) or within[path]) for path in related]


def values_of(given: Choice) -> list[str]:
    """Each once, as text. A blank, as an untouched form field sends, selects nothing."""
    listed = [given] if isinstance(given, str | int | float) else given
    texts = (str(value).lower() if isinstance(value, bool) else str(value) for value in listed)
    return list(dict.fromkeys(filter(None, texts)))


def _checked(selected: Selected, facets: Sequence[Facet]) -> dict[str, list[str]]:
    names = [facet.name for facet in facets]
    if _RESULTS in names or _COHERENCE in names:
        raise InputError(f"Give each facet a name of its own, other than {_RESULTS!r} and {_COHERENCE!r}.")
    if unknown := [name for name in selected if name not in names]:
        raise InputError(f"There is no facet named {unknown[0]!r}. Choose from: {', '.join(names)}.")
    listed = {name: values_of(given) for name, given in selected.items()}
    return {name: values for name, values in listed.items() if values}


def _fill_added(values: Iterable[Value], added: Frequencies) -> None:
    """A value that is missing from a list that was cut short has no known count."""
    for _, value in walk(values):
        value.added = added.counts.get(value.value, 0 if added.complete else None)


def _commonest(counts: Mapping[str, int]) -> list[str]:
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)


def _one_a_branch(paths: Iterable[str], selected: Sequence[str]) -> list[str]:
    chosen: list[str] = []
    for path in paths:
        if not any(on_one_branch(path, other) for other in (*selected, *chosen)):
            chosen.append(path)
            if len(chosen) == RELATED:
                break
    return chosen
