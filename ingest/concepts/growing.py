"""Finds a collection's broad subjects, and then the narrower ones within each."""

from math import sqrt

import numpy as np

from ..core.arrays import Array
from ..meaning.grouping import k_means, settled
from ..meaning.vectors import centroids
from .naming import NameFit
from .outline import Branch, PlacedSample

MOST_TOP_SUBJECTS = 20

_LEAST_PROBES, _MOST_PROBES, _PROBES_FOR_ROOT = 3, 72, 1.4

# How true a name is of a group.
_TRUE_ENOUGH, TRUE, _PLAUSIBLE = 0.6, 0.4, 0.15
_NEARLY_AS_TRUE = 0.7
_TIE_BREAK, _GENERALITY = 0.005, 0.3
_HEADING_PREFERENCE = 1.1

# Shares of the sample: what a further top subject must newly describe, and one that is akin to no other.
_LEAST_GAIN, _LEAST_GAIN_APART = 0.028, 0.013
_LEAST_SHARES, _LEAST_LIFT = (0.25, 0.45), 6  # Of a name's uses, in the branch that it heads.

# Cosines between groups.
_SAME, _ALIKE, OTHER_SENSE = 0.8, 0.45, 0.1
_KIN, _CLOSE_KIN = 0.55, 0.7  # With the truth of the name added.

_NARROW_SUBJECTS = 100  # About so many groups are tried for the whole of the second level.
_MOST_NARROW_SUBJECTS = 20
_LEAST_NARROW = 12  # Documents, on average.
_SETTLING_ROUNDS = 3
_NEARLY_ALL = 0.75
_LEAST_SHARE_OF_WORD, _LEAST_SHARE_OF_EVERYDAY = 0.25, 0.5  # Of a single word's uses in the collection.
_NARROW_HEADING = 0.85  # Here the collection's own term is the better name, if it is as true.
_NEARLY_BEST = 0.9
_SHARE_POWER = 0.35
_LEAST_NARROW_SCORE = 0.2


def probes(placed: PlacedSample) -> list[Array]:
    """Small groups of like documents, which show what there is to name."""
    count = min(_MOST_PROBES, _LEAST_PROBES + round(_PROBES_FOR_ROOT * sqrt(len(placed))))
    return k_groups(placed, np.arange(len(placed)), count)


def grow(placed: PlacedSample, groups: list[Array], most: int = MOST_TOP_SUBJECTS) -> list[Branch]:
    """Subjects for these groups. A group that fits under no true name is left out."""
    broad = _Groups(placed, groups)
    if not (names := broad.covering_names(most)):
        return []
    top, size = broad.tops(names), max(len(placed) / _NARROW_SUBJECTS, _LEAST_NARROW)
    parts = []
    for number in np.unique(top[top >= 0]):
        members = np.sort(np.concatenate([groups[row] for row in np.flatnonzero(top == number)]))
        parts += k_groups(placed, members, min(_MOST_NARROW_SUBJECTS, round(len(members) / size)))
    parts += [groups[row] for row in np.flatnonzero(top < 0)]
    return _Groups(placed, _settled(placed, parts)).branches(names)


def _settled(placed: PlacedSample, groups: list[Array]) -> list[Array]:
    """Lets documents cross the borders between broad subjects, which were drawn roughly."""
    members, smoothed = np.sort(np.concatenate(groups)), placed.vectors.smoothed
    group = settled(
        smoothed[members], centroids(smoothed, placed.grouped(groups), len(groups)), _SETTLING_ROUNDS
    )
    return [members[group == number] for number in range(group.max() + 1)]


def k_groups(placed: PlacedSample, members: Array, count: int) -> list[Array]:
    """These documents in up to so many groups, and at least one."""
    group = k_means(placed.vectors.smoothed[members], max(count, 1))
    return [members[group == number] for number in range(group.max() + 1)]


