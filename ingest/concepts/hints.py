"""Finds a top concept for a document that names no concept, from the terms that it does use."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, joined, run_starts
from ..core.layout import ARRAY, record
from .pool import TermPool

_STEPS = 1000
_LEAST_HINT = 50
_CONVINCING = 300
_RIVAL_WEIGHT = 1 / 4


@dataclass(frozen=True)
class Hints:
    """Terms, each with the top concept that its documents most tend to be under."""

    keys: Array
    """Sorted."""
    concepts: Array
    """Keys too."""
    weights: Array
    """How much the term adds to the chance of that concept, in thousandths."""

    @classmethod
    def fit(cls, pool: TermPool, document: Array, concept: Array) -> "Hints":
        """From each pair of a sampled document and a top concept that it is under, ordered by document."""
        branches = Groups(concept)
        if not len(branches):
            return NO_HINTS
        left, right = joined(pool.document, document)
        cells = pool.term[left] * len(branches) + branches.index[right]
        met = np.bincount(cells, minlength=len(pool) * len(branches)).reshape(len(pool), -1)
        mentions = np.bincount(pool.term, minlength=len(pool))[:, None]
        gain = np.rint(_STEPS * ((met - np.sqrt(met)) / mentions - branches.sizes / pool.documents))
        rows = np.flatnonzero(gain.max(axis=1) >= _LEAST_HINT)
        rows = rows[np.argsort(pool.keys[rows])]
        best = gain[rows].argmax(axis=1)
        return cls(pool.keys[rows], pool.keys[branches.keys[best]], gain[rows, best].astype(np.int16))

    def guesses(self, document: Array, keys: Array) -> tuple[Array, Array]:
        """Given the terms of documents: those that point clearly to a concept, and its key."""
        rows = find(self.keys, keys)
        document, rows = document[rows >= 0], rows[rows >= 0]
        votes = Groups(self.concepts[rows] ^ document)
        weight, document, concept = (
            votes.sum(self.weights[rows]),
            document[votes.member],
            self.concepts[rows[votes.member]],
        )
        order = np.lexsort((concept, -weight, document))
        best = order[run_starts(document[order])]
        against = np.bincount(document, weight)[document[best]] - weight[best]
        best = best[weight[best] - _RIVAL_WEIGHT * against >= _CONVINCING]
        return document[best], concept[best]


_NOTHING = np.zeros(0, np.int64)
NO_HINTS = Hints(_NOTHING, _NOTHING, _NOTHING)
HINTS = record(Hints, keys=("keys", ARRAY), concepts=("concepts", ARRAY), weights=("weights", ARRAY))
