"""Trained classes at search time, as ordinary queries."""

import math
from difflib import get_close_matches
from typing import Any

from elasticsearch.dsl.function import BoostFactor
from elasticsearch.dsl.query import Bool, FunctionScore, MatchNone, Query, SpanFirst, SpanTerm

from ..engine.connection import loads
from ..engine.state.store import Store
from ..errors import InputError
from ..mappings import Json
from ..mappings.parts import CLASS_QUERIES, no_classifier
from .requests.clauses import term, terms
from .requests.clients import as_engine

NEAREST_NAMES = 5
WEIGHT_DECIMALS = 4


class Classes:
    """The classes of an index as they were when this was made.

    `client` is an `Engine`, or your own Elasticsearch or OpenSearch client.
    """

    def __init__(self, client: Any, index: str) -> None:
        stored = Store(as_engine(client), index).read(CLASS_QUERIES)
        if stored is None:
            raise no_classifier(index)
        self._classes: dict[str, Json] = loads(stored)

    @property
    def labels(self) -> list[str]:
        return list(self._classes)

    def query(self, label: str | int) -> Json:
        """Matches the documents of a class, and scores the clearest highest. Every match scores at least 1.

        The engine refuses negative weights, so instead of adding weights it multiplies their exponentials.
        """
        learned = self._find(label)
        factors = [
            BoostFactor(filter=_clause(*clause), weight=_factor(weight))
            for *clause, weight in learned["clauses"]
        ]
        return FunctionScore(
            query=_candidates(learned),
            functions=[BoostFactor(weight=_factor(learned["bias"])), *factors],
            score_mode="multiply",
            boost_mode="replace",
            min_score=1,
        ).to_dict()

    def _find(self, label: str | int) -> Json:
        names = {name.casefold(): name for name in self._classes}
        wanted = str(label).casefold()
        if wanted not in names:
            nearest = ", ".join(
                names[name] for name in get_close_matches(wanted, names, NEAREST_NAMES, cutoff=0)
            )
            raise InputError(f"There is no class {label!r}. The nearest names are: {nearest}.")
        return self._classes[names[wanted]]


def _clause(field: str, word: Any, within: int) -> Query:
    if within:
        match: Any = SpanTerm(field, word, _expand__to_dot=False)
        return SpanFirst(match=match, end=within)
    return term(field, word)


def _candidates(learned: Json) -> Query:
    """Documents with any term that speaks for the class."""
    by_field: dict[str, set[str]] = {}
    for field, word, _, weight in learned["clauses"]:
        if weight > 0:
            by_field.setdefault(field, set()).add(word)
    clauses = [terms(field, sorted(words)) for field, words in by_field.items()]
    return Bool(should=clauses) if clauses else MatchNone()


def _factor(weight: float) -> float:
    return round(math.exp(weight), WEIGHT_DECIMALS)
