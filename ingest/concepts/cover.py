"""Measures that terms and headings share as names."""

import numpy as np

from ..core.arrays import Array
from ..meaning.vectors import Sparse


def excess_cover(use: Sparse, members: Sparse) -> Array:
    """The share of each group that uses each column, beyond the share of other documents that do."""
    uses, sizes = (members @ use).toarray(), np.maximum(members.sum(axis=1), 1)[:, None]
    elsewhere = (use.sum(axis=0) - uses) / np.maximum(use.shape[0] - sizes, 1)
    return ((uses / sizes - elsewhere) / np.where(elsewhere < 1, 1 - elsewhere, 1)).clip(0)


def ramp(values: Array, low: float, high: Array | float) -> Array:
    """From 0 at `low` to 1 at `high`."""
    return ((values - low) / (high - low)).clip(0, 1)
