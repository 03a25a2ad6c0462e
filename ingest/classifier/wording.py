"""Tells whether a text is worded as a collection is, or only as its language is at large."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np

from ..bag_of_words.terms import TermCounts, Zone, words_of
from ..core.arrays import Array, Groups, find, lookup
from ..core.layout import ARRAY, record
from ..core.network import on_grid
from ..meaning.vectors import Sparse
from ..text.frequency import zipf_frequencies
from .usual import USUAL, Usual

WORDING_SIGNS = 2

_COMMON_WORDS, _RARE_FREQUENCY, _WORDS_AT_ZIPF_ZERO = 20_000, 3e-7, 1e9
_TOKENS_FOR_A_WORD = 1.3  # For each different one.
_LENGTH_QUANTILES = np.linspace(0.05, 0.95, 10)
_LONG_TEXT = 30  # Words. The mean of more hardly varies by chance.
_SHUNNED = -0.5  # Keyness.
_KEYNESS_STEP = 1 / 64
_LEAST_SPREADS = np.array([0.4, 0.12])


@dataclass(frozen=True)
class WordUse:
    """Which words some documents have. A use is one word of one document."""

    keys: Array
    has: Sparse
    """A row for each document, and a column for each key."""

    @classmethod
    def of(cls, counted: Sequence[TermCounts]) -> "WordUse":
        words = TermCounts.total([terms.of_zone(Zone.WORDS) for terms in counted])
        return cls(words.keys, words.counts.sign().sorted_indices())

    def where(self, rows: Array) -> "WordUse":
        return WordUse(self.keys, self.has[rows])

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.has.indptr)

    @cached_property
    def document(self) -> Array:
        """Of each use."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def by_chance(self, keys: Array, language: str) -> Array:
        """The share of texts as long as these that would have each word, in the language at large."""
        common, frequencies = _general_frequencies(language)
        frequency = np.maximum(lookup(frequencies, find(common, keys)), _RARE_FREQUENCY)
        tokens = _TOKENS_FOR_A_WORD * np.quantile(self.lengths, _LENGTH_QUANTILES)
        return 1 - np.exp(-frequency[:, None] * tokens).mean(axis=1)

    def measures(self, keyness: Array) -> Array:
        """From each use's keyness: how low a document's mean is, and how much it has of shunned words."""
        parts = -keyness, np.maximum(_SHUNNED - keyness, 0)
        sums = np.column_stack([np.bincount(self.document, part, len(self.lengths)) for part in parts])
        return sums / np.maximum(self.lengths, 1)[:, None]

    @cached_property
    def noise(self) -> Array:
        """How far the measures vary by chance."""
        return np.sqrt(1 / np.maximum(self.lengths, 1) + 1 / _LONG_TEXT)[:, None]

    def usual(self, measures: Array) -> Usual:
        return Usual.of(measures, _LEAST_SPREADS, self.noise)


@dataclass(frozen=True)
class MemberWording:
    """That of the members in one language."""

    keys: Array
    """Sorted."""
    keyness: Array
    usual: Usual

    @classmethod
    def fit(cls, members: WordUse, language: str) -> tuple["MemberWording", Array]:
        """Also each member's signs, as if it had been left out."""
        documents = members.has.sum(axis=0)
        keys = np.union1d(members.keys[documents > 0], _general_frequencies(language)[0])
        documents = lookup(documents, find(members.keys, keys))
        expected = len(members.lengths) * members.by_chance(keys, language)
        used = find(keys, members.keys)[members.has.indices]
        measures = members.measures(keyness(documents[used] - 1, expected[used]))
        usual = members.usual(measures)
        wording = cls(keys, on_grid(keyness(documents, expected), _KEYNESS_STEP), usual)
        return wording, usual.excess(measures, members.noise)

    def signs(self, use: WordUse) -> Array:
        known = lookup(self.keyness, find(self.keys, use.keys))
        return self.usual.excess(use.measures(known[use.has.indices]), use.noise)


MEMBER_WORDING = record(
    MemberWording, keys=("keys", ARRAY), keyness=("keyness", ARRAY), usual=("usual", USUAL)
)


def keyness(documents: Array, expected: Array) -> Array:
    """A new subject brings rare words, which count as 0. A stranger brings common ones that nobody used."""
    return np.log((documents + 1) / (expected + 1))


@cache
def _general_frequencies(language: str) -> tuple[Array, Array]:
    """Sorted keys, and each one's share of running text."""
    zipf = zipf_frequencies(language)
    common = list(filter(str.isalpha, islice(zipf, _COMMON_WORDS)))
    keys, word = words_of(common, language)
    distinct, shares = Groups(keys), 10 ** np.array([zipf[each] for each in common]) / _WORDS_AT_ZIPF_ZERO
    return distinct.keys, np.bincount(distinct.index, shares[word], len(distinct))
