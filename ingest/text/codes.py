"""Finds the words that stand for one case alone, such as a booking code."""

import numpy as np

from ..core.arrays import Array, find
from .passages import Passages
from .roles import Role
from .window import Window
from .words import Kind, Shape, Trait

_SHORTEST = 5


def find_codes(passages: Passages, tags: Array) -> Array:
    """Marks unknown words that look random, or that their document announces: "reference AB123"."""
    words = passages.words
    is_odd = (words["traits"] & Trait.NUMBERED > 0) | (words["shape"] == Shape.CAPITALS)
    is_odd &= (words["kind"] == Kind.CONTENT) & (
        (words["zipf"] == 0) | (words["traits"] & Trait.COMPOUND > 0)
    )
    word = Window(passages, tags).at(np.flatnonzero(is_odd.take(passages.word)))
    word = word.where(word.width >= _SHORTEST)
    before = word.before
    is_filler = (before.kind == Kind.MARK) | before.plays(Role.LINKING)
    is_announced = before.has(Trait.IDENTIFIER) | (is_filler & before.before.has(Trait.IDENTIFIER))
    is_announced &= (word.zipf == 0) | (word.has(Trait.NUMBERED) & (word.spelled_shape == Shape.CAPITALS))
    in_document = word.key ^ passages.document[word.token]
    marked = np.zeros(len(passages), bool)
    marked[word.token] = word.has(Trait.RANDOM) | (find(np.sort(in_document[is_announced]), in_document) >= 0)
    marked[_in_angle_brackets(Window(passages, tags))] = True
    return marked


def _in_angle_brackets(window: Window) -> Array:
    """A word in capitals that is set off so, as "<BDEP>" is, labels what stands before it."""
    passages, text = window.passages, window.passages.text
    word = window.at(np.flatnonzero((passages.words["shape"] == Shape.CAPITALS).take(passages.word)))
    word = word.where((word.before.kind == Kind.MARK) & word.is_attached & (word.kind == Kind.CONTENT))
    bounds = zip(passages.start[word.token].tolist(), passages.end[word.token].tolist(), strict=True)
    return word.token[np.array([text[start - 1] + text[end] == "<>" for start, end in bounds], bool)]
