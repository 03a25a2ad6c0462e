"""Frequent word sets: words that many documents have together, found level by level as Apriori does."""

import heapq
from collections.abc import Iterator

import numpy as np

from ..core.arrays import Array
from .evidence import Incidence
from .parameters import Parameters

MOST_SETS = 1000

WordSet = tuple[tuple[int, ...], float]
"""Ascending terms, and the share of documents that have them all."""

_BLOCK_BITS = 64


def keep(sample: Incidence, parameters: Parameters) -> Array:
    """Each word's best support in a set of two or more. No set is commoner than its pairs."""
    table, weights = _Table(sample, parameters.support), np.zeros(sample.terms)
    for term in table.terms.tolist():
        others, support = table.extensions((term,))
        weights[others] = np.maximum(weights[others], support)
        weights[term] = support.max(initial=weights[term])
    return weights


def frequent_sets(sample: Incidence, parameters: Parameters) -> list[WordSet]:
    """The sets of each size, commonest first. Only `MOST_SETS` of a size are listed and grown."""
    table, found = _Table(sample, parameters.support), []
    level: list[WordSet] = [((term,), 1) for term in table.terms.tolist()]
    for _ in range(parameters.largest_set - 1):
        level = heapq.nlargest(MOST_SETS, table.grown(level), key=lambda word_set: word_set[1])
        found += level
    return found


class _Table:
    """For each frequent word, a bit for each document."""

    def __init__(self, sample: Incidence, support: float) -> None:
        self.documents, self.support = max(len(sample.classes), 1), support
        is_frequent = np.bincount(sample.term, minlength=sample.terms) / self.documents >= support
        self.terms = np.flatnonzero(is_frequent)
        self.bits = np.zeros((len(self.terms), self.documents // _BLOCK_BITS + 1), np.uint64)
        rows = is_frequent[sample.term]
        block, bit = np.divmod(sample.document[rows], _BLOCK_BITS)
        cells = np.searchsorted(self.terms, sample.term[rows]), block
        np.bitwise_or.at(self.bits, cells, np.uint64(1) << bit.astype(np.uint64))

    def extensions(self, members: tuple[int, ...]) -> tuple[Array, Array]:
        """The later terms that make a frequent set with these, and its support."""
        rows = np.searchsorted(self.terms, members)
        later = slice(rows[-1] + 1, None)
        shared = self.bits[later] & np.bitwise_and.reduce(self.bits[rows])
        support = np.bitwise_count(shared).sum(axis=1) / self.documents
        return self.terms[later][support >= self.support], support[support >= self.support]

    def grown(self, level: list[WordSet]) -> Iterator[WordSet]:
        for members, _ in level:
            others, support = self.extensions(members)
            for row in np.argsort(-support, kind="stable")[:MOST_SETS].tolist():
                yield (*members, int(others[row])), float(support[row])
