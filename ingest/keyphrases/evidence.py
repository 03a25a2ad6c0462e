"""What the ranker's features are made with."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from ..core.network import INPUT_STEP
from ..text.occurrences import span_sums
from ..text.words import Kind
from .candidates import Candidates

Evidence = Iterator[tuple[str, str, Array]]
"""Each feature's group, name and values. Weights are stored by name, so a new meaning needs a new name."""


def log1p(values: Array) -> Array:
    """Counts are few and small, so each is worked out once."""
    if values.dtype.kind == "i" and 0 <= values.min(initial=0) <= (most := values.max(initial=0)) < len(
        values
    ):
        return np.log1p(np.arange(most + 1, dtype=np.float32)).take(values)
    return np.log1p(values.astype(np.float32))


class CandidateWords:
    """Carries figures from the words of a batch over to the candidates made of them."""

    def __init__(self, candidates: Candidates) -> None:
        analysis = candidates.analysis
        self.passages = analysis.passages
        self.pairs = analysis.word_pairs
        self.first, self.length = candidates.start, candidates.length
        self.last = self.first + self.length - 1
        self._content = self.passages.kind == Kind.CONTENT
        self.size = np.maximum(span_sums(self._content, self.first, self.length), 1).astype(np.float32)

    @cached_property
    def count(self) -> Array:
        """For each token: how often its document has the word."""
        return self.by_token(self.pairs.count.astype(np.float32))

    def by_token(self, of_pairs: Array) -> Array:
        values = np.zeros(len(self.passages), of_pairs.dtype)
        values[self.pairs.occurrences.start] = of_pairs[self.pairs.pair]
        return values

    def mean(self, of_tokens: Array) -> Array:
        steps = (of_tokens * np.float32(1 / INPUT_STEP)).astype(np.int32) * self._content
        return span_sums(steps, self.first, self.length) * np.float32(INPUT_STEP) / self.size

    def ends_and_mean(self, group: str, name: str, of_tokens: Array) -> Evidence:
        yield group, f"first word's {name}", of_tokens[self.first]
        yield group, f"last word's {name}", of_tokens[self.last]
        yield group, f"words' mean {name}", self.mean(of_tokens)
