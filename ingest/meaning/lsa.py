"""Latent semantic analysis: what a collection's own words mean there, in any language or jargon."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, record
from .features import TextFeatures
from .vectors import BYTE_ROWS, ByteRows, Sparse

_MOST_WORDS = 12_000
_MOST_DIMENSIONS = 128
_DOCUMENTS_FOR_ONE_MORE = 2000  # A word must be in 2 documents, or in 3 of a larger sample.
_SPARE_DIMENSIONS = 10
_POWER_ITERATIONS = 1
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class LatentSemantics:
    keys: Array
    """Of its words, sorted."""
    idf: Array
    axes: ByteRows
    """A vector for each word."""

    @classmethod
    def fit(cls, sample: TextFeatures) -> "LatentSemantics":
        documents = np.bincount(sample.counts.indices, minlength=len(sample.keys))
        most = 0 if sample.encoder and sample.encoder.joins_languages else _MOST_WORDS
        commonest = np.argsort(-documents, kind="stable")[:most]
        kept = np.sort(commonest[documents[commonest] >= 2 + (len(sample) >= _DOCUMENTS_FOR_ONE_MORE)])
        keys, idf = sample.keys[kept], (1 + np.log(len(sample) / documents[kept])).astype(np.float32)
        dimensions = min(_MOST_DIMENSIONS, 2 * isqrt(len(sample)))
        return cls(keys, idf, ByteRows.of(_principal_axes(_tf_idf(sample, keys, idf), dimensions)))

    def weights(self, features: TextFeatures) -> Sparse:
        """Each document's TF-IDF vector, at length 1."""
        return _tf_idf(features, self.keys, self.idf)


LATENT_SEMANTICS = record(LatentSemantics, keys=("keys", ARRAY), idf=("idf", ARRAY), axes=("axes", BYTE_ROWS))


def _tf_idf(features: TextFeatures, keys: Array, idf: Array) -> Sparse:
    weights = features.counts_of(keys)
    values = np.log1p(weights.data) * idf.take(weights.indices)
    row = np.repeat(np.arange(len(features)), np.diff(weights.indptr))
    weights.data = (values / np.sqrt(np.bincount(row, values**2)).take(row)).astype(np.float32)
    return weights


def _principal_axes(matrix: Sparse, count: int) -> Array:
    """The leading right singular vectors as columns, by randomised subspace iteration.

    scikit-learn has this too, but takes longer to import than a whole fit does.
    """
    if not matrix.nnz:
        return np.zeros((matrix.shape[1], 0), np.float32)
    transposed = matrix.T.tocsr()
    axes = np.random.default_rng(0).standard_normal((matrix.shape[1], count + _SPARE_DIMENSIONS), np.float32)
    for _ in range(_POWER_ITERATIONS):
        axes = transposed @ (matrix @ axes)
    return _orthonormal(transposed @ _orthonormal(matrix @ axes))[:, :count]


def _orthonormal(columns: Array) -> Array:
    """A basis of what the columns span, the strongest direction first."""
    precise = columns.astype(np.float64)
    strength, directions = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(strength > _NEGLIGIBLE * strength[-1])[::-1]
    return columns @ (directions[:, kept] / np.sqrt(strength[kept])).astype(np.float32)
