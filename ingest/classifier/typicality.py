"""Measures how far documents lie from the members of the classes, in meaning and in words."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, find, lookup
from ..core.layout import ARRAY, SCALAR, record
from ..core.network import on_grid
from ..meaning.features import TextFeatures
from ..meaning.vectors import GRID

_SHRINKAGE = 0.1
_COMMON_SHARE, _LEAST_COMMON = 0.01, 3  # A word in this many documents is as familiar as can be.
_LONG_TEXT = 30  # Words. The familiarity of a longer text hardly varies by chance.
_ONE_SPREAD_ABOVE = 0.84  # The quantile, as in a normal distribution.


@dataclass(frozen=True)
class Scatter:
    """Mahalanobis distance from the members: large in a direction that none of them takes."""

    mean: Array
    whitening: Array

    @classmethod
    def fit(cls, rows: Array) -> "Scatter":
        mean = on_grid(rows.mean(axis=0), GRID)
        centred = rows - mean
        scatter = (centred.T @ centred).astype(np.float64) / len(rows)
        floor = max(np.trace(scatter), GRID) * (_SHRINKAGE / len(scatter) + 1 / len(rows))
        whitening = np.linalg.inv(np.linalg.cholesky(scatter + floor * np.eye(len(scatter)))).T
        return cls(mean, on_grid(whitening, GRID))

    def distance(self, rows: Array, was_fitted: Array | None = None) -> Array:
        """Its log. A row that it `was_fitted` on is measured as if it had been left out."""
        # Sums of products on the grid are exact in float64.
        squares = (((rows - self.mean).astype(np.float64) @ self.whitening) ** 2).sum(axis=1)
        own_share = 0 if was_fitted is None else was_fitted / was_fitted.sum()
        return np.log((squares + GRID) / np.maximum(1 - own_share * (1 + squares), GRID))


@dataclass(frozen=True)
class UsualWords:
    keys: Array
    """Sorted."""
    documents: Array
    """How many members have each."""
    common: int
    median: float
    """Of the members' familiarity."""

    @classmethod
    def fit(cls, features: TextFeatures, is_member: Array) -> "UsualWords":
        documents = np.bincount(features.counts[is_member].indices, minlength=len(features.keys))
        common = max(_LEAST_COMMON, int(_COMMON_SHARE * is_member.sum()))
        table = features.keys[documents > 0], np.minimum(documents[documents > 0], common + 1), common
        return cls(*table, float(np.median(cls(*table, 0)._familiarity(features, is_member)[is_member])))

    def novelty(self, features: TextFeatures, was_fitted: Array | None = None) -> Array:
        """How much less familiar each document's words are than usual, against what chance would give."""
        chance = np.sqrt(1 / np.maximum(np.diff(features.counts.indptr), 1) + 1 / _LONG_TEXT)
        return (self.median - self._familiarity(features, was_fitted)) / chance

    def _familiarity(self, features: TextFeatures, was_fitted: Array | None) -> Array:
        words = np.diff(features.counts.indptr)
        row = np.repeat(np.arange(len(words)), words)
        others = lookup(self.documents, find(self.keys, features.keys)).take(features.counts.indices)
        if was_fitted is not None:
            others = others - was_fitted[row]
        known = np.log1p(np.minimum(others, self.common)) / np.log1p(self.common)
        return np.bincount(row, known, len(words)) / np.maximum(words, 1)


SCATTER = record(Scatter, mean=("mean", ARRAY), whitening=("whitening", ARRAY))
USUAL_WORDS = record(
    UsualWords,
    keys=("keys", ARRAY),
    documents=("documents", ARRAY),
    common=("common", SCALAR),
    median=("median", SCALAR),
)


def median_and_spread(measures: Array, least_spread: Array | float) -> tuple[Array, Array]:
    """From quantiles, which a few strangers among the members hardly move."""
    median, above = np.quantile(measures, [0.5, _ONE_SPREAD_ABOVE], axis=0)
    return median, np.maximum(above - median, least_spread)
