"""Sorts documents into a number of groups: by meaning first, and then by their words too."""

from functools import partial

import numpy as np

from ...errors import InputError
from ..core.arrays import Array
from ..core.mapper import Mapper
from ..core.network import softmax
from ..meaning.grouping import k_means, merged, ward
from ..meaning.space import neighbours
from ..meaning.vectors import Sparse, membership, unit
from .clusters import MEANING_WEIGHT

_NEIGHBOURS, _DOCUMENTS_FOR_A_NEIGHBOUR = 10, 40
_PARTS_OF_A_CLUSTER, _MORE_PARTS = 4, 20
_MOST_CHOSEN, _LEAST_SIZE = 40, 3  # Of clusters whose number is not given.
_TRIES, _REFINEMENTS = 3, 15
_SHARPNESS = 2
_SMOOTHING = 0.05


def fit_clusters(
    words: Sparse, smoothed: Array, count: int | None, mapper: Mapper = map
) -> tuple[Array, Array]:
    """Words' weights in each cluster, and its centre: of a few tries, the likeliest to give the words."""
    per_cluster = len(smoothed) // (count or _MOST_CHOSEN)
    nearest = min(_NEIGHBOURS, per_cluster // _LEAST_SIZE, len(smoothed) // _DOCUMENTS_FOR_A_NEIGHBOUR)
    graph = neighbours(smoothed, 1 + nearest, mapper)
    rows = unit(smoothed + graph @ (graph @ smoothed))
    starts = [_linked(rows, count, 0)]
    starts += [_linked(rows, int(starts[0].max()) + 1, seed) for seed in range(1, _TRIES)]

    def likelihood(fitted: tuple[Array, Array]) -> float:
        weights, centres = fitted
        group = _scores(words, smoothed, weights, centres).argmax(axis=1)
        used = (membership(group, len(centres)) @ words).toarray() + _SMOOTHING
        return float((used * np.log(used / used.sum(axis=1, keepdims=True))).sum())

    return max(mapper(partial(_refined, words, smoothed, graph), starts), key=likelihood)


def _linked(rows: Array, count: int | None, seed: int) -> Array:
    """Small k-means groups, joined by Ward's linkage. Unlike k-means alone, it allows unequal sizes."""
    parts = k_means(rows, _PARTS_OF_A_CLUSTER * (count or _MOST_CHOSEN // 2) + _MORE_PARTS, seed)
    if (distinct := int(parts.max()) + 1) < (count or 2):
        raise too_few(count, distinct)
    merges = ward(rows, parts)
    return merged(parts, merges[: distinct - (count or _elbow(merges, len(rows)))])


def _scores(words: Sparse, smoothed: Array, weights: Array, centres: Array) -> Array:
    return words @ weights + MEANING_WEIGHT * (smoothed @ centres.T)


def too_few(count: int | None, distinct: int) -> InputError:
    return InputError(
        f"{count or 2} clusters need as many documents with different text, and there are {distinct}. "
        "Ask for fewer, or add documents."
    )


def _refined(words: Sparse, smoothed: Array, graph: Sparse, group: Array) -> tuple[Array, Array]:
    """By expectation maximisation, for as long as no cluster is lost.

    The space has only the broad themes. This lets rarer words move the borders.
    """
    count = int(group.max()) + 1

    def fitted(shares: Array) -> tuple[Array, Array]:
        used = words.T @ shares + _SMOOTHING
        likelihood = np.log(used / used.sum(axis=0))
        return likelihood - likelihood.mean(axis=1, keepdims=True), unit(shares.T @ smoothed)

    best = fitted(np.eye(count, dtype=np.float32)[group])
    scores = _scores(words, smoothed, *best)
    for _ in range(_REFINEMENTS):
        # A document's own rare words would hold it where it is, so its neighbours have half of the say.
        shares = softmax(_SHARPNESS * scores)
        better = fitted((shares + graph @ shares) / 2)
        if len(np.unique((scores := _scores(words, smoothed, *better)).argmax(axis=1))) < count:
            break
        best = better
    return best


def _elbow(merges: list[tuple[int, int, float]], documents: int) -> int:
    """The count after which each further cluster brings less than the average one does."""
    gains = np.array([cost for _, _, cost in merges[::-1]])[
        : max(min(_MOST_CHOSEN, documents // _LEAST_SIZE) - 1, 1)
    ]
    return max(2, 1 + int((gains > gains.mean()).sum()))
