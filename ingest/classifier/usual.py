"""Puts measures of strangeness on one scale, so that the same weights serve every collection."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, SCALAR, record
from ..core.packing import shipped

_ONE_SPREAD_ABOVE = 0.84  # The quantile, as in a normal distribution.
_MOST_SPREADS = -6, 8
_TELLING_LABELS, _MOST_LABELLED_LOST = 200, 0.003


@dataclass(frozen=True)
class Usual:
    """From quantiles, which a few strangers among the members hardly move."""

    median: Array
    spread: Array

    @classmethod
    def of(cls, measures: Array, least_spread: Array | float, noise: Array | float = 1) -> "Usual":
        """Without a least spread, all else would be strange next to templated text."""
        median = np.median(measures, axis=0)
        above = np.quantile((measures - median) / noise, _ONE_SPREAD_ABOVE, axis=0)
        return cls(median, np.maximum(above, least_spread))

    def excess(self, measures: Array, noise: Array | float = 1) -> Array:
        """In spreads above the median."""
        return ((measures - self.median) / noise / self.spread).clip(*_MOST_SPREADS)


@dataclass(frozen=True)
class StrangerRule:
    """Weighs the signs of a stranger. `training/strangers.py` fits the shipped ones."""

    weights: Array
    limit: float

    def marks(self, signs: Array) -> Array:
        return self.strangeness(signs) > self.limit

    def strangeness(self, signs: Array) -> Array:
        return (damped(signs) * self.weights).sum(axis=1)

    def sparing(self, labelled: Array) -> "StrangerRule":
        """Given the signs of the labelled documents. Many show how strange a member can be."""
        if len(labelled) < _TELLING_LABELS:
            return self
        limit = float(np.quantile(self.strangeness(labelled), 1 - _MOST_LABELLED_LOST))
        return StrangerRule(self.weights, max(self.limit, limit))


USUAL = record(Usual, median=("median", ARRAY), spread=("spread", ARRAY))
STRANGER_RULE = record(StrangerRule, weights=("weights", ARRAY), limit=("limit", SCALAR))


def damped(signs: Array) -> Array:
    """No one sign decides alone."""
    return np.arcsinh(signs)


@cache
def shipped_rule(name: str) -> StrangerRule:
    return STRANGER_RULE.from_bytes(shipped(f"{name}.npz"))
