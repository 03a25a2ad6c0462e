"""Passes over a collection whose result depends on its documents alone, not on their order or batches."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import TypeVar

import numpy as np

from ...errors import InputError
from ...mappings.languages import language_name
from ..core.arrays import Array, find
from ..core.counts import CountTable
from ..text.analysis import Analyser, Analysis
from .corpus import Corpus, Tally
from .label_names import label_key, named_classes
from .spans import Finder, among
from .statistics import Statistics
from .surface_forms import NO_FORMS, SurfaceForms, Votes

T = TypeVar("T")

FIXED_POINT = 10**8
"""Fractions are summed as whole multiples of its inverse, since the order of a float sum changes it."""
MOST_LABELS = 1000
_MOST_VALUES = 50 * MOST_LABELS  # Labels joined in one cell come in many combinations.
_PARTS_AT_ONCE = 16


def fixed(values: Array) -> Array:
    return (values * FIXED_POINT).round().astype(np.int64)


def folded(parts: Iterable[T], total: Callable[[list[T]], T]) -> T:
    """The total of one or more parts, with only a few held at a time."""
    held: list[T] = []
    for part in parts:
        held.append(part)
        if len(held) == _PARTS_AT_ONCE:
            held = [total(held)]
    return total(held)


def gather(
    corpus: Corpus, analyser: Analyser, read: Callable[[Analysis], T], total: Callable[[list[T]], T]
) -> T:
    """The total of what is read from each batch."""

    def visit(analyses: Iterable[Analysis]) -> T:
        return folded(map(read, chain([analyser.analyse([])], analyses)), total)

    return folded(corpus.gather(analyser, visit), total)


def affordable(ordered: list[T], sizes: Iterable[int], budget: int) -> list[T]:
    """Up to the one that passes the budget, so that no later one slips in when such lists are merged."""
    return ordered[: bisect_left(list(accumulate(sizes)), budget) + 1]


@dataclass(frozen=True)
class Passes:
    corpus: Corpus
    analyser: Analyser
    statistics: Statistics
    known: SurfaceForms = NO_FORMS
    """Forms that are settled already."""

    def count(self, tally: Tally, **least: int) -> dict[str, CountTable]:
        """Totals that the engine adds up, for tables that could outgrow one machine until they are pruned."""
        return self.corpus.count(self.analyser, tally, least)

    def gather(self, read: Callable[[Analysis], T], total: Callable[[list[T]], T]) -> T:
        return gather(self.corpus, self.analyser, read, total)

    def forms(self, finder: Finder, keys: Array) -> SurfaceForms:
        """The form of each of these terms: the known one, or else its commonest spelling."""
        keys, words = np.unique(keys), self.statistics.words
        missing = keys[find(self.known.keys, keys) < 0]

        def vote(analysis: Analysis) -> Votes:
            return Votes.cast(analysis, words, among(missing, finder(analysis)))

        known = self.known.where(find(keys, self.known.keys) >= 0)
        return known.over(self.gather(vote, Votes.total).winners()) if len(missing) else known

    def census(self, finder: Finder) -> tuple[SurfaceForms, Array]:
        """Every term's form and count."""
        words = self.statistics.words

        def read(analysis: Analysis) -> tuple[Votes, CountTable]:
            spans = finder(analysis)
            return Votes.cast(analysis, words, spans), CountTable.of(
                spans.key, {"count": np.ones(len(spans), int)}
            )

        def total(parts: list[tuple[Votes, CountTable]]) -> tuple[Votes, CountTable]:
            return Votes.total(votes for votes, _ in parts), CountTable.total(counts for _, counts in parts)

        votes, counts = self.gather(read, total)
        return votes.winners().keeping(self.known), counts["count"]

    def class_labels(self, least: int = 1) -> dict[str, tuple[str, ...]]:
        """The labels that each value of the label field names. Raises `InputError` for too few or many."""

        def read(analysis: Analysis) -> Counter[str]:
            return Counter(label for one in analysis.documents for label in one.labels)

        def total(parts: list[Counter[str]]) -> Counter[str]:
            counts = sum(parts, Counter[str]())
            kept = set(sorted(set(map(label_key, counts)))[: _MOST_VALUES + 1])
            return Counter({label: count for label, count in counts.items() if label_key(label) in kept})

        named = named_classes(self.gather(read, total))
        is_cut_short = len(set(map(label_key, named))) > _MOST_VALUES
        found = set(named) if is_cut_short else set().union(*named.values())
        if not least <= len(found) <= MOST_LABELS:
            number = f"over {MOST_LABELS:,}" if len(found) > MOST_LABELS else len(found)
            raise InputError(
                f"This needs from {least} to {MOST_LABELS:,} labels, and the documents have {number} in "
                f"{language_name(self.analyser.code)}. Name another --label-field, or keep to other "
                "languages with --language."
            )
        return named
