"""Tells which documents are unlike any class: lone ones, and whole groups that no example is in."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, SCALAR, record
from ..core.network import on_grid
from ..meaning.grouping import k_means
from ..meaning.space import DocumentVectors
from ..meaning.vectors import GRID, Sparse, centroids, membership, unit

_MOST_GROUPS, _GROUP_SIZE = 80, 15
_SHRINKAGE = 0.1
_ONE_SPREAD_ABOVE = 0.84  # The quantile, as in a normal distribution.
_LEAST_SPREADS = np.array([0.1, 0.08])  # Or next to templated text all else would be strange.
_FRINGE = 0.1  # An example this much further from its group's centre than is usual does not speak for it.
_GROWING_ROUNDS, _MOST_LEFT_OUT = 3, 0.2

# In spreads above the median of the members.
_JOINS_GROUPS = 1.2
_STRANGE_GROUP, _STRANGE_GROUP_AMONG_LABELS = 2.3, 1.5
_STRANGE = 3.0
_REMOTENESS_WEIGHT = 0.27
_BREVITY_ALLOWANCE = 1.5

_USUAL_GROUP, _SIZE_WEIGHT, _LINK_WEIGHT, _USUAL_LINK = 50, 0.4, 2.5, 0.15
_TELLING_LABELS = 8  # A group that should have held so many labelled documents, and has none, is suspect.
_MOST_LABELLED_LOST = 0.005
_PLAINLY_ALIKE = 0.5  # A cosine with the documents of a group.


@dataclass(frozen=True)
class _Scatter:
    """Mahalanobis distance from the members: large in a direction that none of them takes."""

    mean: Array
    whitening: Array

    @classmethod
    def fit(cls, rows: Array) -> "_Scatter":
        mean = on_grid(rows.mean(axis=0), GRID)
        scatter = ((rows - mean).T @ (rows - mean)).astype(np.float64) / len(rows)
        floor = max(np.trace(scatter), GRID) * (_SHRINKAGE / len(scatter) + 1 / len(rows))
        whitening = np.linalg.inv(np.linalg.cholesky(scatter + floor * np.eye(len(scatter)))).T
        return cls(mean, on_grid(whitening, GRID))

    def distance(self, rows: Array, own_share: Array | float = 0) -> Array:
        """Its log. A row that was this share of those fitted on is measured as if it had been left out."""
        # Sums of products on the grid are exact in float64.
        squares = (((rows - self.mean).astype(np.float64) @ self.whitening) ** 2).sum(axis=1)
        return np.log((squares + GRID) / np.maximum(1 - own_share * (1 + squares), GRID))


@dataclass(frozen=True)
class StrangerTest:
    scatter: _Scatter
    centres: Array
    """Of the smoothed vectors of each group of the collection."""
    is_outside: Array
    """Whether the group is in no class."""
    prototypes: Array
    """Of the centred vectors of each other group."""
    medians: Array
    """Of the members' distance, and of their remoteness from the nearest centre."""
    spreads: Array
    usual_brevity: float
    most: float
    """The strangeness that a member may have."""

    @classmethod
    def fit(
        cls, vectors: DocumentVectors, neighbours: Sparse, is_example: Array, is_labelled: Array
    ) -> tuple["StrangerTest", Array]:
        """The test, and the strangers among these documents. `is_example` marks guessed examples too."""
        rows = np.flatnonzero(vectors.smoothed.any(axis=1))
        group = np.full(len(vectors), -1)
        group[rows] = k_means(vectors.smoothed[rows], min(_MOST_GROUPS, 1 + len(rows) // _GROUP_SIZE))
        count = int(group.max()) + 1
        centres = centroids(vectors.smoothed, group, count)
        is_outside = _outside(vectors, neighbours, group, centres, is_example, is_labelled)
        is_member = (group >= 0) & (~is_outside[group] | is_labelled)

        sums = membership(group, count) @ vectors.smoothed
        similarity = np.where(is_outside, -1, vectors.smoothed @ centres.T)
        own = (vectors.smoothed * unit(sums[group] - vectors.smoothed)).sum(axis=1)
        similarity[rows, group[rows]] = np.where(is_outside[group], -1, own)[rows]
        usual_brevity = float(np.median(_brevity(vectors)[is_member]))
        test, is_stranger = None, ~is_member
        # Strays are found, and then left out of what is usual.
        for _ in range(2):
            is_usual = is_member & ~is_stranger
            scatter = _Scatter.fit(vectors.own[is_usual])
            distance = scatter.distance(vectors.own, is_usual / is_usual.sum())
            measures = np.column_stack([distance, -similarity.max(axis=1)])
            medians, spreads = _usual(measures[is_member], _LEAST_SPREADS)
            strangeness = _strangeness((measures - medians) / spreads, vectors, usual_brevity)
            most = max(_STRANGE, _labelled_need(strangeness[is_labelled & is_member]))
            prototypes = centroids(vectors.centred, np.where(is_usual, group, -1), count)[~is_outside]
            test = cls(scatter, centres, is_outside, prototypes, medians, spreads, usual_brevity, most)
            is_stranger = ~is_member | (strangeness > most) & ~is_labelled
        assert test
        return test, is_stranger

    def marks(self, vectors: DocumentVectors) -> Array:
        """Whether each document is unlike any class."""
        similarity = vectors.smoothed @ self.centres.T
        nearest = similarity[:, ~self.is_outside].max(axis=1)
        measures = np.column_stack([self.scatter.distance(vectors.own), -nearest])
        strangeness = _strangeness((measures - self.medians) / self.spreads, vectors, self.usual_brevity)
        is_alike = (vectors.centred @ self.prototypes.T).max(axis=1) >= _PLAINLY_ALIKE
        return self.is_outside[similarity.argmax(axis=1)] | (strangeness > self.most) & ~is_alike


STRANGER_TEST = record(
    StrangerTest,
    scatter=("scatter", record(_Scatter, mean=("mean", ARRAY), whitening=("whitening", ARRAY))),
    centres=("centres", ARRAY),
    is_outside=("is-outside", ARRAY),
    prototypes=("prototypes", ARRAY),
    medians=("medians", ARRAY),
    spreads=("spreads", ARRAY),
    usual_brevity=("usual-brevity", SCALAR),
    most=("most", SCALAR),
)


def _outside(
    vectors: DocumentVectors,
    neighbours: Sparse,
    group: Array,
    centres: Array,
    is_example: Array,
    is_labelled: Array,
) -> Array:
    """The classes spread from the groups with examples to those like them. Some are never reached."""
    members = membership(group, len(centres))
    sizes = members.sum(axis=1)
    closeness = (vectors.smoothed * centres[group]).sum(axis=1)
    is_central = closeness >= (members @ closeness / sizes)[group] - _FRINGE
    votes = members @ (is_central * np.where(is_labelled, 1, is_example / 3))
    is_inside = votes >= min(1, votes.max())

    def distances() -> Array:
        is_member = is_inside[group] & (group >= 0)
        found = _Scatter.fit(vectors.own[is_member]).distance(vectors.own, is_member / is_member.sum())
        median, spread = _usual(found[is_member], _LEAST_SPREADS[0])
        return (members @ found / sizes - median) / spread

    for _ in range(_GROWING_ROUNDS):
        if is_inside.all():
            return ~is_inside
        distance = distances()
        is_early = sizes[~is_inside].sum() > _MOST_LEFT_OUT * sizes.sum()
        is_inside |= distance <= max(_JOINS_GROUPS, np.median(distance[~is_inside]) * is_early)
    links = members @ (neighbours @ is_inside[group].astype(np.float32)) / sizes
    strangeness = distances() + _SIZE_WEIGHT * np.log(np.minimum(sizes / _USUAL_GROUP, 1))
    strangeness -= _LINK_WEIGHT * (np.minimum(links, 2 * _USUAL_LINK) - _USUAL_LINK)
    expected = sizes * is_labelled.mean()
    most = np.interp(expected, [0, _TELLING_LABELS], [_STRANGE_GROUP, _STRANGE_GROUP_AMONG_LABELS])
    return ~is_inside & (strangeness > most)


def _usual(measures: Array, least_spreads: Array) -> tuple[Array, Array]:
    """Quantiles, which a few strangers among the members hardly move."""
    medians, above = np.quantile(measures, [0.5, _ONE_SPREAD_ABOVE], axis=0)
    return medians, np.maximum(above - medians, least_spreads)


def _brevity(vectors: DocumentVectors) -> Array:
    return np.maximum(vectors.words, 1) ** -0.5


def _strangeness(standardised: Array, vectors: DocumentVectors, usual_brevity: float) -> Array:
    """A text of few words lies further out than a long one on its subject."""
    allowance = _BREVITY_ALLOWANCE * np.maximum(_brevity(vectors) - usual_brevity, 0)
    return standardised[:, 0] + _REMOTENESS_WEIGHT * standardised[:, 1] - allowance


def _labelled_need(strangeness: Array) -> float:
    """Where there are enough labelled documents to tell, hardly any of them may count as strangers."""
    is_enough = len(strangeness) * _MOST_LABELLED_LOST >= 1
    return float(np.quantile(strangeness, 1 - _MOST_LABELLED_LOST)) if is_enough else 0
