"""Gathers the values that changed together, so that one story takes one line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import Bool, MultiMatch, Query

from ...mappings import CONCEPT_PATHS, KEYPHRASES
from ..counts.background import bucket_counts
from ..counts.values import concept
from ..requests.clauses import term
from ..stored.model import SearchModel
from .changes import ValueChange, by_name

MOST_COMPARED = 100
"""The strongest changes in each direction are gathered. Weaker ones are left out."""

# A value belongs to a story when this much of its change lies in the story's documents.
_EXPLAINED = 1 / 3
# Nearly all the documents of a value that changed by this odds ratio are the story's own.
_SHARP = 5
# How much better a value names its story for each sign of being particular to it.
_PARTICULAR = 1.6

Overlaps = Mapping[tuple[ValueChange, ValueChange], float]
"""For two values, how many of the second's documents go with the first, beyond those that chance gives."""


@dataclass
class Story:
    members: list[ValueChange]
    """Strongest first."""
    core: list[ValueChange]
    """Those that stand for it. A broad subject that merely rose with it would draw other stories in."""
    lead: ValueChange
    """The one that names it best."""

    @property
    def variants(self) -> list[ValueChange]:
        return [change for change in self.members if change != self.lead]


def label_of(change: ValueChange) -> str:
    return concept(change.value, 0).label if change.facet.is_tree else change.value


def find_stories(
    model: SearchModel, query: Query, sides: Mapping[str, Query], higher: Mapping[str, list[ValueChange]]
) -> dict[str, list[Story]]:
    compared = {side: changes[:MOST_COMPARED] for side, changes in higher.items()}
    overlaps = _overlaps(model, query, sides, compared)
    return {side: gather(changes, overlaps) for side, changes in compared.items()}


def gather(changes: Sequence[ValueChange], overlaps: Overlaps) -> list[Story]:
    phrases = {_words(change.value) for change in changes if change.facet.field == KEYPHRASES}

    def is_named(change: ValueChange) -> bool:
        """A class or a heading can hold several stories. What documents say in so many words is one."""
        return _words(label_of(change)) in phrases

    def fitness_as_name(change: ValueChange) -> float:
        is_proper = not label_of(change).islower() and _is_phrase(change)
        signs = is_named(change) + is_proper + (not change.shares.other_count)
        return change.shares.strength * _PARTICULAR**signs

    stories: list[Story] = []
    for change in changes:
        is_sharp = change.shares.odds_ratio >= _SHARP
        if story := next((story for story in stories if _belongs(change, story, overlaps)), None):
            story.members.append(change)
            story.core += [change] * (is_sharp or (is_named(change) and not story.core))
            story.lead = max(story.lead, change, key=fitness_as_name)
        else:
            stories.append(Story([change], [change] * (is_sharp or is_named(change)), change))
    return stories


def _belongs(change: ValueChange, story: Story, overlaps: Overlaps) -> bool:
    words, first = _words(label_of(change)), story.members[0]
    if any(words == _words(label_of(member)) for member in story.members):
        return True
    if _is_phrase(change) and first in story.core and _words(label_of(first)) <= words:
        return True
    if any(overlaps.get((member, change), 0) >= _EXPLAINED * change.shares.excess for member in story.core):
        return True
    # So does the value that is behind a broad one's change.
    return (
        overlaps.get((first, change), 0) * change.shares.excess / change.shares.count
        >= first.shares.excess / 2
    )


def _is_phrase(change: ValueChange) -> bool:
    return change.facet.field in (KEYPHRASES, CONCEPT_PATHS)


@lru_cache(4 * MOST_COMPARED)
def _words(label: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", label.casefold()) or [label])


def _about(change: ValueChange, model: SearchModel) -> Query:
    """A document has only a few keyphrases, so those that merely mention a phrase count too."""
    fields = [model.settings.title_field, *model.settings.text_fields]
    fields = [field for field in fields if field and field not in model.semantic_fields]
    has = term(change.facet.field, change.value)
    if not fields or not _is_phrase(change):
        return has
    return Bool(should=[has, MultiMatch(query=label_of(change), fields=fields, operator="and", lenient=True)])


def _overlaps(
    model: SearchModel, query: Query, sides: Mapping[str, Query], compared: Mapping[str, list[ValueChange]]
) -> Overlaps:
    """Each pair is counted in the period where its values are commoner."""
    overlaps: dict[tuple[ValueChange, ValueChange], float] = {}
    for side, changes in compared.items():
        if len(changes) < 2:
            continue
        search = Search().filter(query).filter(sides[side]).extra(size=0, track_total_hits=False)
        each = {str(n): _about(change, model) for n, change in enumerate(changes[:-1])}
        search.aggs["each"] = aggs.Filters(filters=each, aggs=(named := by_name(changes)))
        buckets = model.send(search)["aggregations"]["each"]["buckets"]
        for n, change in enumerate(changes[:-1]):
            counts = {name: bucket_counts(buckets[str(n)][name]) for name in named}
            by_chance = buckets[str(n)]["doc_count"] / change.shares.documents
            for other in changes[n + 1 :] if by_chance < 1 else ():
                both = counts[other.facet.name].get(other.value, 0)
                overlaps[change, other] = (both - by_chance * other.shares.count) / (1 - by_chance)
    return overlaps
