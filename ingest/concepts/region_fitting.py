"""Draws the regions of subjects around their sampled documents, and sets how near a document must be."""

import numpy as np

from ..core.arrays import Array
from ..core.network import softmax
from ..meaning.vectors import ByteRows, centroids, unit
from .outline import Branch, PlacedSample
from .regions import Regions

_TOP_WEIGHT = 0.6  # A broad subject's many documents give a steadier direction than a region's few.

# Beside the cosine with a centre: the log-likelihood of a document's words in the region, and in its top.
_REGION_WORDS, _TOP_WORDS = 0.12, 0.15
_ROUNDS, _SHARPNESS, _SMOOTHING, _MOST_DOCUMENTS = 4, 8, 0.03, 8000

# A stranger is less like its region than all but so many of the sample are,
_STRANGEST = 0.015
_STRANGE = 0.3, 0.5  # but it has between these shares of the usual affinity,
_LEAST_ASKED, _MOST_ASKED = 0.02, 0.2  # and between these affinities, however alike the documents are.

# Of the usual nearness to the subject's name and to its top's, the shares that a document needs.
_NEAR_SHARES = 0.35, 0.15
_LEAST_LEEWAY = 0.15  # So a name that few documents are near, such as jargon, asks nothing.
_SHARED_WITH_TOP = 0.7  # So much of what a name has in common with its top's does not count.


def fit_regions(placed: PlacedSample, tops: list[Branch], grown_from: int) -> Regions:
    """In the order in which the tops are walked."""
    lineages = [(branch, top) for top in tops for branch in top.walk() for _ in branch.regions]
    groups = [region for top in tops for branch in top.walk() for region in branch.regions]
    vectors, group = placed.vectors, placed.grouped(groups)
    top = np.array([tops.index(top) for _, top in lineages])
    of_top = centroids(vectors.smoothed, np.where(group >= 0, top[group], -1), len(tops))[top]
    prototypes = centroids(vectors.own, group, len(groups))
    centres = unit(centroids(vectors.smoothed, group, len(groups)) + np.float32(_TOP_WEIGHT) * of_top)
    return Regions(
        placed.space,
        region_subjects(tops),
        centres,
        ByteRows.of(_word_weights(placed, centres, top)),
        prototypes,
        _least_affinity(vectors.affinity(prototypes, group), groups),
        np.array([one is not top and placed.namer.names_entity(one.form) for one, top in lineages]),
        *_names(placed, lineages, groups),
        grown_from,
        placed.sample.checksum,
    )


def region_subjects(tops: list[Branch]) -> Array:
    sizes = [len(branch.regions) for top in tops for branch in top.walk()]
    return np.repeat(np.arange(len(sizes)), sizes)


def _word_weights(placed: PlacedSample, centres: Array, top: Array) -> Array:
    """The space has only the broad themes. By expectation maximisation, rarer words move the borders."""
    members = slice(_MOST_DOCUMENTS)
    words, similarity = placed.vectors.tf_idf[members], placed.vectors.smoothed[members] @ centres.T
    by_word, in_top = words.T.tocsr(), np.eye(top.max() + 1, dtype=np.float32)[top]

    def fitted(shares: Array) -> Array:
        uses = by_word @ shares
        return _REGION_WORDS * _log_likelihood(uses) + _TOP_WORDS * _log_likelihood(uses @ in_top)[:, top]

    weights = fitted(np.eye(len(centres), dtype=np.float32)[similarity.argmax(axis=1)])
    for _ in range(_ROUNDS):
        weights = fitted(softmax(_SHARPNESS * (similarity + words @ weights)))
    return weights * placed.space.trust


def _log_likelihood(uses: Array) -> Array:
    """Of each word in each column, beside its mean."""
    likelihood = np.log((uses + _SMOOTHING) / (uses + _SMOOTHING).sum(axis=0))
    return likelihood - likelihood.mean(axis=1, keepdims=True)


def _least_affinity(affinity: Array, groups: list[Array]) -> Array:
    # A loose group is held to the collection's standard too, or it would take in anything.
    typical = np.array([np.median(affinity[members]) for members in groups])
    typical = ((typical + np.median(affinity[np.concatenate(groups)])) / 2).clip(_LEAST_ASKED)
    shares = np.concatenate([affinity[rows] / usual for rows, usual in zip(groups, typical, strict=True)])
    return (np.quantile(shares, _STRANGEST).clip(*_STRANGE) * typical).clip(_LEAST_ASKED, _MOST_ASKED)


def _names(
    placed: PlacedSample, lineages: list[tuple[Branch, Branch]], groups: list[Array]
) -> tuple[Array, Array]:
    """For each region, its subject's name and its top's, and how near a document must be to each."""
    texts = [placed.namer.description(branch.form) for lineage in lineages for branch in lineage]
    names = placed.space.meaning_of(texts).reshape(len(groups), 2, -1)
    is_narrow = np.array([branch is not top for branch, top in lineages])
    own, top = names[is_narrow, 0], names[is_narrow, 1]
    names[is_narrow, 0] = unit(own - _SHARED_WITH_TOP * (own * top).sum(axis=1, keepdims=True) * top)
    if not placed.is_english:
        return names, np.full((len(groups), 2), -np.inf)
    distinctive = placed.vectors.distinctive
    usual = np.array(
        [np.median(distinctive[rows] @ two.T, 0) for rows, two in zip(groups, names, strict=True)]
    )
    least = np.minimum(usual * _NEAR_SHARES, usual - _LEAST_LEEWAY)
    least[~is_narrow, 0] = least[~is_narrow, 1]
    return names, least
