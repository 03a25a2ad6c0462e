"""The queries behind the search box, similar documents and suggestions. What is typed is only text."""

from collections.abc import Container
from typing import Any

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import Bool, Ids, Match, MultiMatch, Query, Regexp

from ...mappings import KEYPHRASES
from ...mappings.settings import Settings
from .clauses import all_of, term, terms

TITLE_BOOST = 2
KEYPHRASE_BOOST = 2


def text_query(text: str, settings: Settings, semantic: Container[str] = ()) -> Query:
    """Documents with all the words, or with the text as a keyphrase. Those that are about it come first.

    The `semantic` fields match by meaning. Only a `match` query searches those.
    """
    title = {settings.title_field: f"^{TITLE_BOOST}"} if settings.title_field else {}
    boosts = title | {field: "" for field in settings.text_fields if field not in title}
    clauses: list[Query] = [
        Match(field, {"query": text}, _expand__to_dot=False) for field in boosts if field in semantic
    ]
    if fields := [field + boost for field, boost in boosts.items() if field not in semantic]:
        clauses.append(
            MultiMatch(query=text, fields=fields, type="cross_fields", operator="and", lenient=True)
        )
    return Bool(should=[*clauses, terms(KEYPHRASES, sorted({text, text.lower()}), boost=KEYPHRASE_BOOST)])


def one_document(id: str, index: str | None = None) -> Query:
    """A search finds a document behind an alias, or with its own routing, where a GET would not."""
    return all_of([Ids(values=[id]), *([term("_index", index)] if index else [])])


def completions(prefix: str, size: int) -> Search:
    """A request for the commonest keyphrases that start with `prefix`, in any case."""
    pattern: Any = "".join(map(_either_case, prefix)) + ".*"
    search = Search().query(Regexp(KEYPHRASES, pattern)).extra(size=0)
    # Few documents match, so a map of their values beats running the pattern over every ordinal.
    search.aggs["phrases"] = aggs.Terms(field=KEYPHRASES, size=size, include=pattern, execution_hint="map")
    return search


def _either_case(character: str) -> str:
    if not character.isalnum():
        return "\\" + character
    return "[" + "".join(sorted({character, character.lower()[0], character.upper()[0]})) + "]"
