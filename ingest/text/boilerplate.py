"""Passages that many documents begin or end with: signatures, disclaimers, page headers."""

import numpy as np

from ..core.arrays import Array, Groups, ranges, run_lengths
from ..core.counts import DOCUMENTS, CountTable
from .passages import Passages
from .words import Kind, keys_of

LEAST_REPEATS = 5
_OPENING, _CLOSING = 3, 12
# Reprints of a whole text repeat every passage alike. Boilerplate repeats more than the text it comes with.
_TIMES_THE_REST = 3
_MIX = np.uint64(0xBF58476D1CE4E5B9)
_MIX_SHIFT = np.uint64(29)


class EdgePassages:
    """The passages of two or more content words near either end of each document's text."""

    def __init__(self, passages: Passages) -> None:
        self._tokens = len(passages)
        start = np.flatnonzero(passages.opens)
        document = passages.document[start]
        first, last = np.searchsorted(start, [passages.body_start, passages.document_start[1:]])
        place = np.arange(len(start)) - first[document]
        at_edge = (place >= 0) & ((place < _OPENING) | (place >= (last - first)[document] - _CLOSING))
        content = passages.kind == Kind.CONTENT
        rows = np.flatnonzero(at_edge & (np.add.reduceat(content, start, dtype=np.int32) >= 2))

        # Numbers and marks are left out, since dates and page numbers change within the same footer.
        hashes = passages.words["hash"]
        hashes = (hashes ^ hashes >> _MIX_SHIFT) * _MIX * (passages.words["kind"] <= Kind.LINK)
        self.key = keys_of(np.add.reduceat(hashes[passages.word] * (passages.kind <= Kind.LINK), start)[rows])
        self.start, self.length = start[rows], run_lengths(start, len(passages))[rows]
        self.document = document[rows]

    def counts(self) -> CountTable:
        once_a_document = Groups(self.key ^ self.document).member
        return CountTable.of(self.key[once_a_document], {DOCUMENTS: np.ones(len(once_a_document), np.int64)})

    def boilerplate(self, repeated: CountTable) -> Array:
        """Marks the tokens of the passages that the collection repeats."""
        repeats = repeated.at(self.key)[DOCUMENTS]
        by_document = Groups(self.document)
        rest = by_document.min(repeats)[by_document.index]
        rows = np.flatnonzero((repeats > 0) & (repeats >= _TIMES_THE_REST * rest))
        marked = np.zeros(self._tokens, bool)
        marked[ranges(self.start[rows], self.length[rows])] = True
        return marked