class _Groups:
    """Groups of documents, and how well each name fits them."""

    def __init__(self, placed: PlacedSample, members: list[Array]) -> None:
        self._placed, self._members = placed, members
        group = placed.grouped(members)
        self._fit: NameFit = placed.namer.fit(group)
        self._is_heading = np.arange(len(placed.namer.keys)) >= placed.namer.terms
        self._centres = centroids(placed.vectors.smoothed, group, len(members))

    def covering_names(self, most: int) -> list[int]:
        """Greedily, the names that are true of the most documents which earlier names describe less well."""
        fit, namer = self._fit, self._placed.namer
        # Once a name is true enough its breadth decides, so "sport" wins over "baseball".
        truth = fit.inherited
        tie_break = _TIE_BREAK * (fit.truth + _GENERALITY * np.log1p(namer.uses))
        worth = (truth >= TRUE) * (np.minimum(truth / _TRUE_ENOUGH, 1) + tie_break)
        # Long documents mention much in passing, so a small subject is asked for less of its name's uses.
        is_plausible = truth >= _PLAUSIBLE
        least_share = (_LEAST_LIFT * fit.sizes @ is_plausible / len(self._placed)).clip(*_LEAST_SHARES)
        worth *= (fit.share * is_plausible).sum(axis=0) >= least_share
        preference = np.where(self._is_heading, _HEADING_PREFERENCE, 1)
        described, chosen = np.zeros((len(worth), 1)), []
        for least_gain in (_LEAST_GAIN, _LEAST_GAIN_APART):
            while len(chosen) < most and worth.size:
                is_open = self.tops(chosen) < 0 if least_gain == _LEAST_GAIN_APART else True
                gains = (fit.sizes * is_open) @ (worth - described).clip(0) * preference
                if gains[best := int(gains.argmax())] <= least_gain * len(self._placed):
                    break
                chosen.append(best)
                described = np.maximum(described, worth[:, [best]])
                worth[:, self._placed.same_names(best)] = worth[:, namer.broader == best] = 0
        return chosen

    def tops(self, names: list[int]) -> Array:
        """Which name each group goes under, or -1. The groups that one is true of draw in their kin."""
        if not names:
            return np.full(len(self._members), -1)
        truth = self._fit.inherited[:, names]
        is_true = truth >= TRUE
        top = np.where(is_true.any(axis=1), truth.argmax(axis=1), -1)
        closeness = self._centres @ centroids(self._centres * self._fit.sizes[:, None], top, len(names)).T
        # A group that is plainly about something else must be closer than one that is about nothing much.
        otherwise = (self._fit.truth * self._is_heading).max(axis=1, keepdims=True) >= _TRUE_ENOUGH
        is_fit = is_true | (closeness + truth >= np.where(otherwise, _CLOSE_KIN, _KIN))
        is_fit &= ~is_true.any(axis=1, keepdims=True) | (
            truth >= _NEARLY_AS_TRUE * truth.max(axis=1, keepdims=True)
        )
        score = np.where(is_fit, closeness + np.minimum(truth, _TRUE_ENOUGH), -np.inf)
        return np.where(is_fit.any(axis=1), score.argmax(axis=1), -1)

    def branches(self, names: list[int]) -> list[Branch]:
        """Like groups that one name is true of are one subject. A group with no name stays with its top."""
        placed, fit = self._placed, self._fit
        tops, top = [_named(placed, name) for name in names], self.tops(names)
        score, closeness = self._narrow_scores(names, top), self._centres @ self._centres.T
        is_open = top >= 0
        while score.size and score.max() >= _LEAST_NARROW_SCORE:
            group, name = divmod(int(score.argmax()), score.shape[1])
            is_best = score[:, name] >= _NEARLY_BEST * score.max(axis=1).clip(_LEAST_NARROW_SCORE)
            is_twin = (fit.truth[:, name] >= TRUE) & (closeness[group] >= _SAME)
            joining = is_open & (is_twin | is_best & (closeness[group] >= _ALIKE))
            joining[group] = True
            parent = int(np.bincount(top[joining], fit.sizes[joining]).argmax())
            if len(tops[parent].children) >= _MOST_NARROW_SUBJECTS:
                score[group] = 0
                continue
            branch = _named(placed, name)
            branch.regions = [self._members[row] for row in np.flatnonzero(joining)]
            tops[parent].children.append(branch)
            is_open[joining], score[joining] = False, 0
            # The name can stand again only in another sense.
            has_senses = name < placed.namer.terms and placed.pool.is_common_word[name]
            is_other_sense = has_senses & (closeness[group] < OTHER_SENSE) & (top != parent)
            score[np.ix_(~is_other_sense, placed.same_names(name))] = 0
        for group in np.flatnonzero(is_open).tolist():
            tops[top[group]].regions.append(self._members[group])
        return [branch for branch in tops if branch.regions or branch.children]

    def _narrow_scores(self, names: list[int], top: Array) -> Array:
        """A narrow subject's name is true of it, is rare elsewhere, and says more than its parent's."""
        fit, placed, terms = self._fit, self._placed, self._placed.namer.terms
        is_usable = fit.truth >= np.where(self._is_heading, _TRUE_ENOUGH, TRUE)
        is_usable &= ((top >= 0) & (2 * fit.sizes >= _LEAST_NARROW))[:, None]
        pool, of_terms = placed.pool, slice(terms)
        least_share = np.where(pool.is_everyday, _LEAST_SHARE_OF_EVERYDAY, _LEAST_SHARE_OF_WORD)
        is_usable[:, of_terms] &= (
            fit.share[:, of_terms] >= (least_share * (pool.is_common_word & ~pool.is_name))[of_terms]
        )
        is_broad = self._is_heading & (placed.namer.broader == np.arange(len(self._is_heading)))
        share = fit.share.copy()
        for number, name in enumerate(names):
            rows = top == number
            inside = [part for whole, part in placed.pool.nested if whole == name and max(name, part) < terms]
            is_usable[:, placed.same_names(name)] = is_usable[np.ix_(rows, inside)] = False
            is_usable[rows] &= self._is_heading[name] | ~is_broad
            is_usable[rows] &= (
                fit.sizes[rows] @ (fit.truth[rows] >= TRUE) < _NEARLY_ALL * fit.sizes[rows].sum()
            )
            share[rows] /= np.sqrt(np.maximum(share[rows].sum(axis=0), 1e-9))
        return is_usable * np.where(self._is_heading, _NARROW_HEADING, 1) * fit.truth * share**_SHARE_POWER


def _named(placed: PlacedSample, name: int) -> Branch:
    namer = placed.namer
    key, same = int(namer.keys[name]), placed.same_names(name)
    synonyms = {
        int(namer.keys[other]): namer.forms[other]
        for other in same
        if namer.keys[other] != key and other < namer.terms
    }
    return Branch(key, namer.forms[name], synonyms=synonyms)
