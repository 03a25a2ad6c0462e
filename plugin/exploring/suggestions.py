"""Concepts and keyphrases that complete what has been typed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from ...mappings import CONCEPT_PATHS, KEYPHRASES
from ...prose.phrases import fold
from ..counts.background import Frequencies, bucket_counts
from ..counts.languages import in_language
from ..counts.values import concept
from ..facets import Facets
from ..requests.clauses import all_of, term
from ..requests.queries import completions
from ..stored.model import SearchModel

CANDIDATES = 50
"""So many of each kind are counted again within a selection."""

_FIELDS = {"concept": CONCEPT_PATHS, "keyphrase": KEYPHRASES}


@dataclass(slots=True)
class Suggestion:
    facet: Literal["concept", "keyphrase"]
    value: str
    label: str
    count: int


def suggest(model: SearchModel, prefix: str, size: int, selection: Facets) -> list[Suggestion]:
    """Each is counted within the filters that choosing it would keep."""
    others, language = {name: selection.others(name) for name in _FIELDS}, selection.sole_language
    is_narrowed = any(others.values())
    most = max(size, CANDIDATES) if is_narrowed or model.fields_by_language else size
    found = [
        *islice(_concepts(model, prefix, language), most),
        *islice(_keyphrases(model, prefix, size, language), most),
    ]
    if is_narrowed:
        queries = (all_of([*others[one.facet], term(_FIELDS[one.facet], one.value)]) for one in found)
        counts = model.count_each(queries)
        found = [replace(one, count=count) for one, count in zip(found, counts, strict=True) if count]
        found.sort(key=lambda one: -one.count)
    if model.fields_by_language and not selection.languages:
        found = _in_one_language(model, found)
    concepts = [one for one in found if one.facet == "concept"][: size // 2]
    named = {one.label for one in concepts}
    return [*concepts, *(one for one in found if one.facet == "keyphrase" and one.label not in named)][:size]


def _in_one_language(model: SearchModel, found: list[Suggestion]) -> list[Suggestion]:
    """The one that has most for what is typed. A value that is too rare to be placed stays."""
    held = [{code: count for code in model.languages if (count := _in(model, one, code))} for one in found]
    best = max(
        model.languages,
        key=lambda code: sum(
            min(one.count, each.get(code, 0)) for one, each in zip(found, held, strict=True)
        ),
    )
    return [one for one, each in zip(found, held, strict=True) if not each or best in each]


def _in(model: SearchModel, suggestion: Suggestion, language: str) -> int:
    known = model.background().get(in_language(_FIELDS[suggestion.facet], language))
    return known.counts.get(suggestion.value, 0) if known else 0


def _commonest(model: SearchModel, field: str, language: str | None) -> Frequencies:
    background = model.background()
    return background.get(in_language(field, language)) or background[field]


def _concepts(model: SearchModel, prefix: str, language: str | None) -> Iterator[Suggestion]:
    start, stored = " " + fold(prefix), model.concepts_in(language).by_path
    for path, count in _commonest(model, CONCEPT_PATHS, language).counts.items():
        label = concept(path, count).label
        if start in fold(" ".join(["", label, *(stored[path].alternatives if path in stored else ())])):
            yield Suggestion("concept", path, label, count)


def _keyphrases(model: SearchModel, prefix: str, size: int, language: str | None) -> Iterator[Suggestion]:
    start, phrases = " " + fold(prefix), _commonest(model, KEYPHRASES, language)
    counts = {phrase: count for phrase, count in phrases.counts.items() if start in " " + fold(phrase)}
    if len(counts) < size and not phrases.complete:
        counts |= bucket_counts(model.send(completions(prefix, size))["aggregations"]["phrases"])
    return (Suggestion("keyphrase", phrase, phrase, count) for phrase, count in counts.items())
