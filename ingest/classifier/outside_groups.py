"""Finds the groups of a collection that are in no class. One by one, their documents vouch for each other."""

import numpy as np

from ..core.arrays import Array
from ..meaning.space import DocumentVectors
from ..meaning.vectors import centroids, membership, unit
from .typicality import Scatter, median_and_spread

LEAST_DISTANCE_SPREAD = 0.1  # Or next to templated text all else would be strange.

_FRINGE = 0.1  # An example this much further from its group's centre than is usual does not speak for it.
_AT_A_CLASS = 0.85  # The cosine of a group's centre with the middle of a class's examples.
_GUESSES_FOR_A_LABEL = 3
_LEAST_LABELS = 0.3  # Of those that a group would have by chance.
_ROUNDS, _MOST_LEFT_OUT, _JOINING_SHARE = 4, 0.12, 0.4

# In spreads above the median distance of the members.
_JOINS, _JOINS_EARLY = 1.2, 3.0
# By the number of labelled documents that a group would have by chance: the more, the more their lack says.
# Of many groups that should each have two or three, several have none.
_EXPECTED, _OUTSIDE = (4, 15), (3.2, 2.4)
# A small, tight group is usually a family of near copies within a class.
_SIZE_WEIGHT, _LARGEST_SIZE, _TIGHTNESS_WEIGHT = 0.75, 2.5, 6
_ADJOINING_WEIGHT, _USUAL_ADJOINING = 2.5, 0.65  # The cosine with the nearest group that is reached.
# Among classes that cover many subjects, a stranger's subject hardly stands out. The way it is written does.
_STYLE_WEIGHT, _MOST_STYLE, _LEAST_STYLE_SPREAD = 0.45, 4, 0.02


def outside_groups(
    vectors: DocumentVectors, style: Array, group: Array, examples: Array, is_labelled: Array
) -> Array:
    """The classes spread from the groups with examples to those like them. Some are never reached."""
    members = membership(group, int(group.max()) + 1)
    sizes = members.sum(axis=1)
    centres = centroids(vectors.smoothed, group, len(sizes))
    closeness = (vectors.smoothed * centres[group]).sum(axis=1)
    tightness = members @ closeness / sizes
    is_central = closeness >= tightness[group] - _FRINGE
    labels = members @ (is_central * np.where(is_labelled, 1, examples.any(axis=1) / _GUESSES_FOR_A_LABEL))
    nearness = centres @ unit(examples.T.astype(np.float32) @ vectors.smoothed).T
    # People label a few of each class, so the groups of a large class have fewer.
    nearest = nearness.argmax(axis=1)
    labelled_share = examples[is_labelled].sum(axis=0)[nearest] / np.bincount(nearest, sizes)[nearest]
    expected = sizes * np.minimum(labelled_share, is_labelled.mean())
    support = labels / np.maximum(1, _LEAST_LABELS * expected)
    is_inside = (support >= min(1, support.max())) | (nearness.max(axis=1) >= _AT_A_CLASS)

    def distances() -> Array:
        is_member = is_inside[group] & (group >= 0)
        found = Scatter.fit(vectors.own[is_member]).distance(vectors.own, is_member)
        median, spread = median_and_spread(found[is_member], LEAST_DISTANCE_SPREAD)
        return (members @ found / sizes - median) / spread

    distance = distances()
    for _ in range(_ROUNDS):
        is_early = sizes[~is_inside].sum() > _MOST_LEFT_OUT * sizes.sum()
        reach = (
            np.quantile(distance[~is_inside], _JOINING_SHARE).clip(_JOINS, _JOINS_EARLY)
            if is_early
            else _JOINS
        )
        if not (joining := ~is_inside & (distance <= reach)).any():
            break
        is_inside |= joining
        distance = distances()
    strangeness = (
        distance
        + _SIZE_WEIGHT * np.log(np.minimum(sizes / np.median(sizes), _LARGEST_SIZE))
        - _TIGHTNESS_WEIGHT * (tightness - np.median(tightness))
        - _ADJOINING_WEIGHT * ((centres @ centres[is_inside].T).max(axis=1) - _USUAL_ADJOINING)
        + _STYLE_WEIGHT * _unusual_style(members @ style, is_inside)
    )
    most = np.interp(expected, _EXPECTED, _OUTSIDE)
    return ~is_inside & (distance > _JOINS) & (strangeness > most)


def _unusual_style(styles: Array, is_inside: Array) -> Array:
    """In spreads: how much further each group's mixture of common words is from the members' than usual."""
    distance = 1 - unit(styles) @ unit(styles[is_inside].sum(axis=0))
    median, spread = median_and_spread(distance, _LEAST_STYLE_SPREAD)
    return ((distance - median) / spread).clip(0, _MOST_STYLE)
