"""How true each of a collection's terms is of a group of documents."""

import re

import numpy as np

from ..core.arrays import Array, run_starts
from ..meaning.features import TextFeatures
from ..meaning.vectors import Sparse, membership, sparse_cells, unit
from ..meaning.word_vectors import word_vectors
from .cover import excess_cover, ramp
from .pool import TermPool
from .wording import Wording

_MOST_TERMS = 1500

# Shares of a group's documents.
_LEAST_COVER_OF_WORD, _LEAST_COVER_OF_PHRASE, _LEAST_COVER_OF_NAME = 0.22, 0.28, 0.5
_FULL_COVER, _COVER_POWER = 0.7, 0.4
_LENIENCE_ABROAD, _LIFTS = 1.5, (1, 5)

# Cosines: of a term with a group, of a term with a whole document, and of one word's part in it with a group.
_UNRELATED, _CLOSE_AT_LEAST, _CLOSE = 0.25, 0.55, 0.7
_PARAPHRASE, _CLOSE_PARAPHRASE = 0.55, 0.75
_APT_WORD = 0.2

_NAME_DISCOUNT, _VAGUE_DISCOUNT, _CODE_DISCOUNT = 0.9, 0.75, 0.35
_UNTITLED_DISCOUNT = 0.55
_USUALLY_DWELT_ON = 0.25  # Of the documents that mention a term.
_SALIENT, _SALIENCE_POWER = 0.6, 0.25
_FEW_WORDS, _SHORT = (
    10,
    20,
)  # Distinct words: a document that is about each, and one that can be a paraphrase.
_TINY = 1e-9
_BLOCK = 2000
_WORD = re.compile(r"[^\W_]+")


class TermNames:
    """The commonest terms of a pool, as names."""

    def __init__(self, pool: TermPool, features: TextFeatures, is_english: bool) -> None:
        self._is_english = is_english
        self.count = count = min(len(pool), _MOST_TERMS)
        wording, is_name = pool.wording.where(np.arange(len(pool)) < count), pool.is_name[:count]
        self._vectors = pool.vectors[:count]
        self._use = _has_all_words(features.counts.sign(), features.keys, wording).maximum(
            pool.emphasis[:, :count]
        )
        is_plain = ~is_name & (wording.count(wording.zipf == 0) == 0) & is_english
        self.use = self._use.maximum(_paraphrases(features, self._vectors * is_plain[:, None]))
        """How far each document is about each term, in its words or in others."""
        self._contributions, self._first_word = _contributions(wording.forms)

        least = np.where(wording.count() > 1, _LEAST_COVER_OF_PHRASE, _LEAST_COVER_OF_WORD)
        self._least_cover = np.where(is_name, _LEAST_COVER_OF_NAME, least)
        discount = np.select(
            [wording.is_code, is_name, wording.count(wording.is_vague) > 0],
            [_CODE_DISCOUNT, _NAME_DISCOUNT, _VAGUE_DISCOUNT],
            1.0,
        )
        discount *= np.where(pool.is_untitled[:count], _UNTITLED_DISCOUNT, 1)
        dwelling = pool.subjects.sum(axis=0)[:count] / pool.emphasis.sign().sum(axis=0)[:count].clip(1)
        discount *= np.minimum(dwelling / _USUALLY_DWELT_ON, 1)
        self._prominence = pool.prominence[:, :count]
        self._appeal = discount * np.minimum(pool.salience[:count] / _SALIENT, 1) ** _SALIENCE_POWER

    def truth(self, members: Sparse, centres: Array) -> Array:
        """A term must be both used in the group and near it in meaning."""
        if not self.count:
            return np.zeros((len(centres), 0))
        # A paraphrase counts only if every word of the term earns its place: not "Excel chart" for "Excel".
        is_apt = np.minimum.reduceat(centres @ self._contributions.T, self._first_word, axis=1) >= _APT_WORD
        cover = np.where(is_apt, excess_cover(self.use, members), excess_cover(self._use, members))
        if not self._is_english:
            # With no word vectors to vouch for a term, it must be the group's own. It need not be so
            # common there, though more than by chance.
            sizes = np.maximum(members.sum(axis=1), 1)[:, None]
            cover = (_LENIENCE_ABROAD * (cover - np.sqrt(cover * (1 - cover).clip(0) / sizes) / 2)).clip(0)
            share = (members @ self._use).toarray() / np.maximum(self._use.sum(axis=0), 1)
            ownership = ramp(share / sizes * members.shape[1], *_LIFTS)
            return self._covering(cover) * np.maximum(ownership, share)
        is_used, similarity = cover >= self._least_cover, centres @ self._vectors.T
        # The word vectors know little of some jargon, and there the nearest term sets the standard.
        close = (similarity * is_used).max(axis=1, keepdims=True).clip(_CLOSE_AT_LEAST, _CLOSE)
        nearness = np.where(self._vectors.any(axis=1), ramp(similarity, _UNRELATED, close), 1)
        return nearness * self._covering(cover)

    def share(self, members: Sparse) -> Array:
        """Each group's part of a term's uses. Long documents mention much, so their best terms count too."""
        uses, prominence = (
            (members @ one).toarray() / one.sum(axis=0).clip(_TINY) for one in (self.use, self._prominence)
        )
        return (uses + prominence) / 2

    def _covering(self, cover: Array) -> Array:
        return (
            (cover >= self._least_cover) * np.minimum(cover / _FULL_COVER, 1) ** _COVER_POWER * self._appeal
        )


def _contributions(forms: list[str]) -> tuple[Array, Array]:
    """The direction that each word of each form adds to the others, and each form's first row."""
    words = [_WORD.findall(form) or [""] for form in forms]
    form = np.repeat(np.arange(len(forms)), list(map(len, words)))
    distinct, rows = np.unique([word for own in words for word in own], return_inverse=True)
    vectors = word_vectors().of(distinct.tolist())[rows]
    others = unit((membership(form, len(forms)) @ vectors)[form] - vectors)
    return unit(vectors - others * (vectors * others).sum(axis=1, keepdims=True)), run_starts(form)


def _paraphrases(features: TextFeatures, terms: Array) -> Sparse:
    """A short document can put a term in other words, as "activate my card" does "card activation"."""
    short = np.flatnonzero(np.diff(features.counts.indptr) <= _SHORT)
    found, known = [], np.flatnonzero(terms.any(axis=1))
    for block in np.array_split(short, 1 + len(short) // _BLOCK):
        similarity = features.general[block] @ terms[known].T
        row, column = np.divmod(np.flatnonzero(similarity > _PARAPHRASE), max(len(known), 1))
        weight = ramp(similarity[row, column], _PARAPHRASE, _CLOSE_PARAPHRASE)
        found.append((block[row], known[column], weight))
    rows, columns, weights = map(np.concatenate, zip(*found, strict=True))
    return sparse_cells(rows, columns, (len(features), len(terms)), weights)


def _has_all_words(has_word: Sparse, keys: Array, wording: Wording) -> Sparse:
    """In a short document, "I lost my card" counts for "lost card". In a long one it counts for little."""
    found = has_word @ wording.matrix(keys).T
    weight = np.minimum(_FEW_WORDS / np.maximum(np.diff(has_word.indptr), 1), 1).astype(np.float32)
    found.data = (
        found.data == np.where(wording.is_qualified, 0, wording.count())[found.indices]
    ) * np.repeat(weight, np.diff(found.indptr))
    found.eliminate_zeros()
    return found
