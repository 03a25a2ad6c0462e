"""Finds English named entities from a five-word window, far faster than the spaCy model it learned from."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.arrays import Array, Groups, find
from ..core.layout import ARRAY, record
from ..core.network import NETWORK, WEIGHT_STEP, Network
from ..core.packing import shipped
from ..text.analysis import Analysis
from ..text.tagger import Tag
from ..text.window import Window
from ..text.words import ZIPF_STEPS, Kind, Shape

OUTSIDE, BEGINS, CONTINUES = range(3)
"""A word that CONTINUES an entity takes the stop words and marks before it along: "Bank of England"."""

_TOKENS_AT_ONCE = 2048  # Their sums fit in the processor's cache.
_SLOT_BITS = 6
_LEANING = 0, 0, 0.5  # In log odds. A name that is wrongly cut gives two wrong values.


@dataclass(frozen=True)
class EntityTagger:
    features: Array
    """The sorted keys of those that it knows."""
    network: Network
    """`first` has a row for each, and a last one of zeros for all others."""

    def spans(self, analysis: Analysis) -> tuple[Array, Array]:
        """Each entity's first token, and its length."""
        tokens = candidates(analysis)
        rows = self.rows(features(analysis, tokens))
        roles = np.empty(len(tokens), np.int64)
        for at in range(0, len(tokens), _TOKENS_AT_ONCE):
            part = slice(at, at + _TOKENS_AT_ONCE)
            hidden = self.network.first.take(rows[:, part], axis=0).sum(axis=0, dtype=np.int16)
            roles[part] = (self.network.outputs(hidden * np.float32(WEIGHT_STEP)) + _LEANING).argmax(axis=1)
        return _joined(analysis, tokens[roles != OUTSIDE], roles[roles != OUTSIDE])

    def rows(self, keys: Array) -> Array:
        return find(self.features, keys.ravel()).reshape(keys.shape)


ENTITY_TAGGER = record(EntityTagger, features=("features", ARRAY), network=("network", NETWORK))


@cache
def english_entity_tagger() -> EntityTagger:
    return ENTITY_TAGGER.from_bytes(shipped("entities-en.npz"))


def is_nameable(kind: Array) -> Array:
    return (kind == Kind.CONTENT) | (kind == Kind.NUMBER)


def candidates(analysis: Analysis) -> Array:
    """The words that have capitals or are tagged as names, and the figures after them: "Boeing 747"."""
    passages = analysis.passages
    has_capitals = (passages.shape != Shape.LOWER) & (passages.shape != Shape.CASELESS)
    marked = (has_capitals | (analysis.tags == Tag.NAME)) & (passages.kind == Kind.CONTENT)
    marked[1:] |= marked[:-1] & (passages.kind[1:] == Kind.NUMBER) & ~passages.opens[1:]
    return np.flatnonzero(marked)


def features(analysis: Analysis, tokens: Array) -> Array:
    """Keys, with a column for each token."""
    passages = analysis.passages
    word = Window(passages, analysis.tags).at(tokens)
    near = [word.before, word, word.after]
    all_five = [word.before.before, *near, word.after.after]

    def cue(one: Window, column: int) -> Array:
        return np.where(one.exists, passages.words["cues"][:, column][passages.word[one.token]], 0)

    def look(one: Window) -> Array:
        return _combined(one.kind, one.tag, one.shape, np.where(one.exists, one.spelled_shape + 1, 0))

    def rarity(one: Window) -> Array:
        return _combined(one.kind, np.where(one.exists, one.zipf // (ZIPF_STEPS // 2) + 1, 0))

    case = _case_in_document(analysis)
    columns = [
        *(cue(one, 0) for one in all_five),
        *map(look, all_five),
        *(cue(one, 2) for one in near),
        *map(rarity, near),
        *(_combined(np.where(one.exists, case[one.token], 0), one.shape) for one in near),
        cue(word, 1),
        cue(word.before, 1),
        look(word.before) << 20 | look(word),
        look(word) << 20 | look(word.after),
        cue(word.before, 0) << 20 | look(word),
        cue(word, 0) << 20 | look(word.before),
        cue(word, 0) << 20 | look(word.after),
        look(all_five[0].before),
        look(all_five[-1].after),
        *_recurrence(word),
        _combined(word.width.clip(max=12), word.spelled_shape),
        _combined(word.is_attached & word.before.exists, word.after.is_attached & word.after.exists),
    ]
    return np.array(columns, np.int64) << _SLOT_BITS | np.arange(len(columns))[:, None]


def _combined(*small: Array) -> Array:
    """One number for several that are each under 32."""
    return sum((one.astype(np.int64) << 5 * place for place, one in enumerate(small)), np.zeros(1, np.int64))


def _recurrence(word: Window) -> list[Array]:
    """How often its document has the word after and before the same neighbour, and how often otherwise."""
    own = word.key ^ word.passages.document[word.token]
    times = [
        (same := Groups(keys)).sizes[same.index]
        for keys in (own, *(own * 3 ^ one.key * one.exists for one in (word.before, word.after)))
    ]
    return [
        _combined(together.clip(max=3), (times[0] - together).clip(max=2), other.is_capitalised)
        for together, other in zip(times[1:], (word.before, word.after), strict=True)
    ]


def _case_in_document(analysis: Analysis) -> Array:
    """For each token, whether its document has the word in lower case, with telling capitals, or both."""
    passages, words = analysis.passages, analysis.words
    same = Groups(words.term.astype(np.int64) * len(analysis.documents) + passages.document[words.start])
    shape = passages.shape[words.start]
    is_lower, is_told = shape == Shape.LOWER, (shape != Shape.LOWER) & (shape < Shape.CASELESS)
    case = np.zeros(len(passages), np.int64)
    case[words.start] = ((same.sum(is_lower) > 0) + 2 * same.sum(is_told).clip(max=2))[same.index]
    return case


def _joined(analysis: Analysis, tokens: Array, roles: Array) -> tuple[Array, Array]:
    passages = analysis.passages
    place = np.cumsum(is_nameable(passages.kind))[tokens]
    begins = roles == BEGINS
    begins[:1] = True
    begins[1:] |= (np.diff(place) > 1) | (np.diff(passages.passage[tokens]) > 0)
    start, last = tokens[begins], tokens[np.roll(begins, -1)]
    is_word = passages.kind[start] == Kind.CONTENT
    return start[is_word], (last + 1 - start)[is_word]
