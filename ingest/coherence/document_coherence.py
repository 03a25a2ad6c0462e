"""How well a document belongs in its collection, from 0 to 1."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, find, lookup
from ..core.counts import DOCUMENTS
from ..core.layout import ARRAY, record
from ..core.network import probability
from ..corpus.domain_model import DomainModel
from ..keyphrases.keyphrases import Keyphrases
from ..methods.keyness import keyness
from ..text.occurrences import Pairs
from ..text.words import ZIPF_STEPS

_WEIGHTS = np.array([0.1, 0.25, 0.3, 0.35])  # Of the columns of `CoherenceSigns.signs`.
_HALF_COHERENT = 10
_STEPS = 1000  # Sums over documents are of whole numbers, so that their order cannot matter.
_SLOPE, _TYPICAL_ODDS = 1.1, 0.85
_LEAST_OTHERS = 0.1  # How many other documents a word of only one counts as being in.
_KEYNESS_ALLOWANCE = 0.2
_QUANTILES = 0.16, 0.5, 0.84  # The median, and one standard deviation to each side.
_FEW_DOCUMENTS, _LEAST_SPREAD = 10, 0.02
_VOTE_RANGE = -3, 1  # In deviations. A stranger says more about its words than a typical document does.
_STANDING_DOUBT = 3


@dataclass(frozen=True)
class CoherenceSigns:
    signs: Array
    """A row for each document. Its columns are the domain coherence of its keyphrases, and how much of its
    vocabulary is of the domain model, is shared with other documents, and is commoner here than at large."""
    document: Array
    """With `word`: each document's distinct words, as rows of `Statistics.words`, or -1."""
    word: Array

    @classmethod
    def of(cls, keyphrases: Keyphrases, domain: DomainModel) -> "CoherenceSigns":
        """A document with no candidates, such as one in another language, is given no words."""
        analysis, statistics = keyphrases.candidates.analysis, keyphrases.candidates.statistics
        passages, documents = analysis.passages, len(analysis.documents)
        is_wanted = np.bincount(keyphrases.candidates.pairs.document, minlength=documents) > 0
        words = analysis.words.where(is_wanted[passages.document[analysis.words.start]])
        pairs = Pairs(words, passages)
        word = find(statistics.words.keys, words.keys)[pairs.term]

        spread = lookup(statistics.words[DOCUMENTS], word, 1)
        zipf = passages.words["zipf"][passages.word[words.start[pairs.first]]] / ZIPF_STEPS
        special = keyness(np.maximum(spread - 1, _LEAST_OTHERS) / max(statistics.tokens, 1), zipf)
        of_words = (
            (find(np.sort(domain.words), words.keys) >= 0)[pairs.term],
            np.log(spread),
            np.log(spread) * (special + _KEYNESS_ALLOWANCE).clip(-1, 1),
        )
        fits = lookup(domain.coherence, keyphrases.candidates.row[keyphrases.rows]).clip(0)
        signs = [_means(keyphrases.document, fits / (fits + _HALF_COHERENT), documents)]
        signs += [_means(pairs.document, values, documents) for values in of_words]
        return cls(np.column_stack(signs), pairs.document, word)

    @classmethod
    def total(cls, parts: list["CoherenceSigns"]) -> "CoherenceSigns":
        offsets = np.cumsum([0] + [len(part.signs) for part in parts])
        return cls(
            np.concatenate([part.signs for part in parts]),
            np.concatenate([part.document + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.word for part in parts]),
        )

    @property
    def has_words(self) -> Array:
        return np.bincount(self.document, minlength=len(self.signs)) > 0

    def compact(self) -> "CoherenceSigns":
        """Of the documents that have words."""
        number = np.cumsum(self.has_words, dtype=np.int32) - 1
        return CoherenceSigns(self.signs[self.has_words], number[self.document], self.word.astype(np.int32))

    def word_standing(self, standing: Array) -> Array:
        """The mean `standing` of each document's words."""
        return _means(self.document, lookup(standing, self.word), len(self.signs))


@dataclass(frozen=True)
class Scale:
    """Measures values from their median in the collection, in deviations that outliers do not widen."""

    centre: Array
    spread: Array

    @classmethod
    def of(cls, values: Array) -> "Scale":
        low, centre, high = np.quantile(values, _QUANTILES, axis=0)
        # A few documents, or many alike, differ by too little to call any a stranger.
        return cls(centre, np.maximum((high - low) / 2 * (1 + _FEW_DOCUMENTS / len(values)), _LEAST_SPREAD))

    def __call__(self, values: Array) -> Array:
        return (values - self.centre) / self.spread


@dataclass(frozen=True)
class DocumentCoherence:
    signs: Scale
    standing: Array
    """For each row of `Statistics.words`: how well the documents that use it belong, in thousandths."""
    word_standing: Scale
    both: Scale

    @classmethod
    def fit(cls, sample: CoherenceSigns, words: int) -> "DocumentCoherence":
        """Strangers of one kind share words, and so seem at home. Their words' `standing` gives them away."""
        if not len(sample.signs):
            as_it_is = Scale(np.zeros(()), np.ones(()))
            return cls(as_it_is, np.zeros(0, np.int16), as_it_is, as_it_is)
        signs = Scale.of(sample.signs)
        own = _weighed(signs(sample.signs))
        votes = np.rint(_STEPS * own.clip(*_VOTE_RANGE))[sample.document]
        votes -= np.rint(votes.mean())
        known = sample.word >= 0
        standing = np.rint(_means(sample.word[known], votes[known], words, _STANDING_DOUBT)).astype(np.int16)
        word_standing = Scale.of(sample.word_standing(standing))
        return cls(
            signs, standing, word_standing, Scale.of(own + word_standing(sample.word_standing(standing)))
        )

    def scores(self, evidence: CoherenceSigns) -> Array:
        """The collection's median document gets 0.7, and one with nothing to read gets 0."""
        both = _weighed(self.signs(evidence.signs)) + self.word_standing(
            evidence.word_standing(self.standing)
        )
        odds = _SLOPE * self.both(both) + _TYPICAL_ODDS
        return evidence.has_words * probability(odds)


_SCALE = record(Scale, centre=("centre", ARRAY), spread=("spread", ARRAY))
DOCUMENT_COHERENCE = record(
    DocumentCoherence,
    signs=("signs", _SCALE),
    standing=("standing", ARRAY),
    word_standing=("word_standing", _SCALE),
    both=("both", _SCALE),
)


def _weighed(signs: Array) -> Array:
    return (signs * _WEIGHTS).sum(axis=1)


def _means(group: Array, values: Array, groups: int, doubt: int = 1) -> Array:
    """As if each group had `doubt` more values of 0."""
    return np.bincount(group, values, groups) / (np.bincount(group, minlength=groups) + doubt)
