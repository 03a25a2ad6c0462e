"""Broad headings, for subjects that documents are about but seldom name."""

import numpy as np

from ..core.arrays import Array
from ..core.packing import shipped
from ..corpus.curator import phrase_keys
from ..meaning.features import TextFeatures
from ..meaning.vectors import Sparse, unit
from ..meaning.word_vectors import word_vectors
from ..text.analysis import Analyser
from .cover import excess_cover, ramp
from .wording import Wording

_OWN_WORDS = 0.5  # Against the words that show its sense: a "library" can be of books or of code.
_UNRELATED, _CLOSE = 0.33, 0.7  # Cosines with a group.
_LEAST_SUPPORT, _USUAL_SUPPORT, _SUPPORT_WEIGHT = 0.07, 0.25, 0.45
_BEHIND = 0.03, 0.4  # How far behind the best a narrow heading is when it starts to lose, and has lost.
# With no word vectors: the support that is plain, in documents of so many distinct words.
_PLAIN_SUPPORT, _FULL_LENGTH, _LEAST_LENGTH = 1.0, 120, 30
_AND = {"en": " and ", "de": " und ", "fr": " et ", "es": " y "}  # Of each language that has headings.


class HeadingNames:
    def __init__(self, features: TextFeatures, analyser: Analyser) -> None:
        code, self._has_vectors = analyser.code, analyser.code == "en"
        text = shipped(f"headings-{code}.txt").decode() if code in _AND else ""
        lines = [line for line in text.splitlines() if not line.startswith("#")]
        self.forms = [line.partition(":")[0].strip() for line in lines]
        self.lines = dict(zip(self.forms, lines, strict=True))
        self.keys = phrase_keys(self.forms, analyser)[0]
        is_broad = np.array([not line.startswith(" ") for line in lines], bool)
        self.broader = np.maximum.accumulate(np.arange(len(lines)) * is_broad)
        """The row of the heading that each falls under, or else its own."""
        halves = {
            half: row
            for row, form in enumerate(self.forms)
            if _AND[code] in form
            for half in form.split(_AND[code])
        }
        self.halves = dict(zip(phrase_keys(list(halves), analyser)[0].tolist(), halves.values(), strict=True))
        """The key of each half of a heading such as "returns and refunds", and that heading's row."""

        sense = unit(word_vectors().of([line.partition(":")[2] for line in lines]))
        self.vectors = unit(_OWN_WORDS * unit(word_vectors().of(self.forms)) + sense)
        words = Wording.of(lines, analyser).matrix(features.keys)
        self._lengths = np.diff(features.counts.indptr)
        self._first_word, self._has_word = words.indptr, features.counts[:, words.indices].sign()

    def truth(self, members: Sparse, centres: Array) -> Array:
        """One word in common may be a pun, as "card" is on "board games", so the others must support it."""
        cover, support = excess_cover(self._has_word, members), np.zeros((len(centres), len(self.forms)))
        if len(worded := np.flatnonzero(np.diff(self._first_word))):
            total, most = (
                join.reduceat(cover, self._first_word[worded], axis=1) for join in (np.add, np.maximum)
            )
            support[:, worded] = (total - most).clip(0)
        if self._has_vectors:
            evidence = centres @ self.vectors.T + _SUPPORT_WEIGHT * np.log(
                (1 + support) / (1 + _USUAL_SUPPORT)
            )
        else:
            length = (members @ self._lengths / members.sum(axis=1).clip(1)).clip(_LEAST_LENGTH, _FULL_LENGTH)
            usual = _PLAIN_SUPPORT * length[:, None] / _FULL_LENGTH
            evidence = _CLOSE * np.sqrt(support / usual)
        evidence *= support >= _LEAST_SUPPORT
        # Narrow headings are rivals: what is plainly about cars is not about motor racing.
        is_narrow = self.broader != np.arange(len(self.forms))
        behind = (evidence * is_narrow).max(axis=1, keepdims=True, initial=0) - evidence
        return ramp(evidence, _UNRELATED, _CLOSE) * (1 - is_narrow * ramp(behind, *_BEHIND))
