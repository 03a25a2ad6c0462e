"""Gathers the values that changed together, so that one story takes one line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from elasticsearch.dsl.query import Bool, MultiMatch, Query

from ...mappings import CONCEPT_PATHS, KEYPHRASES, PATH_SEPARATOR
from ..counts.background import bucket_counts
from ..requests.clauses import term
from ..stored.model import SearchModel
from .changes import ValueChange, by_name

MOST_COMPARED = 100
"""The strongest changes in each direction are gathered. Weaker ones are left out."""

# Only so many of the strongest values are asked what goes with them, since each takes a query.
_ATTRACTING_A_STORY, _LEAST_STORIES = 3, 10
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


def find_stories(model: SearchModel, within: Query, changes: Sequence[ValueChange], size: int) -> list[Story]:
    """The first `size` in one direction. `within` are the documents of the period where they are commoner."""
    changes = changes[:MOST_COMPARED]
    attracting = changes[:-1][: _ATTRACTING_A_STORY * max(size, _LEAST_STORIES)]
    return gather(changes, _overlaps(model, within, attracting, changes))[:size]


def gather(changes: Sequence[ValueChange], overlaps: Overlaps) -> list[Story]:
    phrases = {change.words for change in changes if change.facet.field == KEYPHRASES}

    def is_named(change: ValueChange) -> bool:
        """A class or a heading can hold several stories. What documents say in so many words is one."""
        return change.words in phrases

    def fitness_as_name(change: ValueChange) -> float:
        is_proper = not change.label.islower() and _is_phrase(change)
        signs = is_named(change) + is_proper + (not change.shares.other_count)
        return change.shares.strength * _PARTICULAR**signs

    stories: list[Story] = []
    for change in changes:
        is_sharp = change.shares.odds_ratio >= _SHARP
        if story := next((story for story in stories if _belongs(change, story, overlaps)), None):
            story.members.append(change)
            story.core += [change] * (is_sharp or (is_named(change) and not story.core))
        else:
            stories.append(Story([change], [change] * (is_sharp or is_named(change)), change))
    for story in stories:
        names = (one for one in story.members if not any(_is_behind(other, one) for other in story.members))
        story.lead = max(names, key=fitness_as_name)
    return stories


def _belongs(change: ValueChange, story: Story, overlaps: Overlaps) -> bool:
    words, first = change.words, story.members[0]
    if any(words == member.words for member in story.members):
        return True
    if _is_phrase(change) and first in story.core and first.words <= words:
        return True
    if any(overlaps.get((member, change), 0) >= _EXPLAINED * change.shares.excess for member in story.core):
        return True
    # So does the value that is behind a broad one's change.
    return (
        overlaps.get((first, change), 0) * change.shares.excess / change.shares.count
        >= first.shares.excess / 2
    )


def _is_behind(narrower: ValueChange, broader: ValueChange) -> bool:
    """A concept counts the documents of those below it, so it would outweigh the one that made it change."""
    return (
        narrower.facet.is_tree
        and broader.facet.is_tree
        and narrower.value.startswith(broader.value + PATH_SEPARATOR)
        and narrower.shares.excess > broader.shares.excess / 2
        and narrower.shares.odds_ratio > broader.shares.odds_ratio
    )


def _is_phrase(change: ValueChange) -> bool:
    return change.facet.field in (KEYPHRASES, CONCEPT_PATHS)


def _about(change: ValueChange, model: SearchModel) -> Query:
    """A document has only a few keyphrases, so those that merely mention a phrase count too."""
    fields = [field for field in model.settings.title_and_text_fields if field not in model.semantic_fields]
    has = term(change.facet.field, change.value)
    if not fields or not _is_phrase(change):
        return has
    return Bool(should=[has, MultiMatch(query=change.label, fields=fields, operator="and", lenient=True)])


def _overlaps(
    model: SearchModel, within: Query, attracting: Sequence[ValueChange], changes: Sequence[ValueChange]
) -> Overlaps:
    """Counted in the period where the values are commoner."""
    named = by_name(changes)
    buckets = model.bucket_each(within, (_about(change, model) for change in attracting), named)
    overlaps = {}
    for n, change in enumerate(attracting):
        counts = {name: bucket_counts(buckets[n][name]) for name in named}
        by_chance = buckets[n]["doc_count"] / change.shares.documents
        for other in changes[n + 1 :] if by_chance < 1 else ():
            if both := counts[other.facet.name].get(other.value):
                overlaps[change, other] = (both - by_chance * other.shares.count) / (1 - by_chance)
    return overlaps
