"""Finds a top concept for a document that names no concept, from the terms that it does use.

Only a tree that was grown from words alone, as those of release 0.1.0 were, has any hints.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, run_starts
from ..core.layout import ARRAY, record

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
