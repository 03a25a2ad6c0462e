"""The few array idioms that all the counting and scoring is built from."""

from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")

KEY_BITS = 63
"""A key is a non-negative int64."""

_MANY = 1000
_ROWS_FOR_EACH_KEY = 16  # In a larger table, indexing it would cost more than searching it.
_HALF_BITS = 32


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def run_starts(values: Array, *more: Array) -> Array:
    """Where each run of equal values begins. With more columns, a change in any begins one."""
    changes = np.empty(len(values), bool)
    changes[:1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    for column in more:
        changes[1:] |= column[1:] != column[:-1]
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
    """The first row of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(len(keys), -1)
    is_worth_it = (
        len(keys) > max(_MANY, len(table) // _ROWS_FOR_EACH_KEY)
        and table[0] >= 0
        and table.dtype == keys.dtype
    )
    rows = _rows_by_leading_bits(table, keys) if is_worth_it else np.searchsorted(table, keys)
    np.minimum(rows, len(table) - 1, out=rows)
    rows += 1
    rows *= table.take(rows - 1) == keys  # Unlike `np.where`, this has no branch to guess wrong.
    return rows - 1


def _rows_by_leading_bits(table: Array, keys: Array) -> Array:
    """Hashes are spread evenly, so their leading bits nearly give their row. That beats a binary search."""
    shift = max(int(table[-1]).bit_length() - len(table).bit_length(), 0)
    sizes = np.bincount(table >> shift)
    rows = (np.cumsum(sizes) - sizes).take(keys >> shift, mode="clip")
    for _ in range(2):
        rows += table.take(rows, mode="clip") < keys
    further = np.nonzero(table.take(rows, mode="clip") < keys)
    rows[further] = np.searchsorted(table, keys[further])
    return rows


def joined(left: Array, right: Array) -> tuple[Array, Array]:
    """The rows of every pair with equal values. Values are small and non-negative, and `right` is sorted."""
    bounds = np.searchsorted(right, np.arange(left.max(initial=0) + 2))
    sizes = np.diff(bounds)[left]
    return np.repeat(np.arange(len(left)), sizes), ranges(bounds[left], sizes)


def stable_order(values: Array) -> Array:
    """A stable `argsort` of integers, by way of numpy's much faster plain sort.

    Each row's number takes the place of its value's last bits, which hashes can nearly always spare.
    """
    if len(values) < _MANY:
        return np.argsort(values, kind="stable")
    bits, largest = len(values).bit_length(), max(int(values.max()), -int(values.min()))
    spared = max(largest.bit_length() + bits - KEY_BITS, 0)
    packed = (values >> spared if spared else values).astype(np.int64, copy=False) << bits
    packed |= np.arange(len(values))
    packed.sort()
    packed &= (1 << bits) - 1
    if spared and ((ordered := values.take(packed))[1:] < ordered[:-1]).any():
        return packed.take(np.argsort(ordered, kind="stable"))
    return packed


def paired(major: Array, minor: Array) -> Array:
    """One number for each pair of non-negative 32-bit numbers, which sorts as the pairs do."""
    return major.astype(np.int64, copy=False) << _HALF_BITS | minor


def unpaired(pairs: Array) -> tuple[Array, Array]:
    return pairs >> _HALF_BITS, pairs & (1 << _HALF_BITS) - 1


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
    values[np.nonzero(rows < 0)] = missing
    return values


class Groups:
    """Rows grouped by an integer key. Groups are in key order, and so are the rows within one."""

    def __init__(self, keys: Array) -> None:
        self.order = stable_order(keys)
        ordered = keys.take(self.order)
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
