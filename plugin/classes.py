"""Trained classes at search time, as ordinary queries."""

import math
from functools import cached_property
from itertools import compress
from typing import Any

from elasticsearch.dsl import Search
from elasticsearch.dsl.function import BoostFactor
from elasticsearch.dsl.query import Bool, FunctionScore, MatchNone, Query, SpanFirst, SpanTerm

from ..engine.connection import loads
from ..engine.rest.term_vectors import analysed
from ..errors import InputError, nearest_names
from ..mappings import LABELS, Json
from ..mappings.parts import CLASS_QUERIES, no_classifier
from ..prose.block_list import BlockList
from .requests.clauses import term, terms
from .requests.clients import as_engine
from .stored.model import SearchModel
from .stored.target import Target

WEIGHT_DECIMALS = 4


class Classes:
    """The classes of an index as they were when this was made.

    `client` is an `Engine`, or your own Elasticsearch or OpenSearch client.
    """

    def __init__(self, client: Any, index: str) -> None:
        engine = as_engine(client)
        self._model = SearchModel(engine, Target.of(engine, index))
        stored = self._model.store.read(CLASS_QUERIES)
        if stored is None:
            raise no_classifier(index)
        self._classes: dict[str, Json] = loads(stored)

    @property
    def labels(self) -> list[str]:
        """Behind a filtered alias, only the classes that some of its documents are in."""
        return list(self._labels)

    def query(self, label: str | int) -> Json:
        """Matches the documents of a class, and scores the clearest highest. Every match scores at least 1.

        The engine refuses negative weights, so instead of adding weights it multiplies their exponentials.
        """
        learned = self._without_blocked_terms(self._find(label))
        if self._model.target.filters:
            learned = self._without_outside_terms(learned)
        return _class_query(learned).to_dict()

    @cached_property
    def _labels(self) -> list[str]:
        if not self._model.target.filters:
            return list(self._classes)
        written = self._model.held(LABELS, self._classes)
        # Until `classify` has run, only the queries can tell.
        return list(filter(written.__contains__ if written else self._has_documents, self._classes))

    def _has_documents(self, label: str) -> bool:
        search = Search().query(_class_query(self._classes[label])).extra(size=0, track_total_hits=1)
        return bool(self._model.send(search)["hits"]["total"]["value"])

    def _without_blocked_terms(self, learned: Json) -> Json:
        """Those that were blocked after the training. It learned none of the others."""
        settings = self._model.settings
        fields = settings.title_and_text_fields
        # A query of release 0.1.0 was learned with the words of blocked phrases, and relies on them.
        blocked = BlockList(settings.curation.blocked, learned.get("splits_blocked", False))
        stems = analysed(self._model.engine, self._model.target.index, fields, blocked.words)
        return learned | {
            "clauses": [
                [field, word, *rest]
                for field, word, *rest in learned["clauses"]
                if (field, word) not in stems and not blocked.bars(word, field not in fields)
            ]
        }

    def _without_outside_terms(self, learned: Json) -> Json:
        """A term that none of the alias's documents has changes no score there, and may be a secret."""
        clauses = learned["clauses"]
        counts = self._model.count_each(term(field, word) for field, word, *_ in clauses)
        return learned | {"clauses": list(compress(clauses, counts))}

    def _find(self, label: str | int) -> Json:
        names = {name.casefold(): name for name in self._labels}
        wanted = str(label).casefold()
        if wanted not in names:
            nearest = nearest_names(wanted, self._labels, likeness=0)
            raise InputError(f"There is no class {label!r}. {nearest}".strip())
        return self._classes[names[wanted]]


def _class_query(learned: Json) -> Query:
    factors = [
        BoostFactor(filter=_clause(*clause), weight=_factor(weight)) for *clause, weight in learned["clauses"]
    ]
    return FunctionScore(
        query=_candidates(learned),
        functions=[BoostFactor(weight=_factor(learned["bias"])), *factors],
        score_mode="multiply",
        boost_mode="replace",
        min_score=1,
    )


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
