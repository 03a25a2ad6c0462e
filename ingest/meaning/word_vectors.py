"""The shipped table of static vectors, for English words and for the pieces of other words."""

import re
import struct
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from ..core.arrays import Array
from ..core.memory import RecordMemory
from ..core.packing import pack, shipped, unpack
from .vectors import ByteRows, Sparse, sparse_rows

CONTINUES = "##"
"""Starts a piece that cannot start a word."""

_LONGEST_WORD = 30
_MOST_PIECES = 8  # Of one word of a document. With more it is gibberish.
_pack = struct.Struct(f"{_MOST_PIECES}H").pack
_NO_PIECE = 2**16 - 1
_PADDING = [_NO_PIECE] * _MOST_PIECES
_WORD = re.compile(r"[a-z][a-z0-9]*")


class WordPieces:
    """Cuts text into the longest pieces that a list has."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._opening = dict(zip(pieces, range(len(pieces)), strict=True))
        self._continuing = {
            piece.removeprefix(CONTINUES): row
            for piece, row in self._opening.items()
            if piece.startswith(CONTINUES)
        }
        self._longest_continuing = max(map(len, self._continuing))

    def counts(self, texts: Sequence[str]) -> Sparse:
        """A row for each text, with a column for each piece."""
        found = list(map(self.of_text, texts))
        columns, starts = np.fromiter(chain.from_iterable(found), np.int32), np.cumsum([0, *map(len, found)])
        return sparse_rows(np.ones(len(columns), np.float32), columns, starts, len(self.pieces))

    def of_word(self, word: str) -> list[int]:
        """Every letter and digit is a piece, so there is always a way."""
        rows, pieces, start, end = [], self._opening, 0, len(word)
        while start < len(word):
            while word[start:end] not in pieces:
                end -= 1
            rows.append(pieces[word[start:end]])
            pieces, start, end = self._continuing, end, min(len(word), end + self._longest_continuing)
        return rows

    def of_text(self, text: str) -> list[int]:
        if (row := self._opening.get(text := text.lower())) is not None and text.isalpha():
            return [row]
        if not text.isascii():
            text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
        elif text.isalpha() and len(text) <= _LONGEST_WORD:
            return self.of_word(text)
        return [
            row for word in _WORD.findall(text) if len(word) <= _LONGEST_WORD for row in self.of_word(word)
        ]


class WordVectors:
    """A text's vector is the sum of its pieces'. The longer a piece's vector, the more it says."""

    def __init__(self, packed: bytes) -> None:
        arrays = unpack(packed)
        self._pieces = WordPieces(arrays["pieces"].tobytes().decode().split())
        self._steps, self._scale = arrays["steps"], arrays["scale"][:, 0]
        self._spellings = RecordMemory(_MOST_PIECES * np.dtype(np.uint16).itemsize)

    @staticmethod
    def packed(pieces: Sequence[str], vectors: Array) -> bytes:
        rows = ByteRows.of(vectors)
        return pack(
            {
                "pieces": np.frombuffer(" ".join(pieces).encode(), np.uint8),
                "steps": rows.steps,
                "scale": rows.scale,
            }
        )

    def of(self, texts: Sequence[str]) -> Array:
        """A row for each word or short text. One with no Latin letter gets zeros."""
        return self._sums(self._pieces.counts(texts))

    def of_word(self, word: str) -> Array:
        """The same for one, without the cost of a sparse matrix."""
        rows = self._pieces.of_text(word)
        return self._scale[rows] @ self._steps[rows]

    def of_counts(self, counts: Sparse, keys: Array, spelled: Callable[[Array], Iterable[str]]) -> Array:
        """A row for each document, given its weights of the spellings with these keys.

        `spelled` gives the text of some columns, and is asked only for those that are new.
        """

        def cut(new: Array) -> bytes:
            found = map(self._pieces.of_text, spelled(new))
            return b"".join([_pack(*(rows + _PADDING)[:_MOST_PIECES]) for rows in found])

        pieces = self._spellings.records(keys, cut).view(np.uint16)
        cells = np.flatnonzero(pieces != _NO_PIECE)
        starts = np.searchsorted(cells, np.arange(len(keys) + 1) * _MOST_PIECES).astype(np.int32)
        ones, columns = np.ones(len(cells), np.float32), pieces[cells].astype(np.int32)
        return self._sums(counts @ sparse_rows(ones, columns, starts, len(self._scale)))

    def _sums(self, weights: Sparse) -> Array:
        """Given a column for each piece. Only the vectors that are used are unpacked."""
        is_used = np.zeros(len(self._scale), bool)
        is_used[weights.indices] = True
        columns = (np.cumsum(is_used, dtype=np.int32) - 1).take(weights.indices)
        steps = self._steps.compress(is_used, axis=0).astype(np.float32)
        scaled = weights.data * self._scale.take(weights.indices)
        return sparse_rows(scaled, columns, weights.indptr, len(steps)) @ steps


@cache
def word_vectors() -> WordVectors:
    return WordVectors(shipped("word-vectors-en.npz"))
