"""Draws the regions of subjects around their sampled documents, and sets how near a document must be."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Array
from ..core.network import softmax
from ..meaning.vectors import ByteRows, centroids, row_dots, sparse_cells, unit
from .outline import Branch, PlacedSample
from .regions import NameChecks, Regions

_TOP_WEIGHT = 0.6  # A broad subject's many documents give a steadier direction than a region's few.

# Beside the cosine with a centre: the log-likelihood of a document's words in the region, and in its top.
_REGION_WORDS, _TOP_WORDS = 0.12, 0.15
_ROUNDS, _SHARPNESS, _SMOOTHING = 4, 8, 0.03

# A stranger is less like its region than all but so many of the sample are,
_STRANGEST = 0.015
_STRANGE = 0.3, 0.5  # but it has between these shares of the usual affinity,
_LEAST_ASKED, _MOST_ASKED = 0.02, 0.2  # and between these affinities, however alike the documents are.

# Of the usual nearness to a subject's name and to its top's, the shares that a document needs. A one-line
# message that leaves a term out has little else to be near it with.
_NEAR_HEADINGS, _NEAR_TERMS, _NEAR_TERMS_IF_BRIEF = (0.5, 0.15), (0.5, 0.1), (0.25, 0.0)
_SMALL_TOP = 0.025  # Of the sample.
_LEAST_LEEWAY = 0.15  # So a name that few documents are near, such as jargon, asks nothing.
_SHARED_WITH_TOP = 0.7  # So much of what a name has in common with its top's does not count.


class RegionFitter:
    """The regions are drawn once. They can then be handed to other subjects, as the tree is pruned."""

    def __init__(self, placed: PlacedSample, tops: list[Branch], grown_from: int) -> None:
        self._placed, self._tops = placed, tops
        self._groups = groups = [region for top in tops for one in top.walk() for region in one.regions]
        vectors, group = placed.vectors, placed.grouped(groups)
        top = np.array([number for number, top in enumerate(tops) for one in top.walk() for _ in one.regions])
        of_top = centroids(vectors.smoothed, np.where(group >= 0, top[group], -1), len(tops))[top]
        prototypes = centroids(vectors.own, group, len(groups))
        centres = unit(centroids(vectors.smoothed, group, len(groups)) + np.float32(_TOP_WEIGHT) * of_top)
        self._meanings: dict[str, Array] = {}
        self._medians: dict[tuple[int, bytes], Array] = {}
        self._drawn = Regions(
            placed.space,
            self._subjects(),
            centres,
            ByteRows.of(_word_weights(placed, centres, top)),
            prototypes,
            _least_affinity(vectors.affinity(prototypes, group), groups),
            self._names(),
            grown_from,
            placed.sample.checksum,
        )
        self.closeness = self._drawn.closeness(vectors)
        """Of the sample."""

    def regions(self) -> Regions:
        """For the tree as it now stands, in the order in which the tops are walked."""
        return replace(self._drawn, subjects=self._subjects(), names=self._names())

    def _subjects(self) -> Array:
        branches = (branch for top in self._tops for branch in top.walk())
        rows = {id(region): row for row, branch in enumerate(branches) for region in branch.regions}
        return np.array([rows[id(region)] for region in self._groups])

    def _names(self) -> NameChecks:
        placed, subjects = self._placed, self._subjects()
        branches = [branch for top in self._tops for branch in top.walk()]
        top = np.array([branches.index(top) for top in self._tops for _ in top.walk()])
        rows = np.arange(len(top))
        is_narrow, is_term = np.isin(rows, subjects) & (top != rows), ~np.isin(rows, subjects) & (top != rows)
        names = self._meaning([placed.namer.description(branch.form) for branch in branches])
        own, above = names[is_narrow], names[top[is_narrow]]
        names[is_narrow] = unit(own - _SHARED_WITH_TOP * row_dots(own, above)[:, None] * above)
        is_heading = np.array([placed.namer.names_heading(branch.form) for branch in branches])
        is_entity = np.array([placed.namer.names_entity(branch.form) for branch in branches])
        # A large top subject stands for a field or a product, whose documents often leave its name unsaid.
        sizes = np.bincount(top[subjects], list(map(len, self._groups)), len(branches))
        must_name = is_entity & (is_narrow | (top == rows) & (sizes < _SMALL_TOP * len(placed)))
        if not placed.sample.features.is_brief:
            # A text of some length that is about a single word uses it.
            must_name |= is_narrow & ~is_heading & [" " not in branch.form for branch in branches]
        if not placed.is_english:
            anywhere = np.full((len(subjects), 2), -np.inf)
            return NameChecks(names, np.zeros(len(names)), must_name, is_heading, anywhere)

        usual = self._usual_nearness(branches, top, names) * is_term
        return NameChecks(names, usual, must_name, is_heading, self._least_nearness(names, top, is_heading))

    def _least_nearness(self, names: Array, top: Array, is_heading: Array) -> Array:
        placed, subjects = self._placed, self._subjects()
        pairs = enumerate(names[np.column_stack([subjects, top[subjects]])])
        usual = np.array([self._median_nearness(region, two) for region, two in pairs])
        near_term, near_top_term = _NEAR_TERMS_IF_BRIEF if placed.sample.features.is_brief else _NEAR_TERMS
        own, above = usual.T
        least = _least(own, np.where(is_heading[subjects], _NEAR_HEADINGS[0], near_term))
        # A group that was only drawn in is held to the standard of those that a term at the top is true of.
        best = np.zeros(len(names))
        np.maximum.at(best, top[subjects], above)
        of_term = _least(best[top[subjects]], near_top_term)
        of_top = np.where(is_heading[top[subjects]], _least(above, _NEAR_HEADINGS[1]), of_term)
        return np.column_stack([np.where(subjects != top[subjects], least, of_top), of_top])

    def _median_nearness(self, region: int, names: Array) -> Array:
        if (key := (region, names.tobytes())) not in self._medians:
            self._medians[key] = np.median(
                self._placed.vectors.distinctive[self._groups[region]] @ names.T, 0
            )
        return self._medians[key]

    def _usual_nearness(self, branches: list[Branch], top: Array, names: Array) -> Array:
        """The mean over the documents of its top subject that dwell on each term."""
        placed = self._placed
        of_document = np.append(top[self._subjects()], -1)[placed.grouped(self._groups)]
        known = [(row, term) for row, one in enumerate(branches) for term in placed.pool.rows([one.key])]
        rows, terms = np.array(known, np.int64).reshape(-1, 2).T
        document, column = placed.pool.subjects[:, terms].nonzero()
        is_inside = of_document[document] == top[rows[column]]
        members = sparse_cells(rows[column[is_inside]], document[is_inside], (len(names), len(placed)))
        usual = row_dots(members @ placed.vectors.distinctive, names) / members.sum(axis=1).clip(1)
        return usual * (usual >= _LEAST_LEEWAY)

    def _meaning(self, texts: list[str]) -> Array:
        if new := [text for text in dict.fromkeys(texts) if text not in self._meanings]:
            self._meanings.update(zip(new, self._placed.space.meaning_of(new), strict=True))
        return np.array([self._meanings[text] for text in texts])


def _least(usual: Array, share: Array | float) -> Array:
    return np.minimum(usual * share, usual - _LEAST_LEEWAY)


def _word_weights(placed: PlacedSample, centres: Array, top: Array) -> Array:
    """The space has only the broad themes. By expectation maximisation, rarer words move the borders."""
    words, similarity = placed.vectors.tf_idf, placed.vectors.smoothed @ centres.T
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
