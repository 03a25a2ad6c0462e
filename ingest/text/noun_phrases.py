"""Finds the spans of tokens that could be keyphrases: noun phrases and their parts."""

import numpy as np

from ..arrays import Array
from .occurrences import Mark, span_sums
from .passages import Passages
from .tagger import Tag
from .words import Kind, Shape, Trait

LONGEST = 6
_LONGEST_PART = 4


def noun_phrase_spans(passages: Passages, tags: Array) -> tuple[Array, Array, Array]:
    """The start, length and marks of each candidate."""
    traits = passages.of_words("traits")
    noun = tags <= Tag.NAME
    numeral = _numerals(passages, noun, traits)
    member = (tags <= Tag.PARTICIPLE) | numeral
    doubtful = (traits & Trait.VERBAL > 0) & (passages.kind == Kind.CONTENT) & ~member
    continues = member & _before(member) & ~passages.opens

    head = _spread(member & ~continues, continues & _before(traits & Trait.WEAK > 0), step=1)
    ending = noun | numeral
    tail = ending & ~_after(_spread(ending, _after(continues), step=-1) & continues)
    link = (passages.kind == Kind.LINK) & _before(tail) & _after(member & ~passages.opens)

    reachable = np.append((member | doubtful | link) & ~passages.opens, False)
    start, length, linked = _grow((member & ~numeral) | doubtful, reachable, link, ending | doubtful)
    is_tail = tail[start + length - 1]
    is_whole = head[start] & is_tail & (span_sums(doubtful, start, length) == 0)
    is_vague = span_sums((traits & Trait.VAGUE == 0) & (passages.kind == Kind.CONTENT), start, length) == 0
    marks = is_whole * Mark.WHOLE | is_tail * Mark.TAIL | linked * Mark.LINKED | is_vague * Mark.VAGUE
    kept = np.flatnonzero((is_whole | (length <= _LONGEST_PART)) & (is_tail | ~linked))
    return start[kept], length[kept], marks[kept]


def _grow(opening: Array, reachable: Array, link: Array, closing: Array) -> tuple[Array, Array, Array]:
    """Every span from an opening token to a closing one over reachable ones, with at most one link."""
    start = np.flatnonzero(opening)
    links = np.zeros(len(start), np.uint8)
    found = []
    for length in range(1, LONGEST + 1):
        end = start + (length - 1)
        links += link[end]
        closed = np.flatnonzero(closing[end] & (links < 2))
        found.append((start[closed], np.full(len(closed), length), links[closed] > 0))
        growing = np.flatnonzero(reachable[end + 1])
        start, links = start[growing], links[growing]
    start, length, linked = map(np.concatenate, zip(*found, strict=True))
    return start, length, linked


def _numerals(passages: Passages, noun: Array, traits: Array) -> Array:
    """Numbers that belong to a name, as in "Apollo 11" and "type 2 diabetes", and are not amounts."""
    width = passages.end - passages.start
    named = _before(noun & ((passages.shape == Shape.CAPITALISED) | (passages.shape == Shape.CAPITALS)))
    before_noun = _after(noun & ~passages.opens)
    of_name = named & (width <= 3) & ~before_noun
    of_kind = _before(noun & (traits & Trait.VAGUE > 0)) & (width == 1) & before_noun
    return (passages.kind == Kind.NUMBER) & ~passages.opens & (of_name | of_kind)


def _spread(marked: Array, receptive: Array, step: int) -> Array:
    """Passes the mark on to each receptive neighbour in one direction, and from there onwards."""
    neighbour = _before if step > 0 else _after
    for _ in range(_LONGEST_PART - 1):
        marked = marked | (receptive & neighbour(marked))
    return marked


def _before(marked: Array) -> Array:
    """Whether the token before is marked."""
    shifted = np.zeros_like(marked)
    shifted[1:] = marked[:-1]
    return shifted


def _after(marked: Array) -> Array:
    return _before(marked[::-1])[::-1].copy()
