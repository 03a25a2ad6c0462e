"""Turns counted terms into TF-IDF vectors, and vectors into a score for each class or cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..core.arrays import Array, find
from ..core.counts import DOCUMENTS, CountTable
from ..meaning.vectors import ByteRows, Sparse
from .terms import TermCounts, Zone


@dataclass(frozen=True)
class Space:
    """The terms that are features, in the order of their keys."""

    keys: Array
    idf: Array

    @classmethod
    def fit(
        cls, counted: Sequence[TermCounts], most: int, only: Array | None = None, zone: int | None = None
    ) -> "Space":
        """Up to `most` of the commonest terms, among the sorted keys `only` or of one `zone` if given."""
        documents = sum(terms.counts.shape[0] for terms in counted)
        found = CountTable.total(_document_counts(terms, zone) for terms in counted)
        if only is not None:
            found = found.where(find(only, found.keys) >= 0)
        # Pairs are many and each says little, so they have to be commoner.
        merit = found[DOCUMENTS] - (Zone.of(found.keys) == Zone.PAIRS)
        rows = np.flatnonzero(merit)
        kept = found.where(np.sort(rows[np.argsort(-merit[rows], kind="stable")[:most]]))
        return cls(kept.keys, (1 + np.log(documents / kept[DOCUMENTS])).astype(np.float32))

    def __len__(self) -> int:
        return len(self.keys)

    def updated(self, other: "Space") -> "Space":
        """With the terms of the other too, and its rarities for those of both."""
        keys, first = np.unique(np.concatenate([other.keys, self.keys]), return_index=True)
        return Space(keys, np.concatenate([other.idf, self.idf])[first])

    def vectors(self, terms: TermCounts) -> Sparse:
        """A row for each document, in which each zone has the length of its weight."""
        counts = terms.counts
        column = find(self.keys, terms.keys).astype(np.int32)[counts.indices]
        known = np.flatnonzero(column >= 0)
        column, starts = column[known], np.searchsorted(known, counts.indptr).astype(np.int32)
        values = np.log1p(counts.data[known]) * self.idf[column]
        zone = Zone.of(terms.keys)[counts.indices[known]]
        cell = np.repeat(np.arange(counts.shape[0]) * len(Zone.WEIGHTS), np.diff(starts)) + zone
        values *= Zone.WEIGHTS[zone] / np.sqrt(np.bincount(cell, values**2))[cell]
        return sparse.csr_array((values, column, starts), (counts.shape[0], len(self)))

    def matrix(self, counted: Sequence[TermCounts]) -> Sparse:
        return sparse.vstack([self.vectors(terms) for terms in counted], format="csr")


def _document_counts(terms: TermCounts, zone: int | None) -> CountTable:
    documents = np.bincount(terms.counts.indices, minlength=len(terms.keys))
    wanted = (documents > 0) & (zone is None or Zone.of(terms.keys) == zone)
    return CountTable(terms.keys, {DOCUMENTS: documents}).where(wanted)


@dataclass(frozen=True)
class Linear:
    """A weight for each feature and outcome. Weights take a byte each, with a scale for each feature."""

    space: Space
    steps: Array
    scale: Array

    @classmethod
    def of(cls, space: Space, weights: Array) -> "Linear":
        rows = ByteRows.of(weights)
        return cls(space, rows.steps, rows.scale)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Linear":
        return cls(Space(arrays["keys"], arrays["idf"]), arrays["steps"], arrays["scale"])

    def to_arrays(self) -> dict[str, Array]:
        return {"keys": self.space.keys, "idf": self.space.idf, "steps": self.steps, "scale": self.scale}

    @cached_property
    def weights(self) -> Array:
        return self.steps * self.scale
