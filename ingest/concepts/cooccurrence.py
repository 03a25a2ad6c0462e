"""Co-occurrence: what else the documents about each of them mention."""

import numpy as np

from ..core.arrays import Array, joined
from .pool import TermPool

_COMMON_TERMS = 600
_TYPICAL_TERMS = 100
_STEPS = 64  # Products of small whole numbers add up exactly, in whatever order.
_LEAST_DIVERGENCE, _LEAST_NORM = 1e-3, 1e-6


class ContextVectors:
    """Matrices have a row for each term of a pool, and a column for each of its commonest."""

    def __init__(self, pool: TermPool) -> None:
        columns = min(len(pool), _COMMON_TERMS)
        is_common = pool.term < columns
        common, (document, subject) = pool.term[is_common], pool.subjects
        left, right = joined(document, pool.document[is_common])
        together = np.bincount(subject[left] * columns + common[right], minlength=len(pool) * columns)
        self.together = together.astype(np.float32).reshape(len(pool), columns)
        """How many documents have the one as a subject and mention the other."""
        np.fill_diagonal(self.together, 0)
        self.share = np.bincount(common, minlength=columns) / pool.documents
        """Of all documents, those that mention each common term."""

        met = self.together.copy()  # A phrase and its own words are no context for each other.
        for term, other in ((pool.whole, pool.part), (pool.part, pool.whole)):
            met[term[other < columns], other[other < columns]] = 0
        popularity = met.sum(axis=0) + 1
        expected = np.outer(met.sum(axis=1) + 1, popularity / popularity.sum())
        divergence = _divergence(met, expected)
        self.focus = divergence / max(np.median(divergence[:_TYPICAL_TERMS]), _LEAST_DIVERGENCE)
        """How special a term's context is: 0 as any document's, 1 as that of a typical common subject."""

        profile = np.log((self.together + 1) / (expected + 1)).clip(0)
        self._profile = np.rint(
            profile * (_STEPS / (np.linalg.norm(profile, axis=1, keepdims=True) + _LEAST_NORM))
        )

    def likeness(self, term: Array, other: Array) -> Array:
        """The cosine between the contexts of each pair of terms."""
        return np.einsum("ij,ij->i", self._profile[term], self._profile[other]) / _STEPS**2

    def likeness_to(self, others: list[int]) -> Array:
        """The same of every term, with a column for each of the others."""
        return self._profile @ self._profile[others].T / _STEPS**2


def _divergence(met: Array, expected: Array) -> Array:
    """Kullback and Leibler's for each row, less about what Poisson chance alone gives such low counts."""
    observed = met * np.log(np.maximum(met, 1) / expected)
    chance = expected * np.log1p(1 / expected) * (2 + expected) / (2 + 2 * expected)
    return (observed - chance).sum(axis=1) / (met.sum(axis=1) + 1)
