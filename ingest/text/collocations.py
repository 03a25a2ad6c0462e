"""Spans that are names only if they recur: "ISO 27001 audit", "Cyber Monday", but not "in Paris Monday"."""

import numpy as np

from ..core.arrays import Array
from .passages import Passages
from .roles import Role
from .tagger import Tag
from .window import Window
from .words import Kind, Shape, Trait

LONGEST_MODEL_NUMBER = 5
_MOST_WORDS_BEFORE = 2


def tentative_spans(passages: Passages, tags: Array) -> tuple[Array, Array]:
    """The start and length of each name that a number or a capitalised stop word may belong to."""
    window = Window(passages, tags)
    is_small = (passages.kind == Kind.NUMBER) | (
        (passages.kind == Kind.FUNCTION) & (passages.shape != Shape.LOWER)
    )
    word = window.at(np.flatnonzero(is_small))
    word = word.where(word.before.is_noun | (word.after.is_noun & _may_open_a_name(word)))
    word = word.where(
        ~passages.in_table[word.token]
        & ~word.plays(Role.HONORIFIC)
        & ~(word.is_attached & word.before.exists)
    )
    before, after = word.before, word.after

    is_name = before.is_noun & before.is_capitalised
    numbers = word.is_figure & (word.width <= LONGEST_MODEL_NUMBER) & ~before.has(Trait.IDENTIFIER)
    counts = after.is_noun & (~is_name | after.has(Trait.PLURAL))
    numbers &= before.is_noun & ~counts & (after.kind != Kind.NUMBER)
    is_told = (word.shape == Shape.CAPITALISED) & ~word.plays(Role.DEFINITE + Role.PRONOUN)
    closes = is_name & (is_told | word.has(Trait.LETTER)) & ~(word.has(Trait.CALENDAR) & after.is_figure)
    closes &= ~word.plays(Role.SPEAKER) | (before.shape == Shape.CAPITALISED)
    ending = word.where((numbers | closes) & ~before.has(Trait.VAGUE))

    first = ending.before
    for _ in range(_MOST_WORDS_BEFORE):
        grows = first.is_capitalised & (first.before.tag == Tag.NAME) & first.before.is_capitalised
        first = window.at(first.token - grows)
    opening = word.token[
        _may_open_a_name(word) & (is_told | ~before.exists) & after.is_noun & after.is_capitalised
    ]
    return (
        np.concatenate([first.token, opening]),
        np.concatenate([ending.token + 1 - first.token, np.full(len(opening), 2)]),
    )


def _may_open_a_name(word: Window) -> Array:
    """A stop word that is also a name, or has a capital in the middle of a clause: "Under Armour"."""
    before = word.before
    in_clause = (before.kind <= Kind.LINK) & (before.shape == Shape.LOWER)
    is_marked = in_clause & (word.shape == Shape.CAPITALISED) & (word.kind == Kind.FUNCTION)
    return word.has(Trait.HOMOGRAPH) | (is_marked & ~word.plays(Role.INDEFINITE + Role.SPEAKER))
