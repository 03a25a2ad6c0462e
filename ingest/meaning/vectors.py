"""Linear algebra whose results do not depend on how documents are batched."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array, stable_order
from ..core.layout import ARRAY, record

Sparse = Any
"""A `scipy.sparse.csr_array`, whose own annotations are too loose to check."""

GRID = 1 / 2048
"""Float32 products of vectors of length up to 2 on this grid are exact, in whatever order they are summed."""

_LARGEST_BYTE = 127
_TINY = 1e-9


def sparse_rows(values: Array, columns: Array, starts: Array, width: int) -> Sparse:
    """scipy is imported late, since commands that only find keyphrases do without it."""
    from scipy.sparse import csr_array

    return csr_array((values, columns, starts), (len(starts) - 1, width))


def sparse_cells(rows: Array, columns: Array, shape: tuple[int, int], values: Array | None = None) -> Sparse:
    """Values are 1 unless given, and those in one cell are added up."""
    from scipy.sparse import csr_array

    values = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    return csr_array((values, (rows, columns)), shape)


def stacked(matrices: Sequence[Sparse]) -> Sparse:
    from scipy.sparse import vstack

    return vstack(matrices, format="csr")


def lengths(rows: Array) -> Array:
    return np.sqrt(row_dots(rows, rows))


def row_dots(rows: Array, others: Array) -> Array:
    """The product of each row with the same row of the others."""
    return np.einsum("...i,...i->...", rows, others)


def unit(rows: Array) -> Array:
    """Each row at length 1, on the grid. A row of zeros stays so."""
    steps = rows * (np.float32(1 / GRID) / np.maximum(lengths(rows), _TINY))[..., None]
    np.rint(steps, out=steps)
    steps *= GRID
    return steps.astype(np.float32, copy=False)


@dataclass(frozen=True)
class ByteRows:
    """A matrix that takes a byte for each value."""

    steps: Array
    scale: Array
    """A column of what each row's bytes are to be multiplied by."""

    @classmethod
    def of(cls, rows: Array) -> "ByteRows":
        scale = (np.abs(rows).max(axis=1, keepdims=True, initial=0) / _LARGEST_BYTE).astype(np.float32)
        return cls(np.rint(rows / np.where(scale, scale, 1)).astype(np.int8), scale)

    @cached_property
    def values(self) -> Array:
        return self.steps * self.scale


BYTE_ROWS = record(ByteRows, steps=("steps", ARRAY), scale=("scale", ARRAY))


def membership(group: Array, groups: int) -> Sparse:
    """A row for each group marks its members. A member of group -1 is in none."""
    members = np.flatnonzero(group >= 0)
    members = members[stable_order(group[members])]
    starts = np.searchsorted(group[members], np.arange(groups + 1))
    return sparse_rows(np.ones(len(members), np.float32), members, starts, len(group))


def centroids(rows: Array, group: Array, groups: int) -> Array:
    """The direction of each group's mean."""
    return unit(membership(group, groups) @ rows)
