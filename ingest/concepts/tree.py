"""The concept tree as it was learned."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, JSON, record


@dataclass(frozen=True)
class Tree:
    """A row for each concept. One term can be two concepts, in different branches."""

    ids: Array
    keys: Array
    """Of the terms that they are written as."""
    parents: Array
    """The row of each one's parent, or -1."""
    forms: list[str]
    documents: Array
    """An estimate, from the sample, of how many are about it or a concept below it."""
    synonyms: list[tuple[int, int, str]]
    """A row, and the key and form of another term for it."""
    related: list[tuple[int, int]]
    """Pairs of rows that are close in meaning, each row's closest first."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def names(self) -> tuple[Array, Array]:
        """The keys of the terms that name concepts, and the row that each names."""
        rows, keys = (np.array([one[column] for one in self.synonyms], np.int64) for column in range(2))
        return np.append(self.keys, keys), np.append(np.arange(len(self)), rows)

    def ancestor(self, rows: Array, marked: Array) -> Array:
        """Each row if it is marked, or else its nearest ancestor that is, or else -1."""
        while (rising := (rows >= 0) & ~marked[rows]).any():
            rows = np.where(rising, self.parents[rows], rows)
        return rows

    def with_ancestors(self, document: Array, rows: Array) -> tuple[Array, Array]:
        """Each document with each of its rows and their ancestors, once."""
        pairs = [np.zeros(0, np.int64)]
        while len(rows):
            pairs.append(document * len(self) + rows)
            document, rows = document[self.parents[rows] >= 0], self.parents[rows][self.parents[rows] >= 0]
        return np.divmod(np.unique(np.concatenate(pairs)), max(len(self), 1))


_NOTHING = np.zeros(0, np.int64)
NO_TREE = Tree(_NOTHING, _NOTHING, _NOTHING, [], _NOTHING, [], [])
TREE = record(
    Tree,
    ids=("ids", ARRAY),
    keys=("keys", ARRAY),
    parents=("parents", ARRAY),
    forms=("forms", JSON),
    documents=("documents", ARRAY),
    synonyms=("synonyms", JSON),
    related=("related", JSON),
)
