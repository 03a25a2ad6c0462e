"""Fits the tree to a sample: its subjects, the terms below them, and the regions that file documents."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from ..core.arrays import Array, places, stable_order
from ..corpus.acronyms import Acronyms
from ..corpus.surface_forms import SurfaceForms
from ..meaning.vectors import unit
from .dominating_set import add_terms
from .outline import Branch, PlacedSample
from .pruning import prune_subjects, prune_terms
from .refitting import hand_on_ids_by_name
from .region_fitting import RegionFitter
from .regions import Filer, Placement, Regions
from .tree import Tree

_MOST_RELATED, _LEAST_RELATED = 6, 0.4


@dataclass(frozen=True)
class _Draft:
    """The tree as it stands, with the sample placed in it."""

    placed: PlacedSample
    branches: list[Branch]
    """In the order of the tree's rows."""
    filer: Filer
    placement: Placement

    def documents(self) -> dict[Branch, Array]:
        """Under each concept, at any depth."""
        filed = self.filer.file(self.placed.vectors, self.placed.sample.mentions, self.placement)
        document, row = self.filer.tree.with_ancestors(*filed)
        order = stable_order(row)
        under = np.split(document[order], np.searchsorted(row[order], np.arange(1, len(self.branches))))
        return dict(zip(self.branches, under, strict=True))


@dataclass(frozen=True)
class TreeBuilder:
    placed: PlacedSample
    share: float
    """Of the collection, in the sample."""
    grown_from: int
    acronyms: Acronyms
    forms: SurfaceForms

    def build(self, tops: list[Branch], earlier: Tree) -> tuple[Tree, Regions]:
        """From subjects with their regions. Concepts that an `earlier` tree had keep their ids."""
        placed, fitter = self.placed, RegionFitter(self.placed, tops, self.grown_from)
        draft = self._draft(tops, fitter)
        if prune_subjects(placed, tops, draft.documents()):
            draft = self._draft(tops, fitter)
        subject = np.where(draft.placement.belongs, draft.placement.subject, -1)
        filed = {branch: np.flatnonzero(subject == row) for row, branch in enumerate(draft.branches)}
        add_terms(placed, tops, filed)
        hand_on_ids_by_name(earlier, tops)
        prune_terms(placed, tops, self._draft(tops, fitter, draft).documents())

        last = self._draft(tops, fitter, draft)
        tree, under = last.filer.tree, list(last.documents().values())
        documents = np.rint(np.array(list(map(len, under))) / self.share).astype(np.int64)
        return replace(tree, documents=documents, related=self._related(tree, under)), last.filer.regions

    def _draft(self, tops: list[Branch], fitter: RegionFitter, settled: _Draft | None = None) -> _Draft:
        """Documents stay where they were in a `settled` draft, which has the same subjects."""
        placed, branches = self.placed, [branch for top in tops for branch in top.walk()]
        tree = self._tree(branches)
        filer = Filer(tree, fitter.regions(), tree.names[0])
        if settled:
            rows = np.array([branches.index(one) if one in branches else -1 for one in settled.branches])
            placement = replace(settled.placement, subject=rows[settled.placement.subject])
        else:
            placement = filer.place(placed.vectors, placed.sample.mentions, fitter.closeness)
        return _Draft(placed, branches, filer, placement)

    def _tree(self, branches: list[Branch]) -> Tree:
        parent = {child: row for row, branch in enumerate(branches) for child in branch.children}
        parents = [parent.get(branch, -1) for branch in branches]
        keys = np.array([branch.key for branch in branches], np.int64)
        synonyms = [
            (row, *synonym) for row, branch in enumerate(branches) for synonym in branch.synonyms.items()
        ]
        # An acronym and its meaning are one term already, written as one of the two.
        for row, other in zip(*np.nonzero(keys[:, None] == self.acronyms.targets), strict=True):
            key = self.acronyms.keys[other : other + 1]
            if (
                (form := self.forms.at(key)[0])
                and key[0] not in keys
                and key[0] not in branches[row].synonyms
            ):
                synonyms.append((int(row), int(key[0]), form))
        forms, nothing = [branch.form for branch in branches], np.zeros(len(branches), np.int64)
        ids = _ids(branches, self.placed.language)
        return Tree(ids, keys, np.array(parents), forms, nothing, synonyms, [])

    def _related(self, tree: Tree, documents: list[Array]) -> list[tuple[int, int]]:
        """The concepts whose documents are most like each one's, outside its own lineage."""
        vectors = unit(self.placed.marked(documents) @ self.placed.vectors.smoothed)
        similarity = vectors @ vectors.T
        below, above = tree.with_ancestors(np.arange(len(tree)), np.arange(len(tree)))
        similarity[below, above] = similarity[above, below] = -1
        one, other = np.nonzero(similarity >= _LEAST_RELATED)
        order = np.lexsort((-similarity[one, other], one))
        order = order[places(one[order]) < _MOST_RELATED]
        return list(zip(one[order].tolist(), other[order].tolist(), strict=True))


def _ids(branches: list[Branch], language: str) -> Array:
    """A new concept's id is the key of its English term, or else a hash that no other concept has."""

    def hashed(number: int) -> int:
        return int.from_bytes(blake2b(number.to_bytes(8) + language.encode(), digest_size=8).digest()) >> 1

    taken = {branch.id for branch in branches}
    ids = []
    for branch in branches:
        number = branch.id
        if number is None:
            number = branch.key if language == "en" else hashed(branch.key)
            while number in taken:
                number = hashed(number)
        taken.add(number)
        ids.append(number)
    return np.array(ids, np.int64)
