"""The small queries that the others are made of."""

from collections.abc import Iterable
from typing import Any

from elasticsearch.dsl.query import Bool, MatchAll, Query, Term, Terms

from ...mappings import Json


class Verbatim(Query):
    """A user's own query, left unparsed: the DSL refuses those that only OpenSearch or a plugin has."""

    def __init__(self, query: Json) -> None:
        super().__init__()
        self._query = query

    def to_dict(self) -> Json:
        return self._query


# Left to itself, the DSL reads "__" in a field's name as a dot.
def term(field: str, value: Any) -> Query:
    return Term(field, value, _expand__to_dot=False)


def terms(field: str, values: Iterable[str], **options: Any) -> Query:
    return Terms(field, list(values), _expand__to_dot=False, **options)


def all_of(queries: Iterable[Query]) -> Query:
    return Bool(filter=clauses) if (clauses := list(queries)) else MatchAll()
