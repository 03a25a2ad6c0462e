"""The shipped table of static vectors, for English words and for the pieces of other words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from ..core.arrays import Array
from ..core.packing import pack, shipped, unpack
from .vectors import ByteRows, Sparse, sparse_rows

CONTINUES = "##"
"""Starts a piece that cannot start a word."""

_LONGEST_WORD = 30
_REMEMBERED_WORDS = 200_000
_WORD = re.compile(r"[a-z][a-z0-9]*")


class WordPieces:
    """Cuts text into the longest pieces that a list has."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._rows = dict(zip(pieces, range(len(pieces)), strict=True))
        self._of_text = lru_cache(_REMEMBERED_WORDS)(self._cut_text)

    def counts(self, texts: Sequence[str]) -> Sparse:
        """A row for each text, with a column for each piece."""
        found = list(map(self._of_text, texts))
        starts = np.cumsum([0, *map(len, found)])
        columns = np.fromiter(chain.from_iterable(found), np.int32, starts[-1])
        return sparse_rows(np.ones(len(columns), np.float32), columns, starts, len(self.pieces))

    def _cut_text(self, text: str) -> tuple[int, ...]:
        text = text.lower()
        if (row := self._rows.get(text)) is not None and text.isalpha():
            return (row,)
        if not text.isascii():
            text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
        words = (word for word in _WORD.findall(text) if len(word) <= _LONGEST_WORD)
        return tuple(chain.from_iterable(map(self.of_word, words)))

    def of_word(self, word: str) -> list[int]:
        """Every letter and digit is a piece, so there is always a way."""
        rows, prefix = [], ""
        while word:
            end = len(word)
            while (row := self._rows.get(prefix + word[:end])) is None:
                end -= 1
            rows.append(row)
            word, prefix = word[end:], CONTINUES
        return rows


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
