"""Latent semantic analysis: documents on one subject come close together, whatever words they use."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np
from sklearn.utils.extmath import randomized_svd

from ...errors import InputError
from ...mappings import Json
from ..core.arrays import Array
from .space import Space
from .terms import Sparse, TermCounts, word_keys

_MOST_WORDS = 30_000
_DIMENSIONS = 60


@dataclass(frozen=True)
class Latent:
    space: Space
    vectors: Sparse
    places: Array
    """A row of length 1 for each document, or of zeros if it has no word of the space."""

    @classmethod
    def fit(cls, counted: Sequence[TermCounts], abouts: Sequence[Json], language: str) -> "Latent":
        """Uses the words of the reduced vocabulary and of the keyphrases."""
        phrases = {
            p for about in abouts for field in ("vocabulary", "keyphrases") for p in about.get(field) or ()
        }
        if not phrases:
            raise InputError("No document has a keyphrase. Check the text fields with `aboutness status`.")
        space = Space.fit(counted, _MOST_WORDS, only=word_keys(phrases, language))
        vectors = space.matrix(counted)
        dimensions = min(_DIMENSIONS, max(2, isqrt(len(abouts))))
        axes = randomized_svd(vectors, dimensions, random_state=0)[2].T
        return cls(space, vectors, unit(vectors @ axes))


def unit(rows: Array) -> Array:
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return rows / np.where(lengths, lengths, 1)
