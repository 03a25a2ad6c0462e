"""The shipped table of static vectors, for English words and for the pieces of other words."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from functools import cache

import numpy as np

from ..core.arrays import Array
from ..core.packing import pack, shipped, unpack
from .vectors import ByteRows, Sparse, sparse_rows

CONTINUES = "##"
"""Starts a piece that cannot start a word."""

_LONGEST_WORD = 30
_REMEMBERED_WORDS = 300_000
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
        self._remembered: dict[str, bytes] = {}

    def counts(self, texts: Sequence[str]) -> Sparse:
        """A row for each text, with a column for each piece."""
        if len(self._remembered) > _REMEMBERED_WORDS:
            self._remembered = {}
        # Packed rows are joined with no Python step for each, and are no work for the garbage collector.
        known = self._remembered
        known.update(
            {text: array("i", self._of_text(text.lower())).tobytes() for text in texts if text not in known}
        )
        found = list(map(known.__getitem__, texts))
        columns = np.frombuffer(b"".join(found), np.intc)
        starts = np.cumsum([0, *map(len, found)]) // columns.itemsize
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

    def _of_text(self, text: str) -> list[int]:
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
        counts = self._pieces.counts(texts)
        used = counts.indices
        scaled = sparse_rows(self._scale[used], np.arange(len(used)), counts.indptr, len(used))
        return scaled @ self._steps.take(used, axis=0).astype(np.float32)


@cache
def word_vectors() -> WordVectors:
    return WordVectors(shipped("word-vectors-en.npz"))
