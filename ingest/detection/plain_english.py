"""Tells plain English by how common its words are, at a small part of the detector's cost."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

import numpy as np

from ...mappings.languages import ENGLISH
from ..core.arrays import Array
from ..text.frequency import zipf_frequencies

# English words have a mean Zipf frequency of about 5.3 in English, and those of other languages 3 at most.
# A text is English if its words' sum is at least so much a word, and so much more. All are in tenths.
_AMONG_ENGLISH, _AMONG_OTHERS = (39, -50), (42, 70)
_TENTHS = 10
_LEAST_ASCII_SHARE = 0.6  # Of the bytes of a text in Latin letters.
_KNOWN_WORDS, _TABLE_BITS = 100_000, 22

_SPACE, _LAST_ASCII = ord(" "), 127
_ONLY_LETTERS = bytes(
    ord(chr(code).lower()) if code <= _LAST_ASCII and (chr(code).isalpha() or chr(code) == "'") else _SPACE
    for code in range(_LAST_ASCII + 1)
) + bytes(range(_LAST_ASCII + 1, 256))
_HASHED_BYTES = 8
_MASKS = np.array([256**length - 1 for length in range(_HASHED_BYTES + 1)], np.uint64)
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


def letters(text: str) -> str:
    """In lower case, and without figures and marks."""
    return " ".join(_encoded(text.lower()).translate(_ONLY_LETTERS).decode().split())


def are_plain_english(texts: Sequence[str], *, among_english: bool) -> Array:
    """`among_english`, a short text gets the benefit of the doubt. The texts are cleaned, so have no NUL."""
    if not texts:
        return np.zeros(0, bool)
    joined = _encoded("\0".join(texts))
    codes = np.frombuffer(joined, np.uint8)
    bounds = np.concatenate([[0], np.flatnonzero(codes == 0), [len(codes)]])
    starts, slots = _words(joined)
    usual, least = _AMONG_ENGLISH if among_english else _AMONG_OTHERS
    running = np.concatenate([[0], np.cumsum(_frequencies().take(slots).astype(np.int64) - usual)])
    excess = np.diff(running[np.searchsorted(starts, bounds)])
    # A sentence of Chinese would pass for one unknown word.
    foreign_bytes = np.diff(np.searchsorted(np.flatnonzero(codes > _LAST_ASCII), bounds))
    is_latin = foreign_bytes <= (1 - _LEAST_ASCII_SHARE) * np.diff(bounds)
    return excess >= np.where(is_latin, least, max(least, 0))


def _encoded(text: str) -> bytes:
    return text.replace("’", "'").encode(errors="replace")


def _words(text: bytes) -> tuple[Array, Array]:
    """Where each word starts, and its slot in the table: a hash of its first and last bytes."""
    padded = b" " + text.translate(_ONLY_LETTERS) + b" " * _HASHED_BYTES
    is_letter = np.frombuffer(padded, np.uint8) != _SPACE
    starts, ends = (np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1).reshape(-1, 2).T
    windows = np.ndarray(len(padded) - _HASHED_BYTES + 1, "<u8", padded, strides=(1,))
    masks = _MASKS.take(np.minimum(ends - starts, _HASHED_BYTES))
    first, last = windows[starts] & masks, windows[np.maximum(starts, ends - _HASHED_BYTES)] & masks
    hashes = (first * _MIXERS[0] + last) * _MIXERS[1]
    return starts - 1, (hashes >> np.uint64(64 - _TABLE_BITS)).astype(np.intp)


@cache
def _frequencies() -> Array:
    """By slot. The odd word that shares one with a commoner word does no harm to a sum."""
    zipf = zipf_frequencies(ENGLISH)
    known = [word for word in islice(zipf, _KNOWN_WORDS) if word.replace("'", "").isalpha()]
    tenths = np.rint(np.fromiter(map(zipf.__getitem__, known), float, len(known)) * _TENTHS).astype(np.uint8)
    table = np.zeros(2**_TABLE_BITS, np.uint8)
    np.maximum.at(table, _words(" ".join(known).encode())[1], tenths)
    return table
