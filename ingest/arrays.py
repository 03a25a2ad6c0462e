"""The few array idioms that all the counting and scoring is built from."""

from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")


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


def joined(left: Array, right: Array) -> tuple[Array, Array]:
    """The rows of every pair with equal values. Values are small and non-negative, and `right` is sorted."""
    bounds = np.searchsorted(right, np.arange(left.max(initial=0) + 2))
    sizes = np.diff(bounds)[left]
    return np.repeat(np.arange(len(left)), sizes), ranges(bounds[left], sizes)


def stable_order(values: Array) -> Array:
    """A stable `argsort` of small, non-negative integers, by way of numpy's much faster plain sort."""
    bits = len(values).bit_length()
    packed = values.astype(np.int64) << bits
    packed |= np.arange(len(values))
    packed.sort()
    return packed & ((1 << bits) - 1)


def places(groups: Array) -> Array:
    """Each row's place within its run of equal values, from 0."""
    starts = run_starts(groups)
    return np.arange(len(groups)) - np.repeat(starts, run_lengths(starts, len(groups)))


def split(values: list[T], groups: Array, count: int) -> list[list[T]]:
    """One list for each of `count` groups, given each value's group in ascending order."""
    bounds = np.searchsorted(groups, np.arange(count + 1)).tolist()
    return [values[start:end] for start, end in pairwise(bounds)]


def lookup(table: Array, rows: Array, missing: float = 0) -> Array:
    """The table's values at rows that `find` gave."""
    if not len(table):
        return np.full(len(rows), missing, table.dtype)
    values = table[rows]
    values[rows < 0] = missing
    return values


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
