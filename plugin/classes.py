"""Trained classes at search time, as ordinary queries."""

import math
from difflib import get_close_matches
from typing import Any

from ..engine.connection import loads
from ..engine.state.store import Store
from ..errors import InputError
from ..mappings import Json
from ..mappings.parts import CLASS_QUERIES, no_classifier
from .clients import as_engine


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
            {"filter": _clause(*clause), "weight": _factor(weight)} for *clause, weight in learned["clauses"]
        ]
        return {
            "function_score": {
                "query": _candidates(learned),
                "functions": [{"weight": _factor(learned["bias"])}, *factors],
                "score_mode": "multiply",
                "boost_mode": "replace",
                "min_score": 1,
            }
        }

    def _find(self, label: str | int) -> Json:
        names = {name.casefold(): name for name in self._classes}
        wanted = str(label).casefold()
        if wanted not in names:
            nearest = ", ".join(names[name] for name in get_close_matches(wanted, names, 5, cutoff=0))
            raise InputError(f"There is no class {label!r}. The nearest names are: {nearest}.")
        return self._classes[names[wanted]]


def _clause(field: str, term: str, within: int) -> Json:
    if within:
        return {"span_first": {"match": {"span_term": {field: term}}, "end": within}}
    return {"term": {field: term}}


def _candidates(learned: Json) -> Json:
    """Documents with any term that speaks for the class."""
    by_field: dict[str, list[str]] = {}
    for field, term, _, weight in learned["clauses"]:
        if weight > 0:
            by_field.setdefault(field, []).append(term)
    clauses = [{"terms": {field: sorted(set(terms))}} for field, terms in by_field.items()]
    return {"bool": {"should": clauses}} if clauses else {"match_none": {}}


def _factor(weight: float) -> float:
    return round(math.exp(weight), 4)
