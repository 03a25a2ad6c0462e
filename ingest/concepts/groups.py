"""Small groups of like documents: what there is to name, and which broad name each can stand under."""

from math import sqrt

import numpy as np

from ..core.arrays import Array
from ..meaning.grouping import k_means, k_means_from
from ..meaning.vectors import centroids
from .naming import AKIN, PLAUSIBLE, TRUE, TRUE_ENOUGH
from .outline import PlacedSample

_LEAST_PROBES, _MOST_PROBES, _PROBES_FOR_ROOT = 3, 66, 1.5
_OFFERED_TERMS, _OFFERED_DOCUMENTS = 500, 200

_NEARLY_AS_TRUE = 0.7
_LINK_DISCOUNT = 0.15  # The nearest of many groups is near by chance too.
_TWIN, _FOLLOWING_ROUNDS = 0.8, 3
_MORE_ROOM = 3  # With no broad name to be had, a term stands for more than the documents that use it.
_WORDING_WEIGHT = 0.5
_USUAL_NEARNESS = 0.15  # Taken where the word vectors do not know the language.
# The kinship that a group needs with a broad name that is not true of it, by what is true of it.
_KIN_IF_NAMELESS, _KIN_IF_HEADING, _KIN_IF_ENTITY, _KIN_IF_TERM = 0.55, 1.05, 0.78, 0.92
_DISTANT_KIN = 0.65


def probes(placed: PlacedSample) -> list[Array]:
    count = min(_MOST_PROBES, _LEAST_PROBES + round(_PROBES_FOR_ROOT * sqrt(len(placed))))
    # Groups that start from the documents of terms are easier to name, and steadier than random ones.
    rows = placed.vectors.smoothed
    offered = np.vstack([placed.contexts[:_OFFERED_TERMS], rows[:_OFFERED_DOCUMENTS]])
    group = k_means_from(rows, count, offered)
    return [np.flatnonzero(group == number) for number in range(group.max() + 1)]


def k_groups(placed: PlacedSample, members: Array, count: int) -> list[Array]:
    """These documents in up to so many groups, and at least one."""
    group = k_means(placed.vectors.smoothed[members], max(count, 1))
    return [members[group == number] for number in range(group.max() + 1)]


class NamedGroups:
    """Groups of documents, and how well each name fits them."""

    def __init__(self, placed: PlacedSample, members: list[Array]) -> None:
        self.placed, self.members = placed, members
        group, namer = placed.grouped(members), placed.namer
        self.fit = fit = namer.fit(group)
        self.centres = centroids(placed.vectors.smoothed, group, len(members))
        self.closeness = self.centres @ self.centres.T
        own = fit.truth.argmax(axis=1)
        is_named = fit.truth.max(axis=1) >= TRUE_ENOUGH
        self._own_vectors = namer.vectors[own] * is_named[:, None]
        # A group that is plainly about something else must be closer than one that is about nothing much.
        self._has_heading = (fit.truth * namer.is_heading).max(axis=1) >= TRUE_ENOUGH
        self._heading_vectors = namer.vectors[(fit.truth * namer.is_heading).argmax(axis=1)]
        self._least_kinship = np.select(
            [~is_named, self._has_heading, namer.is_entity[own]],
            [_KIN_IF_NAMELESS, _KIN_IF_HEADING, _KIN_IF_ENTITY],
            _KIN_IF_TERM,
        )

    def kinship(self, names: list[int]) -> Array:
        """A column for each broad name: how like a group is to those that it is true of, and to the name."""
        fit, truth = self.fit, self.fit.inherited[:, names]
        is_true = truth >= TRUE
        top = np.where(is_true.any(axis=1), truth.argmax(axis=1), -1)
        closeness = self.centres @ centroids(self.centres * fit.sizes[:, None], top, len(names)).T
        link = np.zeros((len(names) + 1, len(top)), np.float32)
        np.maximum.at(link, top, self.closeness)
        wording = fit.cover[:, names] + self._own_vectors @ self.placed.namer.vectors[names].T
        likeness = np.maximum(closeness, link[:-1].T - _LINK_DISCOUNT)
        nearness = fit.nearness[:, names] if self.placed.is_english else _USUAL_NEARNESS
        return likeness + np.minimum(truth, TRUE_ENOUGH) + nearness + _WORDING_WEIGHT * wording

    def tops(self, names: list[int], *, is_last_chance: bool = False) -> Array:
        """Which of the names each group goes under, or -1. At its last chance, a distant kinship will do."""
        if not names:
            return np.full(len(self.members), -1)
        truth, kinship, sizes = self.fit.inherited[:, names], self.kinship(names), self.fit.sizes
        truest = truth.max(axis=1, keepdims=True)
        best = np.where(truth >= _NEARLY_AS_TRUE * truest, kinship, -np.inf).argmax(axis=1)
        top = np.where(truest[:, 0] >= TRUE, best, -1)
        # The groups that a name is true of draw in their kin, closest first, and stay in the majority.
        room = np.bincount(top[top >= 0], sizes[top >= 0], len(names))
        if not self.placed.has_broad_names:
            room *= _MORE_ROOM

        # However near its documents are, chemistry is no part of mathematics.
        is_foreign = (truth < PLAUSIBLE) & (self._heading_vectors @ self.placed.namer.vectors[names].T < AKIN)
        kinship[is_foreign & (self._has_heading & self.placed.is_english)[:, None]] = -np.inf

        def join(group: int, number: int) -> None:
            cost = sizes[group] * (truth[group, number] < PLAUSIBLE)
            if top[group] < 0 and cost <= room[number]:
                top[group] = number
                room[number] -= cost

        for group, number in _best_first(kinship, kinship >= self._least_kinship[:, None]):
            join(group, number)
        # What is left follows a group that it is hardly to be told from.
        twins = _best_first(
            self.closeness, (self.closeness >= _TWIN) & ((top < 0) & ~self._has_heading)[:, None]
        )
        for group, other in twins * _FOLLOWING_ROUNDS:
            if top[other] >= 0:
                join(group, top[other])
        for group, number in _best_first(kinship, (kinship >= _DISTANT_KIN) & is_last_chance):
            join(group, number)
        return top


def _best_first(scores: Array, marked: Array) -> list[tuple[int, int]]:
    rows, columns = np.nonzero(marked)
    order = np.argsort(-scores[rows, columns], kind="stable")
    return list(zip(rows[order].tolist(), columns[order].tolist(), strict=True))
