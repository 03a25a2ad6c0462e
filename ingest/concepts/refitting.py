"""Carries subjects and their ids through a refit, so that links and saved filters keep working."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from .carrying import placed_by_names, placed_by_words
from .dominating_set import least_documents
from .groups import probes
from .growing import MOST_TOP_SUBJECTS, grow
from .outline import Branch, PlacedSample
from .regions import Filer, Placement
from .tree import Tree

_OUTGROWN = 1.5  # Times as many documents, or as few, as the subjects were chosen from.
_MOST_EXTENDED = 10  # The same, when the subjects are to be kept,
_LEAST_SETTLED, _ALWAYS_SETTLED = 100, 5_000  # and they were chosen from between so many documents.
_ROOM_MADE = 3  # New subjects that such a tree takes even if it is full.
_LEAST_STILL_FILED = 0.7
_NOVEL = 1.3  # A group whose median affinity is lower is about something that the tree lacks.
_SAME_SUBJECT = 0.6  # Of the documents of either of two subjects, the share that are in both.


@dataclass(frozen=True)
class Pins:
    """Ids of an earlier tree, as an editor's work needs them."""

    kept: frozenset[int] = frozenset()
    """These stay, with their ancestors, even with no documents left."""
    closed: frozenset[int] = frozenset()
    """These get no new child. The top is -1."""


class EarlierTree:
    """The tree that a refit replaces, and where it files the new sample."""

    def __init__(
        self, tree: Tree, subjects: Array, grown_from: int, placed: PlacedSample, placement: Placement
    ) -> None:
        """`subjects` has the row of each region that the placement names."""
        self._tree, self._subjects, self._placed, self._placement = tree, subjects, placed, placement
        self.grown_from = grown_from

    @classmethod
    def of(cls, filer: Filer, placed: PlacedSample) -> "EarlierTree":
        regions, features = filer.regions, placed.sample.features
        if regions.space.encoder != features.encoder:
            placement = placed_by_words(regions, features)
        else:
            placement = filer.place(regions.space.embed(features), placed.sample.mentions)
        return cls(filer.tree, regions.subjects, regions.grown_from, placed, placement)

    @classmethod
    def from_words(cls, tree: Tree, keys: Array, documents: int, placed: PlacedSample) -> "EarlierTree":
        """One of release 0.1.0, whose top concepts become subjects. `keys` are as aliases leave them."""
        tops = np.flatnonzero(tree.parents < 0)
        return cls(tree, tops, documents, placed, placed_by_names(tree, tops, keys, placed.sample))

    def still_fits(self, documents: int) -> bool:
        growth = documents / self.grown_from
        return 1 / _OUTGROWN < growth < _OUTGROWN and self._placement.belongs.mean() >= _LEAST_STILL_FILED

    def can_extend(self, documents: int) -> bool:
        """Whether its subjects were chosen from enough documents to be worth keeping through any change."""
        return self.grown_from >= min(max(documents / _MOST_EXTENDED, _LEAST_SETTLED), _ALWAYS_SETTLED)

    def kept(self, pins: Pins, *, makes_room: bool) -> list[Branch]:
        """Its top two levels, as far as documents are left for them, and subjects for what is new."""
        tree, placed = self._tree, self._placed
        least = least_documents(len(placed))
        novel = [group for group in probes(placed) if np.median(self._placement.affinity[group]) < _NOVEL]
        room = max(MOST_TOP_SUBJECTS - int((tree.parents < 0).sum()), _ROOM_MADE * makes_room)
        new = grow(placed, novel, room) if novel and -1 not in pins.closed else []
        known = set(tree.keys[tree.parents < 0].tolist())
        new = [top for top in new if not top.keys & known and len(top.members) >= least]
        region = np.where(placed.grouped([top.members for top in new]) < 0, self._placement.region, -1)

        branches = _branches(tree, pins)
        for number, row in enumerate(self._subjects.tolist()):
            if len(members := np.flatnonzero((region == number) & self._placement.belongs)):
                branches[row].regions.append(members)
        tops = [branches[row] for row in np.flatnonzero(tree.parents < 0)]
        for row in np.flatnonzero(tree.parents >= 0).tolist():
            branch, parent = branches[row], int(tree.parents[row])
            is_second_level, is_term = tree.parents[parent] < 0, row not in self._subjects
            # The phrases of a term that stays are not chosen again.
            is_below_term = not is_second_level and parent not in self._subjects
            if branch.is_pinned or is_below_term or (is_second_level and (is_term or branch.regions)):
                branches[parent].children.append(branch)
        return [top for top in tops if top.is_pinned or len(top.members)] + new

    def hand_on_ids(self, tops: list[Branch]) -> None:
        """A newly grown subject with the documents of an earlier one is that one, whatever its name."""
        tree, placement = self._tree, self._placement
        members = np.flatnonzero(placement.belongs)
        document, row = tree.with_ancestors(members, placement.subject[members])
        sizes = np.bincount(row, minlength=len(tree))
        branches = [branch for top in tops for branch in top.walk()]
        # A name that is still in use keeps its id.
        is_free = ~np.isin(tree.keys, [branch.key for branch in branches])
        for branch in branches:
            shared = np.bincount(row[np.isin(document, branch.members)], minlength=len(tree))
            overlap = is_free * shared / np.maximum(sizes + len(branch.members) - shared, 1)
            if branch.key not in tree.keys and overlap.max() >= _SAME_SUBJECT:
                branch.id, is_free[overlap.argmax()] = int(tree.ids[overlap.argmax()]), False


def hand_on_ids_by_name(tree: Tree, tops: list[Branch]) -> None:
    """A concept with no id takes that of an earlier one of its name, under the same parent if it can."""
    pairs = [(None, top) for top in tops] + [
        (one.key, child) for top in tops for one in top.walk() for child in one.children
    ]
    taken = {branch.id for _, branch in pairs}
    earlier: dict[int, list[tuple[int | None, int]]] = {}
    for key, parent, number in zip(tree.keys.tolist(), tree.parents.tolist(), tree.ids.tolist(), strict=True):
        earlier.setdefault(key, []).append((int(tree.keys[parent]) if parent >= 0 else None, number))
    for anywhere in (False, True):
        for parent, branch in pairs:
            for above, number in earlier.get(branch.key, ()):
                if branch.id is None and number not in taken and (anywhere or above == parent):
                    branch.id = number
                    taken.add(number)


def _branches(tree: Tree, pins: Pins) -> list[Branch]:
    columns: tuple[Array, Array] = tree.keys, tree.ids
    branches = [
        Branch(int(key), form, id=int(number), is_kept=True, is_closed=int(number) in pins.closed)
        for key, number, form in zip(*columns, tree.forms, strict=True)
    ]
    pinned = np.flatnonzero(np.isin(tree.ids, list(pins.kept)))
    for row in tree.with_ancestors(pinned, pinned)[1].tolist():
        branches[row].is_pinned = True
    for row, key, form in tree.synonyms:
        branches[row].synonyms[key] = form
    return branches
