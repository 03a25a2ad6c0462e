"""Tags parts of speech from a five-word window, far faster than the spaCy model it learned from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import iadd

import numpy as np

from ..core.arrays import Array, Groups, find, run_starts
from ..core.layout import ARRAY, record
from ..core.network import NETWORK, WEIGHT_STEP, Network
from .passages import Passages
from .words import Kind, Shape, Trait


class Tag:
    NOUN, NAME, ADJECTIVE, PARTICIPLE, VERB, ADVERB, OTHER = range(7)
    """PARTICIPLE: a verb that modifies a noun, as in "distributed systems"."""


TAGS = Tag.OTHER + 1
OFFSETS = (-2, -1, 0, 1, 2)
SHAPES = Shape.UNTOLD + 1
EDGE = SHAPES
UNKNOWN = EDGE + 1
FIXED_CUES = UNKNOWN + 1
"""The shapes, the edge of a passage and an unknown cue come before the cues of words."""

SHAPE_CUE = 3
"""The column of a word's shape, after the hashes of the word and of its two endings."""

_SUBJECT_WORDS = (2, 3)
_VERB_DOUBT = 8  # In log odds.
_WORDS_AT_ONCE, _TOKENS_AT_ONCE = 512, 2048  # Their sums fit in the processor's cache.


@dataclass(frozen=True)
class Tagger:
    cues: Array
    """The sorted hashes of the words and endings it knows."""
    network: Network
    """`first` has a row for each cue and offset, cue first."""

    def tag(self, passages: Passages) -> Array:
        """A `Tag` for each token. Only content words are told apart; the rest are OTHER."""
        word_cues, neighbours = self.inputs(passages)
        by_cue = self.network.first.reshape(FIXED_CUES + len(self.cues), -1)
        parts = (word_cues[at : at + _WORDS_AT_ONCE].T for at in range(0, len(word_cues), _WORDS_AT_ONCE))
        by_word = np.concatenate([_summed(by_cue, part) for part in parts])
        by_word = by_word.reshape(len(word_cues) * len(OFFSETS), -1)
        rows = [words * len(OFFSETS) + offset for offset, words in enumerate(neighbours)]
        content = np.flatnonzero(passages.kind == Kind.CONTENT)
        tags = np.full(len(passages), Tag.OTHER, np.uint8)
        outputs = np.empty((len(content), TAGS), np.float32)
        for at in range(0, len(content), _TOKENS_AT_ONCE):
            part = slice(at, at + _TOKENS_AT_ONCE)
            hidden = _summed(by_word, (row[part] for row in rows))
            outputs[part] = self.network.outputs(hidden * np.float32(WEIGHT_STEP))
        tags[content] = outputs.argmax(axis=1)
        tags[_missing_verbs(passages, tags, content, outputs)] = Tag.VERB
        return tags

    def inputs(self, passages: Passages) -> tuple[Array, list[Array]]:
        """The cues of each distinct word, and for each offset the word found there from each content token.

        A word that is seen with its case untold gets a second row, and the last row is the edge of a passage.
        """
        words = passages.words
        known = find(self.cues, words["cues"].ravel()).reshape(-1, SHAPE_CUE)
        cues = np.column_stack([np.where(known < 0, UNKNOWN, known + FIXED_CUES), words["shape"]])
        is_untold = passages.shape == Shape.UNTOLD
        untold = Groups(passages.word[is_untold])
        cues = np.concatenate([cues, cues[untold.keys], [[EDGE] * (SHAPE_CUE + 1)]])
        cues[len(words) : -1, SHAPE_CUE] = Shape.UNTOLD
        word = passages.word.copy()
        word[is_untold] = len(words) + untold.index

        # Two edges before each passage keep every window inside its own.
        place = np.arange(len(word)) + 2 * (passages.passage + 1)
        spaced = np.full(place[-1] + max(OFFSETS) + 1 if len(place) else 0, len(cues) - 1, np.int32)
        spaced[place] = word
        centre = place[passages.kind == Kind.CONTENT]
        return cues, [spaced.take(centre + offset) for offset in OFFSETS]

    def to_bytes(self) -> bytes:
        return _TAGGER.to_bytes(self, compress=True)

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Tagger":
        return _TAGGER.from_bytes(packed)


_TAGGER = record(Tagger, cues=("cues", ARRAY), network=("network", NETWORK))


def _summed(table: Array, choices: Iterable[Array]) -> Array:
    return reduce(iadd, (table.take(rows, axis=0) for rows in choices))


def _missing_verbs(passages: Passages, tags: Array, content: Array, outputs: Array) -> Array:
    """A window cannot see that "fuel cells leak." has no other verb. Finds the likeliest one."""
    passage, traits = passages.passage, passages.traits
    lacks_verb = np.zeros(len(passages), bool)
    lacks_verb[passage[passages.kind == Kind.SENTENCE_END]] = True
    lacks_verb[passage[(tags == Tag.VERB) | (traits & Trait.AUXILIARY > 0) | passages.in_title]] = False
    rows = np.flatnonzero(lacks_verb[passage[content]])
    token = content[rows]
    # A subject of a few words comes first, and agrees with it. "Heat pumps." is a heading.
    place = token - np.flatnonzero(passages.opens)[passage[token]]
    is_plural, follows_plural = traits[token] & Trait.PLURAL > 0, traits[token - 1] & Trait.PLURAL > 0
    has_article = passages.kind[token - place] == Kind.FUNCTION
    agrees = np.where(follows_plural, ~is_plural, is_plural & has_article) & (tags[token - 1] == Tag.NOUN)
    doubt = outputs[rows].max(axis=1) - outputs[rows, Tag.VERB]
    likely = np.flatnonzero(agrees & np.isin(place - has_article, _SUBJECT_WORDS) & (doubt < _VERB_DOUBT))
    token = token[likely[np.lexsort((doubt[likely], passage[token[likely]]))]]
    return token[run_starts(passage[token])]
