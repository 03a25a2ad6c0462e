"""Tags parts of speech from a five-word window, a hundred times as fast as the spaCy model it learned from."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd

import numpy as np

from ..arrays import Array, Groups, find
from ..network import WEIGHT_STEP, Network
from ..packing import from_arrays, pack, to_arrays, unpack
from .passages import Passages
from .words import Kind, Shape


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

_TOKENS_AT_ONCE = 2048  # Their hidden layer fits in the processor's cache.


@dataclass(frozen=True)
class Tagger:
    cues: Array
    """The sorted hashes of the words and endings it knows."""
    network: Network
    """`first` has a row for each offset and cue, offset first."""

    @cached_property
    def _by_cue(self) -> Array:
        by_offset = self.network.first.reshape(len(OFFSETS), FIXED_CUES + len(self.cues), -1)
        return np.ascontiguousarray(by_offset.transpose(1, 0, 2))

    def tag(self, passages: Passages) -> Array:
        """A `Tag` for each token. Only content words are told apart; the rest are OTHER."""
        word_cues, neighbours = self.inputs(passages)
        by_word = self._by_cue.take(word_cues[:, 0], axis=0)
        for column in word_cues.T[1:]:
            by_word += self._by_cue.take(column, axis=0)
        by_word = by_word.reshape(len(word_cues) * len(OFFSETS), -1)
        rows = [words * len(OFFSETS) + offset for offset, words in enumerate(neighbours)]
        content = np.flatnonzero(passages.kind == Kind.CONTENT)
        tags = np.full(len(passages), Tag.OTHER, np.uint8)
        for at in range(0, len(content), _TOKENS_AT_ONCE):
            part = slice(at, at + _TOKENS_AT_ONCE)
            hidden = reduce(iadd, (by_word.take(row[part], axis=0) for row in rows))
            tags[content[part]] = self.network.outputs(hidden * np.float32(WEIGHT_STEP)).argmax(axis=1)
        return tags

    def inputs(self, passages: Passages) -> tuple[Array, list[Array]]:
        """The cues of each distinct word, and for each offset the word found there from each content token.

        A word that is seen with its case untold gets a second row, and the last row is the edge of a passage.
        """
        words = passages.words
        known = find(self.cues, words["cues"].ravel()).reshape(-1, 3)
        cues = np.column_stack([np.where(known < 0, UNKNOWN, known + FIXED_CUES), words["shape"]])
        is_untold = passages.shape == Shape.UNTOLD
        untold = Groups(passages.word[is_untold])
        cues = np.concatenate([cues, cues[untold.keys], [[EDGE] * 4]])
        cues[len(words) : -1, 3] = Shape.UNTOLD
        word = passages.word.copy()
        word[is_untold] = len(words) + untold.index

        # Two edges before each passage keep every window inside its own.
        place = np.arange(len(word)) + 2 * (passages.passage + 1)
        spaced = np.full(place[-1] + 3 if len(place) else 0, len(cues) - 1, np.int32)
        spaced[place] = word
        centre = place[passages.kind == Kind.CONTENT]
        return cues, [spaced.take(centre + offset) for offset in OFFSETS]

    def to_bytes(self) -> bytes:
        return pack(to_arrays(self), compress=True)

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Tagger":
        return from_arrays(cls, unpack(packed))
