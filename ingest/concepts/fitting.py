"""Fits the tree to a sample: its subjects, the terms below them, and the regions that file documents."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from ..core.arrays import Array, places
from ..corpus.acronyms import Acronyms
from ..corpus.surface_forms import SurfaceForms
from ..meaning.vectors import centroids, sparse_cells, unit
from .dominating_set import add_terms, least_documents
from .outline import Branch, PlacedSample
from .refitting import hand_on_ids_by_name
from .regions import Filer, Regions
from .tree import Tree

_STRANGE = 0.52  # Of the median affinity of a region's documents.
_AFFINITIES_ASKED = 0.05, 0.3  # At least, and at most, however alike its documents are.
_MOST_RELATED, _LEAST_RELATED = 6, 0.4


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
        placed = self.placed
        filer, branches = self._filer(tops)
        placement = filer.place(placed.vectors, placed.sample.mentions)
        subject = np.where(placement.belongs, placement.subject, -1)
        add_terms(
            placed, tops, {branch: np.flatnonzero(subject == row) for row, branch in enumerate(branches)}
        )
        hand_on_ids_by_name(earlier, tops)
        self._prune(tops)

        filer, branches = self._filer(tops)
        document, row = self._filed(filer)
        documents = np.rint(np.bincount(row, minlength=len(branches)) / self.share).astype(np.int64)
        return replace(
            filer.tree, documents=documents, related=self._related(filer.tree, document, row)
        ), filer.regions

    def _filed(self, filer: Filer) -> tuple[Array, Array]:
        return filer.tree.with_ancestors(*filer.file(self.placed.vectors, self.placed.sample.mentions))

    def _prune(self, tops: list[Branch]) -> None:
        """Drops the scraps. A narrow subject leaves its regions to its parent."""
        filer, branches = self._filer(tops)
        sizes = dict(zip(branches, np.bincount(self._filed(filer)[1], minlength=len(branches)), strict=True))
        least = least_documents(len(self.placed))
        for branch in branches:
            scraps = [one for one in branch.children if sizes[one] < (least / 2 if one.is_kept else least)]
            branch.children = [one for one in branch.children if one not in scraps]
            branch.regions += [region for one in scraps for region in one.regions]

    def _filer(self, tops: list[Branch]) -> tuple[Filer, list[Branch]]:
        branches = [branch for top in tops for branch in top.walk()]
        tree = self._tree(branches)
        return Filer(tree, self._regions(branches, tree), tree.names[0]), branches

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
        return Tree(_ids(branches), keys, np.array(parents), forms, nothing, synonyms, [])

    def _regions(self, branches: list[Branch], tree: Tree) -> Regions:
        placed, vectors = self.placed, self.placed.vectors
        groups = [region for branch in branches for region in branch.regions]
        group = placed.grouped(groups)
        prototypes = centroids(vectors.own, group, len(groups))
        affinity = vectors.affinity(prototypes[group])
        # A loose group is held to the collection's standard too, or it would take in anything.
        typical = np.array([np.median(affinity[members]) for members in groups]) + np.median(
            affinity[group >= 0]
        )
        subjects = np.repeat(np.arange(len(branches)), [len(branch.regions) for branch in branches])
        is_name = np.isin(tree.keys, placed.pool.keys[placed.pool.is_name]) & (tree.parents >= 0)
        return Regions(
            placed.space,
            subjects,
            centroids(vectors.smoothed, group, len(groups)),
            prototypes,
            (_STRANGE * typical / 2).clip(*_AFFINITIES_ASKED),
            is_name[subjects],
            self.grown_from,
            placed.sample.checksum,
        )

    def _related(self, tree: Tree, document: Array, row: Array) -> list[tuple[int, int]]:
        """The concepts whose documents are most like each one's, outside its own lineage."""
        vectors = unit(
            sparse_cells(row, document, (len(tree), len(self.placed))) @ self.placed.vectors.smoothed
        )
        similarity = vectors @ vectors.T
        below, above = tree.with_ancestors(np.arange(len(tree)), np.arange(len(tree)))
        similarity[below, above] = similarity[above, below] = -1
        one, other = np.nonzero(similarity >= _LEAST_RELATED)
        order = np.lexsort((-similarity[one, other], one))
        order = order[places(one[order]) < _MOST_RELATED]
        return list(zip(one[order].tolist(), other[order].tolist(), strict=True))


def _ids(branches: list[Branch]) -> Array:
    """A new concept's id is the key of its term, or a hash of that if another concept has it."""
    taken = {branch.id for branch in branches}
    ids = []
    for branch in branches:
        number = branch.id
        if number is None:
            number = branch.key
            while number in taken:
                number = int.from_bytes(blake2b(number.to_bytes(8), digest_size=8).digest()) >> 1
        taken.add(number)
        ids.append(number)
    return np.array(ids, np.int64)
