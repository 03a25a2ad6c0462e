"""Judges concepts by the documents that were filed under them, as a reader would."""

from functools import cache
from itertools import combinations

import numpy as np

from ..core.arrays import Array
from ..meaning.vectors import Sparse, unit
from .naming import AKIN, PLAUSIBLE, TRUE_ENOUGH
from .outline import Branch, PlacedSample
from .sample import FEW_DOCUMENTS

_LEAST_OWN = 0.4  # Of its parent's documents that use a phrase, the share that are under it.
_LEADING, _LEAST_LED = 3, 0.3  # A document's best terms, and the share that have a term there or in a title.
_LEAST_SUBSUMED, _USED = 0.5, 0.3  # The share of a term's documents that use its parent, at least so much.
_WRITTEN, _TRUE_IF_UNWRITTEN = 0.25, 0.7  # A term that few of its documents use rests on their meaning alone.
_MOSTLY_SHARED = 0.7  # Of a term's documents, with a sibling.
_PLAINLY_TRUE = 0.8
_LIKE_THE_REST, _TWIN_NAMES, _TWIN_DOCUMENTS = 0.5, 0.6, 0.85  # Cosines.

Filed = dict[Branch, Array]
"""The documents under each concept, at any depth."""


class Judge:
    """How names fit the documents of some concepts. It needs word vectors, and more than a few documents."""

    def __init__(self, placed: PlacedSample, pairs: list[tuple[Branch, Branch]], filed: Filed) -> None:
        """Given each concept after its parent. One that an earlier tree had is not judged again."""
        self._can_judge = placed.is_english and len(placed) >= FEW_DOCUMENTS
        self.pairs = [(up, one) for up, one in pairs if self._is_open(one) and len(filed[one])]
        """Those that are to be judged."""
        self._namer, self._pool, self._filed = placed.namer, placed.pool, filed
        self._rows = {one: row for row, (_, one) in enumerate(self.pairs)}
        members = placed.marked([filed[one] for one in self._rows])
        self._truth = placed.namer.truth(members, unit(members @ placed.general))[1]
        self._smoothed = placed.vectors.smoothed
        self._centres = unit(members @ self._smoothed)
        self._use, self._prominence = placed.namer.use.tocsc(), placed.pool.prominence.tocsc()
        self._names, self._uses = cache(self._find_names), cache(self._find_uses)

    def reads_as_subject(self, parent: Branch, branch: Branch) -> bool:
        """Its name is true of its documents, and its parent's is plausible of them or akin to that name."""
        documents = self._filed[branch]
        # Two broad headings are often both true of a group, as "economy" and "politics" are.
        is_broad = self._namer.is_broad[self._names(branch)].any()
        is_part = self._truth_of(parent, branch) >= PLAUSIBLE and not is_broad
        is_part |= self._likeness(parent, branch) >= AKIN
        if not self._is_entity(branch) and not self._is_heading(parent):
            is_part |= self._share_using(parent, documents) >= _LEAST_SUBSUMED
        elif not is_part and branch.regions and self._is_entity(branch) and self._is_heading(parent):
            # No word shows that news of a statesman is politics, but it is like the rest of that.
            rest = self._smoothed[np.setdiff1d(self._filed[parent], documents)].sum(axis=0)
            is_part = unit(rest) @ self._centres[self._rows[branch]] >= _LIKE_THE_REST
        is_written = self._is_heading(branch) or (self._leading(branch)[documents] > 0).mean() >= _WRITTEN
        least = TRUE_ENOUGH if is_written else _TRUE_IF_UNWRITTEN
        return is_part and self._truth_of(branch, branch) >= least

    def owns_its_name(self, parent: Branch, branch: Branch) -> bool:
        """Not so "charged fee", which is as much said of every other fee, nor "plugin", said of anything."""
        if self._is_heading(branch):
            return True
        documents = self._filed[branch]
        if self._is_entity(branch) or self._namer.is_common_word[self._names(branch)].all():
            dwells = self._leading(branch) > 0
            return 2 * dwells[documents].sum() >= dwells.sum()
        use = self._uses(branch)
        return use[documents].sum() >= _LEAST_OWN * use[self._filed[parent]].sum()

    def is_subsumed(self, parent: Branch, branch: Branch) -> bool:
        """Whether its documents use the term above it, and are not just near those that do."""
        if not self._is_open(branch) or self._is_heading(parent) or not len(self._names(parent)):
            return True
        return self._share_using(parent, self._filed[branch]) >= _LEAST_SUBSUMED

    def is_passing(self, branch: Branch) -> bool:
        """Whether documents use it, as they do "eighth inning", but few are about it."""
        terms, documents = self._pool.rows(list(branch.keys)), self._filed[branch]
        if not self._is_open(branch) or branch.children or not terms:
            return False
        led = (self._leading(branch)[documents] * _LEADING >= 1).sum()
        return led < _LEAST_LED * len(documents) and self._pool.titled[terms].max() < _LEAST_LED

    def twins(self, dropped: set[Branch]) -> dict[Branch, Branch]:
        """Each concept that says little more than a larger sibling does, with that sibling."""
        twins: dict[Branch, Branch] = {}
        left = [(up, one) for up, one in self.pairs if one not in dropped]
        left.sort(key=lambda pair: -len(self._filed[pair[1]]))
        for (up, larger), (parent, one) in combinations(left, 2):
            if up is parent and larger not in twins and one not in twins and self._repeats(one, larger):
                twins[one] = larger
        return twins

    def _repeats(self, branch: Branch, other: Branch) -> bool:
        """It is a term with mostly the other's documents; or with like ones, and a like or narrower name."""
        closeness = self._centres[self._rows[branch]] @ self._centres[self._rows[other]]
        if self._is_heading(branch) or closeness < _TWIN_DOCUMENTS:
            return False
        if not branch.regions and np.isin(self._filed[branch], self._filed[other]).mean() >= _MOSTLY_SHARED:
            return True
        is_covered = self._is_heading(other) and self._truth_of(other, branch) >= _PLAINLY_TRUE
        is_alike = is_covered or self._likeness(branch, other) >= _TWIN_NAMES
        return is_alike and not (self._is_entity(branch) or self._is_entity(other))

    def _is_open(self, branch: Branch) -> bool:
        return self._can_judge and not branch.is_kept

    def _is_heading(self, branch: Branch) -> bool:
        return bool(self._namer.is_heading[self._names(branch)].any())

    def _is_entity(self, branch: Branch) -> bool:
        return self._namer.names_entity(branch.form)

    def _leading(self, branch: Branch) -> Array:
        """For each document: 1 if that is its best term, less further down, and 0 unless it dwells on it."""
        return _strongest(self._prominence, self._pool.rows(list(branch.keys)))

    def _share_using(self, named: Branch, documents: Array) -> float:
        return (self._uses(named)[documents] >= _USED).sum() / max(len(documents), 1)

    def _truth_of(self, named: Branch, branch: Branch) -> float:
        return self._truth[self._rows[branch], self._names(named)].max(initial=0)

    def _likeness(self, one: Branch, other: Branch) -> float:
        vectors = self._namer.vectors
        return (vectors[self._names(one)] @ vectors[self._names(other)].T).max(initial=0)

    def _find_names(self, branch: Branch) -> Array:
        return np.flatnonzero((self._namer.keys[:, None] == list(branch.keys)).any(axis=1))

    def _find_uses(self, branch: Branch) -> Array:
        """How far each document is about it, by any of its terms."""
        names = self._names(branch)
        return _strongest(self._use, names[names < self._namer.terms].tolist())


def _strongest(by_column: Sparse, columns: list[int]) -> Array:
    """Each row's highest value in these columns. scipy's own indexing takes many times as long."""
    values = np.zeros(by_column.shape[0])
    for cells in (slice(*by_column.indptr[column : column + 2]) for column in columns):
        np.maximum.at(values, by_column.indices[cells], by_column.data[cells])
    return values
