"""A collection's space of meanings: general word vectors and its own LSA, smoothed over neighbours."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, SCALAR, record
from ..core.network import on_grid
from .features import TextFeatures
from .lsa import LATENT_SEMANTICS, LatentSemantics
from .vectors import GRID, Sparse, lengths, sparse_cells, stacked, unit

_LATENT_WEIGHT = 0.7
_LATENT_WEIGHT_ABROAD = 2.0  # The word vectors are English. Elsewhere they see little but spelling.
_FITTED_DOCUMENTS = 8000
_SMOOTHED_DOCUMENTS = 5000
_NEIGHBOURS = 10
_DOCUMENTS_FOR_A_NEIGHBOUR = 20
_RIDGE = 2.0
_DIMENSIONS = 96
_PRIOR_DOCUMENTS = 2  # Pull the mean towards zero, or a lone document would be left with no direction.
_LONGEST_COLUMN = 1.9  # Short enough for products on the grid to be exact.
_BLOCK = 500
_BUCKETS = 256


@dataclass(frozen=True)
class DocumentVectors:
    """Rows of length 1 on the grid, or of zeros for a document with no words."""

    own: Array
    """What the document itself says. This tells how typical it is."""
    smoothed: Array
    """What documents like it say. This tells which group it is in."""

    def __len__(self) -> int:
        return len(self.own)

    def where(self, rows: Array | slice) -> "DocumentVectors":
        return DocumentVectors(self.own[rows], self.smoothed[rows])


@dataclass(frozen=True)
class SemanticSpace:
    latent: LatentSemantics
    latent_weight: float
    general_mean: Array
    latent_mean: Array
    smoothing: Array
    """Predicts the mean of a document's neighbours from its own vector, so that none need be stored."""

    @classmethod
    def fit(cls, sample: TextFeatures, language: str) -> "SemanticSpace":
        """From documents with words, in an order that makes the first of them a fair sample."""
        sample = sample.where(slice(_FITTED_DOCUMENTS))
        latent = LatentSemantics.fit(sample)
        general, own_words = sample.general, latent.vectors(sample)
        general_mean, latent_mean = (
            rows.sum(axis=0) / np.float32(len(sample) + _PRIOR_DOCUMENTS) for rows in (general, own_words)
        )
        weight = _LATENT_WEIGHT if language == "en" else _LATENT_WEIGHT_ABROAD
        some = slice(_SMOOTHED_DOCUMENTS)
        own = _joined(_centred(general[some], general_mean), _centred(own_words[some], latent_mean), weight)
        return cls(latent, weight, general_mean, latent_mean, _smoothing(own))

    def embed(self, features: TextFeatures) -> DocumentVectors:
        latent = _centred(self.latent.vectors(features), self.latent_mean)
        own = _joined(self.general(features), latent, self.latent_weight) * features.has_words[:, None]
        return DocumentVectors(own, unit(own @ self.smoothing))

    def general(self, features: TextFeatures) -> Array:
        """How each document differs from the collection, in the space of the word vectors."""
        return _centred(features.general, self.general_mean)


SEMANTIC_SPACE = record(
    SemanticSpace,
    latent=("latent", LATENT_SEMANTICS),
    latent_weight=("latent-weight", SCALAR),
    general_mean=("general-mean", ARRAY),
    latent_mean=("latent-mean", ARRAY),
    smoothing=("smoothing", ARRAY),
)


def _centred(rows: Array, mean: Array) -> Array:
    return unit(rows - mean) * rows.any(axis=1, keepdims=True)


def _joined(general: Array, latent: Array, weight: float) -> Array:
    return unit(np.hstack([general, np.float32(weight) * latent]))


def _smoothing(own: Array) -> Array:
    """Ridge regression on the mean two steps away in the graph of neighbours, in its main directions."""
    graph = neighbours(own, 1 + min(_NEIGHBOURS, len(own) // _DOCUMENTS_FOR_A_NEIGHBOUR))
    gram = (own.T @ own).astype(np.float64)
    weights = np.linalg.solve(gram + _RIDGE * np.eye(len(gram)), own.T @ (graph @ (graph @ own)))
    weights = weights @ np.linalg.eigh(weights.T @ gram @ weights)[1][:, -_DIMENSIONS:]
    return on_grid(weights / max(lengths(weights.T).max() / _LONGEST_COLUMN, GRID), GRID)


def neighbours(rows: Array, count: int) -> Sparse:
    """A matrix that takes the mean of about the `count` rows nearest to each, itself among them."""
    found = []
    buckets = min(_BUCKETS, len(rows))
    for start in range(0, len(rows), _BLOCK):
        similarity = rows @ rows[start : start + _BLOCK].T
        # The best of each bucket bound the nearest from below, for far less than a selection from all.
        whole = len(rows) // buckets * buckets
        best = similarity[:whole].reshape(-1, buckets, similarity.shape[1]).max(axis=0)
        least = np.partition(best, -count, axis=0)[-count]
        other, row = np.divmod(np.flatnonzero(similarity >= least), similarity.shape[1])
        found.append(sparse_cells(row, other, (similarity.shape[1], len(rows)), 1 / np.bincount(row)[row]))
    return stacked(found)
