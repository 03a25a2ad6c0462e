"""The small queries that the others are made of."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from elasticsearch.dsl.query import Bool, Exists, MatchAll, Query, Term, Terms

from ...mappings import CONCEPT_IDS, CONCEPT_PATHS, FINGERPRINT, PENDING, Json

# Ours are hexadecimal, and a thesaurus has URIs.
_CONCEPT_ID = re.compile(r"[0-9a-f]{16}|(?:urn:|\w+://)\S+")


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


def has_fields() -> Query:
    return Exists(field=FINGERPRINT) & ~term(FINGERPRINT, PENDING)


def is_concept_id(name: str) -> bool:
    return bool(_CONCEPT_ID.fullmatch(name))


def any_concept(names: Sequence[str]) -> Query:
    """Documents under any of these concepts, each given by its path or its id."""
    by_path, ids = terms(CONCEPT_PATHS, names), list(filter(is_concept_id, names))
    return Bool(should=[by_path, terms(CONCEPT_IDS, ids)]) if ids else by_path
