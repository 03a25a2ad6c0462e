"""Fits the tree to a sample: its subjects, the terms below them, and the regions that file documents."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from ..core.arrays import Array, places
from ..corpus.acronyms import Acronyms
from ..corpus.surface_forms import SurfaceForms
from ..meaning.vectors import sparse_cells, unit
from .dominating_set import add_terms, least_documents
from .outline import Branch, PlacedSample
from .refitting import hand_on_ids_by_name
from .region_fitting import fit_regions, region_subjects
from .regions import Filer, Regions
from .tree import Tree

_LEAST_LEFT = 0.35  # Of a narrow subject's group, the documents that must be filed under its name.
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
        placed, regions = self.placed, fit_regions(self.placed, tops, self.grown_from)
        filer, branches = self._filer(tops, regions)
        placement = filer.place(placed.vectors, placed.sample.mentions)
        subject = np.where(placement.belongs, placement.subject, -1)
        add_terms(
            placed, tops, {branch: np.flatnonzero(subject == row) for row, branch in enumerate(branches)}
        )
        hand_on_ids_by_name(earlier, tops)
        if any(scrap.regions for scrap in self._pruned(*self._filer(tops, regions))):
            regions = fit_regions(placed, tops, self.grown_from)

        filer, branches = self._filer(tops, regions)
        document, row = self._filed(filer)
        documents = np.rint(np.bincount(row, minlength=len(branches)) / self.share).astype(np.int64)
        return replace(
            filer.tree, documents=documents, related=self._related(filer.tree, document, row)
        ), filer.regions

    def _filed(self, filer: Filer) -> tuple[Array, Array]:
        return filer.tree.with_ancestors(*filer.file(self.placed.vectors, self.placed.sample.mentions))

    def _pruned(self, filer: Filer, branches: list[Branch]) -> list[Branch]:
        """Drops the scraps, and returns them. A narrow subject leaves its regions to its parent."""
        sizes = np.bincount(self._filed(filer)[1], minlength=len(branches))
        least = least_documents(len(self.placed))
        scraps = {
            one: None
            for one, size in zip(branches, sizes.tolist(), strict=True)
            if not one.is_pinned
            and size < (least / 2 if one.is_kept else max(least, _LEAST_LEFT * sum(map(len, one.regions))))
        }
        for branch in branches:
            branch.regions += [region for one in branch.children if one in scraps for region in one.regions]
            branch.children = [one for one in branch.children if one not in scraps]
        return list(scraps)

    def _filer(self, tops: list[Branch], regions: Regions) -> tuple[Filer, list[Branch]]:
        branches = [branch for top in tops for branch in top.walk()]
        tree = self._tree(branches)
        return Filer(tree, replace(regions, subjects=region_subjects(tops)), tree.names[0]), branches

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
