"""Finds where a text defines an acronym: "magnetic resonance imaging (MRI)"."""

import re
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from .occurrences import span_keys
from .passages import Passages
from .words import Kind, Shape

_LETTERS = 2, 8
_SPARE_WORDS = 3  # For the likes of "of" and "and", which give no letter.


@dataclass(frozen=True)
class Definitions:
    acronym: Array
    """The acronym's key."""
    meaning: Array
    """The key of what it stands for, which is the span `start`, `length`."""
    start: Array
    length: Array


def find_definitions(passages: Passages) -> Definitions:
    at = np.flatnonzero(passages.kind[:-2] == Kind.OPENING) + 1
    shape = passages.words["shape"][passages.word[at]]
    at = at[(passages.kind[at] == Kind.CONTENT) & ((shape == Shape.CAPITALS) | (shape == Shape.MIXED))]
    at = at[~passages.opens[at]]
    length = np.array([_words_abbreviated(passages, token) for token in at.tolist()], np.int64)
    at, length = at[length > 0], length[length > 0]
    start = at - 1 - length
    return Definitions(
        passages.word_keys[passages.word[at]], span_keys(passages, start, length), start, length
    )


def _words_abbreviated(passages: Passages, token: int) -> int:
    """The fewest words before the bracket that spell the acronym, each giving its first letter, or 0."""
    text, bracket = passages.text, token - 1
    letters = re.sub(r"\W", "", text[passages.start[token] : passages.end[token]].removesuffix("s")).lower()
    if not _LETTERS[0] <= len(letters) <= _LETTERS[1] or text[passages.end[token]] not in "),;":
        return 0
    words: list[tuple[str, bool]] = []
    for row in range(bracket - 1, max(bracket - 1 - len(letters) - _SPARE_WORDS, -1), -1):
        kind = passages.kind[row]
        if (
            passages.opens[row + 1]
            or kind > Kind.NUMBER
            or (not words and kind in (Kind.FUNCTION, Kind.LINK))
        ):
            break
        words.insert(0, (text[passages.start[row] : passages.end[row]].lower(), kind == Kind.CONTENT))
        is_longer = passages.start[bracket] - passages.start[row] > 2 * len(letters)
        if kind == Kind.CONTENT and is_longer and _spells(letters, words):
            return len(words)
    return 0


def _spells(letters: str, words: list[tuple[str, bool]]) -> bool:
    if not words:
        return not letters
    (word, counts), rest = words[0], words[1:]
    if not counts and _spells(letters, rest):
        return True
    if not letters or word[0] != letters[0]:
        return False
    position = 0
    for used in range(1, len(letters) + 1):
        if _spells(letters[used:], rest):
            return True
        if used == len(letters) or (position := word.find(letters[used], position + 1)) < 0:
            break
    return False
