"""The queries behind the search box, similar documents and suggestions. What is typed is only text."""

from typing import Any, NamedTuple

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import Bool, Ids, MultiMatch, Query, Regexp

from ...mappings import CONCEPTS, KEYPHRASES, VOCABULARY, Json
from ...mappings.settings import Settings
from .clauses import all_of, term, terms

TITLE_BOOST = 2
KEYPHRASE_BOOST = 2


class Likeness(NamedTuple):
    """What sharing a value of a field counts for, and how many of a document's values to ask for."""

    boost: float
    values: int


LIKENESS = {KEYPHRASES: Likeness(2.0, 50), CONCEPTS: Likeness(1.0, 30), VOCABULARY: Likeness(0.5, 30)}


def text_query(text: str, settings: Settings) -> Query:
    """Documents with all the words, or with the text as a keyphrase. Those that are about it come first."""
    title = [f"{settings.title_field}^{TITLE_BOOST}"] if settings.title_field else []
    fields = [*title, *settings.text_fields]
    words = MultiMatch(query=text, fields=fields, type="cross_fields", operator="and", lenient=True)
    return Bool(should=[words, terms(KEYPHRASES, sorted({text, text.lower()}), boost=KEYPHRASE_BOOST)])


def one_document(id: str, index: str | None = None) -> Query:
    """A search finds a document behind an alias, or with its own routing, where a GET would not."""
    return all_of([Ids(values=[id]), *([term("_index", index)] if index else [])])


def similar_query(about: Json, other_than: Query) -> Query | None:
    """Documents that share the phrases in `about`, where a rarer phrase counts for more."""
    shared = [
        term(field, {"value": value, "boost": boost})
        for field, (boost, most) in LIKENESS.items()
        for value in (about.get(field.partition(".")[2]) or [])[:most]
    ]
    return Bool(should=shared, must_not=[other_than]) if shared else None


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
