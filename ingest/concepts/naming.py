"""How true each possible name is of a group of documents. A name is a term of the collection or a heading."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..corpus.curator import Curator, phrase_keys
from ..meaning.features import TextFeatures
from ..meaning.vectors import Sparse, centroids, membership, sparse_cells, stacked
from ..text.analysis import Analyser
from .headings import headings
from .pool import TermPool
from .wording import Wording

_MOST_TERMS = 2000

_FEW_WORDS = 10  # A document of no more words is about each of them.
_PARAPHRASE, _CLOSE_PARAPHRASE = 0.6, 0.78  # Cosines of a term with a whole document.
_BLOCK = 2000
_FULL_COVER, _COVER_POWER = 0.7, 0.4
_LEAST_COVER_OF_WORD, _LEAST_COVER_OF_PHRASE, _LEAST_COVER_OF_NAME = 0.22, 0.28, 0.5
_UNRELATED, _CLOSE_AT_LEAST, _CLOSE = 0.25, 0.55, 0.7  # Cosines of a term with a group.
_NAME_DISCOUNT, _VAGUE_DISCOUNT = 0.9, 0.75
_SALIENT, _SALIENCE_POWER = 0.6, 0.4

_UNRELATED_HEADING, _CLOSE_HEADING = 0.33, 0.7
_LEAST_SUPPORT, _USUAL_SUPPORT, _SUPPORT_WEIGHT = 0.07, 0.25, 0.3


@dataclass(frozen=True)
class NameFit:
    """A row for each group, and a column for each name."""

    sizes: Array
    truth: Array
    """From 0 to 1."""
    inherited: Array
    """The same, where what is true of "tennis" is true of "sport" too."""
    share: Array
    """Of all the uses of a term, the share that are the group's. For a heading, of all that it is true of."""


