"""Tells which documents are unlike any class."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, SCALAR, record
from ..meaning.features import TextFeatures
from ..meaning.grouping import k_means
from ..meaning.space import DocumentVectors
from ..meaning.vectors import centroids, membership, unit
from .outside_groups import LEAST_DISTANCE_SPREAD, outside_groups
from .sample import ClassSample
from .typicality import SCATTER, USUAL_WORDS, Scatter, UsualWords, median_and_spread

_MOST_GROUPS, _GROUP_SIZE = 120, 15
_FITS = 3

# Of the distance from the members, the remoteness from the nearest group, and the novelty of the words.
_WEIGHTS = np.array([1, 0.3, 0.5])
_LEAST_SPREADS = np.array([LEAST_DISTANCE_SPREAD, 0.08, 0.3])
_BREVITY_ALLOWANCE = 1.0
_OUTSIDE_PENALTY = 1.8

# Strangeness is in spreads above the median of the members. The limit lets a share of them go, within bounds.
_LIMITS, _LOST_SHARE = (2.9, 3.45), 0.015
_SUSPECT = 2.6
_MOST_LABELLED_LOST, _TELLING_LABELS = 0.006, 200
_PLAINLY_ALIKE = 0.55  # A cosine with the documents of a group.


@dataclass(frozen=True)
class StrangerTest:
    scatter: Scatter
    words: UsualWords
    centres: Array
    """Of the smoothed vectors of each group of the collection."""
    is_outside: Array
    """Whether the group is in no class."""
    prototypes: Array
    """Of the centred vectors of each other group."""
    medians: Array
    """Of the members, for each of the three measures."""
    spreads: Array
    usual_brevity: float
    limit: float = _LIMITS[1]

    def marks(self, features: TextFeatures, vectors: DocumentVectors, confidence: Array) -> Array:
        """Whether each document is unlike any class. `confidence` is the probability of its best one."""
        similarity = vectors.smoothed @ self.centres.T
        strangeness = self.strangeness(self.measures(features, vectors, similarity), vectors, similarity)
        is_alike = (vectors.centred @ self.prototypes.T).max(axis=1) >= _PLAINLY_ALIKE
        is_alike &= ~self.is_outside[similarity.argmax(axis=1)]
        return ~features.has_words | (strangeness + 1 - confidence > self.limit) & ~is_alike

    def measures(
        self,
        features: TextFeatures,
        vectors: DocumentVectors,
        similarity: Array,
        was_fitted: Array | None = None,
    ) -> Array:
        distance = self.scatter.distance(vectors.own, was_fitted)
        remoteness = -similarity[:, ~self.is_outside].max(axis=1)
        return np.column_stack([distance, remoteness, self.words.novelty(features, was_fitted)])

    def strangeness(self, measures: Array, vectors: DocumentVectors, similarity: Array) -> Array:
        """A stranger may stand out in any one measure. A few words lie further out than a text would."""
        excess = np.maximum((measures - self.medians) / self.spreads, 0)
        allowance = _BREVITY_ALLOWANCE * np.maximum(_brevity(vectors) - self.usual_brevity, 0)
        penalty = _OUTSIDE_PENALTY * self.is_outside[similarity.argmax(axis=1)]
        return np.sqrt((_WEIGHTS * excess**2).sum(axis=1)) - allowance + penalty


STRANGER_TEST = record(
    StrangerTest,
    scatter=("scatter", SCATTER),
    words=("words", USUAL_WORDS),
    centres=("centres", ARRAY),
    is_outside=("is-outside", ARRAY),
    prototypes=("prototypes", ARRAY),
    medians=("medians", ARRAY),
    spreads=("spreads", ARRAY),
    usual_brevity=("usual-brevity", SCALAR),
    limit=("limit", SCALAR),
)


@dataclass(frozen=True)
class Screening:
    """A test, and what it makes of the documents that it was fitted on, as if each had been left out."""

    test: StrangerTest
    strangeness: Array
    is_member: Array
    """Whether it is readable, and labelled or in a group that the classes reach."""
    is_labelled: Array

    @classmethod
    def of(cls, data: ClassSample, examples: Array, is_labelled: Array) -> "Screening":
        """`examples` has a column for each class, and marks guessed examples as well as labelled ones."""
        features, vectors = data.features, data.vectors
        rows, group = np.flatnonzero(features.has_words), np.full(len(vectors), -1)
        group[rows] = k_means(vectors.smoothed[rows], min(_MOST_GROUPS, 1 + len(rows) // _GROUP_SIZE))
        is_outside = outside_groups(vectors, data.style, group, examples, is_labelled)
        sums = membership(group, len(is_outside)) @ vectors.smoothed
        centres = unit(sums)
        similarity = vectors.smoothed @ centres.T
        similarity[rows, group[rows]] = (vectors.smoothed * unit(sums[group] - vectors.smoothed))[rows].sum(
            axis=1
        )
        is_member = features.has_words & (~is_outside[group] | is_labelled)
        brevity = float(np.median(_brevity(vectors)[is_member]))

        def fitted(is_usual: Array) -> Screening:
            prototypes = centroids(vectors.centred, np.where(is_usual, group, -1), len(centres))[~is_outside]
            models = Scatter.fit(vectors.own[is_usual]), UsualWords.fit(features, is_usual)
            test = StrangerTest(*models, centres, is_outside, prototypes, _WEIGHTS, _WEIGHTS, brevity)
            measures = test.measures(features, vectors, similarity, is_usual)
            medians, spreads = median_and_spread(measures[is_member], _LEAST_SPREADS)
            test = replace(test, medians=medians, spreads=spreads)
            return cls(test, test.strangeness(measures, vectors, similarity), is_member, is_labelled)

        # Strangers hide each other, so those that are found are left out of what is usual.
        screening = fitted(is_member)
        for _ in range(_FITS - 1):
            screening = fitted(screening.is_usual)
        return screening

    @property
    def is_usual(self) -> Array:
        return self.is_member & (self.is_labelled | (self.strangeness <= _SUSPECT))

    def calibrated(self, confidence: Array) -> StrangerTest:
        """With its limit, given the probability of each document's best class."""
        strangeness = self.strangeness + 1 - confidence
        limit = float(np.clip(np.quantile(strangeness[self.is_member], 1 - _LOST_SHARE), *_LIMITS))
        if self.is_labelled.sum() >= _TELLING_LABELS:
            limit = max(limit, float(np.quantile(strangeness[self.is_labelled], 1 - _MOST_LABELLED_LOST)))
        return replace(self.test, limit=limit)


def _brevity(vectors: DocumentVectors) -> Array:
    return np.maximum(vectors.words, 1) ** -0.5
