"""Fitted clusters: puts each document in the nearest."""

from dataclasses import dataclass

import numpy as np

from ..bag_of_words.space import Linear
from ..bag_of_words.terms import TermCounts
from ..core.arrays import Array
from ..core.layout import ARRAY, JSON, optional, record
from ..core.packing import pack, unpack
from ..meaning.features import TextFeatures
from ..meaning.space import SEMANTIC_SPACE, SemanticSpace
from ..meaning.vectors import Sparse

MEANING_WEIGHT = 4  # Of the cosine with a centre, against the log-likelihood of a document's words.


@dataclass(frozen=True)
class ClusterMeaning:
    """What clusters have that those of release 0.1.0, which go by words alone, do not."""

    space: SemanticSpace
    centres: Array
    ids: list[str]
    spare_names: list[list[str]]
    """For when the user blocks a name."""


_MEANING = optional(
    record(
        ClusterMeaning,
        space=("space", SEMANTIC_SPACE),
        centres=("centres", ARRAY),
        ids=("ids", JSON),
        spare_names=("spare-names", JSON),
    )
)


@dataclass(frozen=True)
class Clusters:
    names: list[str]
    language: str
    linear: Linear
    meaning: ClusterMeaning | None

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Clusters":
        arrays = unpack(stored)
        header = JSON.read(arrays, "header")
        return cls(
            header["names"], header["language"], Linear.from_arrays(arrays), _MEANING.read(arrays, "meaning")
        )

    def to_bytes(self) -> bytes:
        header = JSON.write({"names": self.names, "language": self.language}, "header")
        return pack(
            {**header, **self.linear.to_arrays(), **_MEANING.write(self.meaning, "meaning")}, compress=True
        )

    @property
    def joins_languages(self) -> bool:
        return bool(
            self.meaning and self.meaning.space.encoder and self.meaning.space.encoder.joins_languages
        )

    def predict(self, terms: TermCounts, features: TextFeatures) -> Array:
        return self.nearest(self.linear.space.vectors(terms), features)

    def nearest(self, words: Sparse, features: TextFeatures) -> Array:
        """Each document's cluster, or -1 if it has no word of the vocabulary."""
        scores, is_placed = words @ self.linear.weights, np.diff(words.indptr) > 0
        if self.joins_languages:
            scores, is_placed = np.zeros_like(scores), np.ones_like(is_placed)
        if self.meaning:
            scores += MEANING_WEIGHT * (self.meaning.space.embed(features).smoothed @ self.meaning.centres.T)
            is_placed &= features.has_words
        return np.where(is_placed, scores.argmax(axis=1), -1)