class Namer:
    """Names are numbered as the first terms of the pool are, and then come the headings."""

    def __init__(
        self, pool: TermPool, features: TextFeatures, general: Array, analyser: Analyser, curator: Curator
    ) -> None:
        """`general` is how each document differs from the collection, in the space of the word vectors."""
        self.terms = terms = min(len(pool), _MOST_TERMS)
        self._headings, self._general = headings(analyser.code), general
        self.forms = pool.forms[:terms] + self._headings.forms
        self.keys = np.concatenate([pool.keys[:terms], phrase_keys(self._headings.forms, analyser)[0]])
        self.broader = np.concatenate([np.arange(terms), terms + self._headings.broader])
        """The heading that each name falls under, or else itself."""
        self._vectors = np.concatenate([pool.vectors[:terms], self._headings.vectors])
        self._is_allowed = ~curator.is_blocked(self.keys)

        wording, is_name = pool.wording.where(np.arange(len(pool)) < terms), pool.is_name[:terms]
        has_word = features.counts.sign()
        self._use = _has_all_words(has_word, features.keys, wording).maximum(pool.emphasis[:, :terms])
        self._use = self._use.maximum(
            _paraphrases(features.general, pool.vectors[:terms] * ~is_name[:, None])
        )
        least = np.where(wording.count() > 1, _LEAST_COVER_OF_PHRASE, _LEAST_COVER_OF_WORD)
        self._least_cover = np.where(is_name, _LEAST_COVER_OF_NAME, least)
        self._appeal = np.minimum(pool.salience[:terms] / _SALIENT, 1) ** _SALIENCE_POWER
        self._appeal *= np.where(
            is_name, _NAME_DISCOUNT, np.where(wording.count(wording.is_vague), _VAGUE_DISCOUNT, 1)
        )

        senses = [" ".join(pair) for pair in zip(self._headings.forms, self._headings.senses, strict=True)]
        self._senses = Wording.of(senses, analyser).matrix(features.keys)
        self._has_sense_word = has_word[:, self._senses.indices]

    def fit(self, group: Array) -> NameFit:
        """For each document's group, or -1."""
        count = int(group.max()) + 1
        members, sizes = membership(group, count), np.bincount(group[group >= 0], minlength=count)
        uses, similarity = (
            (members @ self._use).toarray(),
            centroids(self._general, group, count) @ self._vectors.T,
        )
        of_terms = self._of_terms(self._cover(self._use, members), similarity[:, : self.terms])
        of_headings = self._of_headings(
            self._cover(self._has_sense_word, members), similarity[:, self.terms :]
        )
        of_headings_uses = of_headings**2 * sizes[:, None]
        totals = np.concatenate([self._use.sum(axis=0), of_headings_uses.sum(axis=0)])
        share = np.hstack([uses, of_headings_uses]) / np.where(totals, totals, 1)
        truth = np.hstack([of_terms, of_headings])
        inherited = truth.copy()
        np.maximum.at(inherited.T, self.broader[self.terms :], of_headings.T)
        return NameFit(sizes, truth * self._is_allowed, inherited * self._is_allowed, share)

    def _cover(self, use: Sparse, members: Sparse) -> Array:
        """The share of each group that uses each column, beyond the share of other documents that do."""
        uses, sizes = (members @ use).toarray(), np.maximum(members.sum(axis=1), 1)[:, None]
        elsewhere = (use.sum(axis=0) - uses) / np.maximum(len(self._general) - sizes, 1)
        return ((uses / sizes - elsewhere) / np.where(elsewhere < 1, 1 - elsewhere, 1)).clip(0)

    def _of_terms(self, cover: Array, similarity: Array) -> Array:
        """A term must be both used in the group and near it in meaning."""
        is_used = cover >= self._least_cover
        # The word vectors know little of some jargon, and there the nearest term sets the standard.
        close = (similarity * is_used).max(axis=1, keepdims=True, initial=0).clip(_CLOSE_AT_LEAST, _CLOSE)
        nearness = np.where(self._vectors[: self.terms].any(axis=1), _ramp(similarity, _UNRELATED, close), 1)
        return is_used * nearness * np.minimum(cover / _FULL_COVER, 1) ** _COVER_POWER * self._appeal

    def _of_headings(self, cover: Array, similarity: Array) -> Array:
        """One word in common may be a pun, as "card" is on "board games", so the others must support it."""
        support, senses = np.zeros_like(similarity), self._senses.indptr
        worded = np.flatnonzero(np.diff(senses))
        if len(worded):
            total, most = (join.reduceat(cover, senses[worded], axis=1) for join in (np.add, np.maximum))
            support[:, worded] = np.minimum(total - most, 1)
        evidence = similarity + _SUPPORT_WEIGHT * (support - _USUAL_SUPPORT)
        return _ramp(evidence, _UNRELATED_HEADING, _CLOSE_HEADING) * (support >= _LEAST_SUPPORT)


def _ramp(values: Array, low: float, high: Array | float) -> Array:
    return ((values - low) / (high - low)).clip(0, 1)


def _paraphrases(documents: Array, terms: Array) -> Sparse:
    """A document can say what a term does in other words, as "activate my card" does "card activation"."""
    blocks = []
    for start in range(0, len(documents), _BLOCK):
        similarity = documents[start : start + _BLOCK] @ terms.T
        row, column = np.divmod(np.flatnonzero(similarity > _PARAPHRASE), max(len(terms), 1))
        weights = _ramp(similarity[row, column], _PARAPHRASE, _CLOSE_PARAPHRASE)
        blocks.append(sparse_cells(row, column, similarity.shape, weights))
    return stacked(blocks)


def _has_all_words(has_word: Sparse, keys: Array, wording: Wording) -> Sparse:
    """In a short document, "I lost my card" counts for "lost card". In a long one it counts for little."""
    found = has_word @ wording.matrix(keys).T
    weight = np.minimum(_FEW_WORDS / np.maximum(np.diff(has_word.indptr), 1), 1).astype(np.float32)
    found.data = (found.data == wording.count()[found.indices]) * np.repeat(weight, np.diff(found.indptr))
    found.eliminate_zeros()
    return found
