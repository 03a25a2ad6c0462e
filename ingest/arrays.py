"""The few array idioms that all the counting and scoring is built from."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    changes = np.empty(len(values), bool)
    changes[:1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def run_lengths(starts: Array, total: int) -> Array:
    lengths = np.empty(len(starts), np.int64)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def ranges(starts: Array, lengths: Array) -> Array:
    """The concatenation of `arange(start, start + length)` for each pair."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)


def find(table: Array, keys: Array) -> Array:
    """The row of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(len(keys), -1)
    rows = np.minimum(np.searchsorted(table, keys), len(table) - 1)
    return np.where(table[rows] == keys, rows, -1)


class Groups:
    """Rows grouped by an integer key. Groups are in key order; rows within one are in no set order."""

    def __init__(self, keys: Array) -> None:
        self.order = np.argsort(keys)
        ordered = keys[self.order]
        self.starts = run_starts(ordered)
        self.keys = ordered[self.starts]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def sizes(self) -> Array:
        return run_lengths(self.starts, len(self.order))

    @cached_property
    def member(self) -> Array:
        """One row of each group."""
        return self.order[self.starts]

    @cached_property
    def index(self) -> Array:
        """The group of each row."""
        index = np.empty(len(self.order), np.intp)
        index[self.order] = np.repeat(np.arange(len(self)), self.sizes)
        return index

    def sum(self, values: Array) -> Array:
        sums = np.bincount(self.index, values, len(self))
        return sums if values.dtype.kind == "f" else sums.astype(np.int64)

    def min(self, values: Array) -> Array:
        least = values[self.member]
        np.minimum.at(least, self.index, values)
        return least

    def max(self, values: Array) -> Array:
        most = values[self.member]
        np.maximum.at(most, self.index, values)
        return most
