"""The queries behind the search box, similar documents and suggestions. What is typed is only text."""

from ..mappings import CONCEPTS, KEYPHRASES, VOCABULARY, Json
from ..mappings.settings import Settings

# Each field's weight, and how many of a document's values to ask for.
LIKENESS = {KEYPHRASES: (2.0, 50), CONCEPTS: (1.0, 30), VOCABULARY: (0.5, 30)}


def text_query(text: str, settings: Settings) -> Json:
    """Documents with all the words, or with the text as a keyphrase. Those that are about it come first."""
    title = [f"{settings.title_field}^2"] if settings.title_field else []
    words = {
        "query": text,
        "fields": [*title, *settings.text_fields],
        "type": "cross_fields",
        "operator": "and",
        "lenient": True,
    }
    phrase = {"terms": {KEYPHRASES: sorted({text, text.lower()}), "boost": 2}}
    return {"bool": {"should": [{"multi_match": words}, phrase]}}


def one_document(id: str, index: str | None = None) -> Json:
    """A search finds a document behind an alias, or with its own routing, where a GET would not."""
    return {
        "bool": {"filter": [{"ids": {"values": [id]}}, *([{"term": {"_index": index}}] if index else [])]}
    }


def similar_query(about: Json, other_than: Json) -> Json | None:
    """Documents that share the phrases in `about`, where a rarer phrase counts for more."""
    shared = [
        {"term": {field: {"value": value, "boost": boost}}}
        for field, (boost, most) in LIKENESS.items()
        for value in (about.get(field.partition(".")[2]) or [])[:most]
    ]
    return {"bool": {"should": shared, "must_not": other_than}} if shared else None


def completions(prefix: str, size: int) -> Json:
    """A request for the commonest keyphrases that start with `prefix`, in any case."""
    pattern = "".join(map(_either_case, prefix)) + ".*"
    # Few documents match, so a map of their values beats running the pattern over every ordinal.
    phrases = {"field": KEYPHRASES, "size": size, "include": pattern, "execution_hint": "map"}
    return {
        "size": 0,
        "query": {"regexp": {KEYPHRASES: pattern}},
        "aggs": {"phrases": {"terms": phrases}},
    }


def _either_case(character: str) -> str:
    if not character.isalnum():
        return "\\" + character
    return "[" + "".join(sorted({character, character.lower()[0], character.upper()[0]})) + "]"
