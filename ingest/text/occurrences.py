"""Where words and phrases occur in a batch, and how often in each document."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Array, Groups, run_lengths, run_starts, stable_order
from .passages import Passages
from .words import keys_of


class SpanMark:
    WHOLE, TAIL, LINKED, VAGUE, ADRIFT = (np.uint8(1 << bit) for bit in range(5))
    """A complete noun phrase; the end of one; two joined by "of"; names no topic;
    part of a run of nouns too long to be one phrase, as in a list without commas."""
    TENTATIVE, STATEMENT = (np.uint8(1 << bit) for bit in range(5, 7))
    """A name only if it recurs; the thing that a `Statement` is about, under the statement's key."""


@dataclass(frozen=True)
class Occurrences:
    """Spans of tokens, ordered by term and then by position."""

    keys: Array
    """The distinct terms, sorted."""
    term: Array
    """Each span's row in `keys`."""
    start: Array
    length: Array
    marks: Array

    @classmethod
    def of(cls, keys: Array, start: Array, length: Array, marks: Array) -> "Occurrences":
        """Of several spans with the same key and start, the first is kept."""
        terms = Groups(keys)
        place = terms.index << int(start.max(initial=0)).bit_length() | start
        order = stable_order(place)
        order = order[run_starts(place[order])]
        term, start = terms.index[order].astype(np.int32), start[order].astype(np.int32)
        return cls(terms.keys, term, start, length[order].astype(np.uint8), marks[order])

    def __len__(self) -> int:
        return len(self.term)

    @property
    def key(self) -> Array:
        return self.keys.take(self.term)

    def has(self, mark: np.uint8) -> Array:
        return self.marks & mark > 0

    def where(self, kept: Array) -> "Occurrences":
        """The spans that a mask or ascending rows pick out. `keys` stays as it is."""
        rows = np.flatnonzero(kept) if kept.dtype == bool else kept
        term, start, length, marks = (
            column.take(rows) for column in (self.term, self.start, self.length, self.marks)
        )
        return replace(self, term=term, start=start, length=length, marks=marks)

    def after(self, keys: Array, start: Array, length: Array, marks: Array) -> "Occurrences":
        """These spans and some more, which win where they are the same."""
        if not len(keys):
            return self
        columns = zip(
            (keys, start, length, marks), (self.key, self.start, self.length, self.marks), strict=True
        )
        return Occurrences.of(*map(np.concatenate, columns))


class Pairs:
    """One row for each term in each document, ordered by term and then by document."""

    def __init__(self, occurrences: Occurrences, passages: Passages) -> None:
        self.occurrences = occurrences
        document = passages.document.take(occurrences.start)
        self.first = run_starts(occurrences.term, document)
        """The row of the pair's first occurrence."""
        self.count = run_lengths(self.first, len(occurrences))
        self.term = occurrences.term.take(self.first).astype(np.intp)
        self.document = document.take(self.first).astype(np.intp)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def key(self) -> Array:
        return self.occurrences.keys[self.term]

    @cached_property
    def pair(self) -> Array:
        """The pair of each occurrence."""
        return np.repeat(np.arange(len(self)), self.count)

    def total(self, marked: Array) -> Array:
        """How many of each pair's occurrences are marked."""
        return span_sums(marked, self.first, self.count).astype(np.int64)


def span_keys(passages: Passages, start: Array, length: Array) -> Array:
    """The key of each span of tokens."""
    return keys_of(span_hashes(passages, start, length))


def span_hashes(passages: Passages, start: Array, length: Array) -> Array:
    hashes, scales = passages.words["hash"].copy(), passages.words["scale"].copy()
    total = hashes[passages.word[start + length - 1]]
    longer = np.flatnonzero(length > 1)
    for back in range(2, int(length.max(initial=0)) + 1):
        longer = longer[length[longer] >= back]
        word = passages.word[start[longer] + length[longer] - back]
        total[longer] = total[longer] * scales[word] + hashes[word]
    return total


def span_sums(values: Array, start: Array, length: Array) -> Array:
    """The sum of whole numbers over each span of tokens."""
    running = np.zeros(len(values) + 1, np.int32)
    running[1:] = values
    np.cumsum(running, dtype=np.int32, out=running)
    return running.take(start + length) - running.take(start)
