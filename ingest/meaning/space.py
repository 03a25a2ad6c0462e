"""A collection's space of meanings: word vectors or an encoder, and its own LSA, smoothed over neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, SCALAR, optional, record
from ..core.mapper import Mapper
from ..core.network import on_grid
from ..encoder.encoder import ENCODER, Encoder
from .features import TextFeatures
from .lsa import LATENT_SEMANTICS, LatentSemantics
from .vectors import BYTE_ROWS, GRID, ByteRows, Sparse, lengths, row_dots, sparse_cells, stacked, unit
from .word_vectors import word_vectors

# Of the LSA beside the word vectors, in a smoothed vector and in a document's own. LSA finds some place in
# the collection for any stranger. The word vectors are English, and elsewhere see little but spelling.
_LATENT_WEIGHTS, _LATENT_WEIGHTS_ABROAD = (0.7, 0.3), (2.0, 1.0)
_MORE_LATENT = 0.4  # In a collection of articles, from which LSA learns more.
_LATENT_WEIGHTS_WITH_ENCODER = 0.5, 0.3
_CONTEXT_WEIGHT = 1.2
_MOST_SHARED = 0.75  # The length of an encoder's mean vector, over the documents' distance from it.
_FITTED_DOCUMENTS = 8000
_TRUSTED_DOCUMENTS = 6000
_SHORT_AND_USUAL, _LONGEST, _BREVITY_POWER = (0.05, 0.5), 3, 0.27
_SMOOTHED_DOCUMENTS = 2500
_NEIGHBOURS = 10
_DOCUMENTS_FOR_A_NEIGHBOUR = 20
_RIDGE = 2.0
_DIMENSIONS = 96
_PRIOR_DOCUMENTS = 2  # Pull the mean towards zero, or a lone document would be left with no direction.
_LONGEST_COLUMN = 1.9  # Short enough for products on the grid to be exact.
_BLOCK = 500
_BUCKETS = 256


@dataclass(frozen=True)
class DocumentVectors:
    """Vectors are of length 1 on the grid, or zeros where there is nothing to go by."""

    own: Array
    """What the document itself says. This tells how typical it is."""
    smoothed: Array
    """What documents like it say. This tells which group it is in."""
    familiarity: Array
    """The share of its words that the collection uses."""
    centred: Array
    """How the document itself differs from the collection. This tells close classes apart."""
    words: Array
    """How many different ones it has."""
    usualness: Array
    """Less if its words are new to the collection, or no theme of it accounts for them."""
    distinctive: Array
    """How its meaning differs from the collection's. This tells how near it is to a name."""
    tf_idf: Sparse
    """With a column for each word of the LSA."""

    def __len__(self) -> int:
        return len(self.own)

    def affinity(self, prototypes: Array, rows: Array) -> Array:
        """How like its row of the prototypes each is. Unusual words count against it."""
        return row_dots(self.own, prototypes[rows]) * self.usualness


@dataclass(frozen=True)
class SemanticSpace:
    latent: LatentSemantics
    latent_weight: float
    own_latent_weight: float
    general_mean: Array
    latent_mean: Array
    smoothing: Array
    """Predicts the mean of a document's neighbours from its own vector, so that none need be stored."""
    contexts: ByteRows
    """For each word of the LSA, the mean of the documents that use it. These give rare words a say."""
    context_mean: Array
    encoder: Encoder | None
    """The one that it was fitted with. Features must be read with it, whatever the settings now say."""
    meaning_mean: Array
    trust: float
    """How much it says that a word is unusual, up to 1. A small sample has not met many usual ones."""
    lengths: Array
    """How many different words its shortest documents have, and its usual ones."""

    @classmethod
    def fit(cls, sample: TextFeatures, language: str) -> "SemanticSpace":
        """From documents with words, in an order that makes the first of them a fair sample."""
        sample = sample.where(slice(_FITTED_DOCUMENTS))
        lsa = LatentSemantics.fit(sample)
        words = lsa.weights(sample)
        meaning, latent, encoder = sample.meaning, unit(words @ lsa.axes.values), sample.encoder
        weight, own_weight = _LATENT_WEIGHTS_WITH_ENCODER if encoder else _LATENT_WEIGHTS
        if not is_understood(language, encoder):
            weight, own_weight = _LATENT_WEIGHTS_ABROAD
        weight += _MORE_LATENT * sample.lengthiness
        centred = _joined(_centred(meaning, _mean(meaning)), _centred(latent, _mean(latent)), weight)
        smoothing = _smoothing(centred[:_SMOOTHED_DOCUMENTS])
        contexts = ByteRows.of((words.T @ unit(centred @ smoothing)) / (words.sum(axis=0)[:, None] + 1))
        context_mean = _mean(unit(words @ contexts.values))
        means = _mean(sample.general), _mean(latent)
        sizes = np.quantile(np.append(np.diff(sample.counts.indptr), 1), _SHORT_AND_USUAL).clip(1)
        trust = min((len(sample) / _TRUSTED_DOCUMENTS) ** 0.5, 1)
        return cls(
            lsa,
            weight,
            own_weight,
            *means,
            smoothing,
            contexts,
            context_mean,
            encoder,
            _mean(meaning),
            trust,
            sizes,
        )

    def embed(self, features: TextFeatures) -> DocumentVectors:
        words = self.latent.weights(features)
        projected = words @ self.latent.axes.values
        latent = unit(projected)
        distinctive = self.meaning(features)
        centred = _joined(distinctive, _centred(latent, self.latent_mean), self.latent_weight)
        context = _centred(unit(words @ self.contexts.values), self.context_mean)
        smoothed = unit(unit(centred @ self.smoothing) + np.float32(_CONTEXT_WEIGHT) * context)
        known, distinct = np.diff(words.indptr), np.diff(features.counts.indptr)
        own = _joined(self._spread(features.meaning), latent, self.own_latent_weight)
        familiarity, explained = known / np.maximum(distinct, 1), lengths(projected)
        if not len(self.latent.keys):
            familiarity = explained = np.ones(len(own))
        # A longer text is nearer to every prototype, and has had more chances to use a usual word.
        few, usual = self.lengths
        brevity = (usual / distinct.clip(few, _LONGEST * usual)) ** _BREVITY_POWER
        usualness = (familiarity * np.sqrt(explained) * brevity) ** self.trust
        smoothed *= features.has_words[:, None]
        return DocumentVectors(own, smoothed, familiarity, centred, distinct, usualness, distinctive, words)

    def general(self, features: TextFeatures) -> Array:
        """How each document differs from the collection, in the space of the word vectors."""
        return _centred(features.general, self.general_mean)

    def meaning(self, features: TextFeatures) -> Array:
        """The same in the space of the encoder, if there is one."""
        if features.encoder != self.encoder:
            raise ValueError("The features were read with another encoder than the space was fitted with.")
        return _centred(features.meaning, self.meaning_mean)

    def meaning_of(self, texts: Sequence[str]) -> Array:
        """Names or descriptions, to compare with documents' `meaning`. Zeros where no word is known."""
        return self._spread(unit((self.encoder or word_vectors()).of(texts)))

    def _spread(self, rows: Array) -> Array:
        """Some encoders put all texts in a narrow cone, where no stranger would stand out."""
        shared = float(lengths(self.meaning_mean))
        allowed = _MOST_SHARED * max(1 - shared**2, 0) ** 0.5
        if not self.encoder or shared <= allowed:
            return rows
        return _centred(rows, self.meaning_mean * np.float32(1 - allowed / shared))


SEMANTIC_SPACE = record(
    SemanticSpace,
    latent=("latent", LATENT_SEMANTICS),
    latent_weight=("latent-weight", SCALAR),
    own_latent_weight=("own-latent-weight", SCALAR),
    general_mean=("general-mean", ARRAY),
    latent_mean=("latent-mean", ARRAY),
    smoothing=("smoothing", ARRAY),
    contexts=("contexts", BYTE_ROWS),
    context_mean=("context-mean", ARRAY),
    encoder=("encoder", optional(ENCODER)),
    meaning_mean=("meaning-mean", ARRAY),
    trust=("trust", SCALAR),
    lengths=("lengths", ARRAY),
)


def is_understood(language: str, encoder: Encoder | None) -> bool:
    """Whether `meaning` is more than spelling in this language."""
    return language == "en" or bool(encoder and encoder.is_multilingual)


def _mean(rows: Array) -> Array:
    return rows.sum(axis=0) / np.float32(len(rows) + _PRIOR_DOCUMENTS)


def _centred(rows: Array, mean: Array) -> Array:
    centred = rows - mean
    centred[row_dots(rows, rows) == 0] = 0
    return unit(centred)


def _joined(general: Array, latent: Array, weight: float) -> Array:
    return unit(np.hstack([general, np.float32(weight) * latent]))


def _smoothing(own: Array) -> Array:
    """Ridge regression on the mean two steps away in the graph of neighbours, in its main directions."""
    graph = neighbours(own, 1 + min(_NEIGHBOURS, len(own) // _DOCUMENTS_FOR_A_NEIGHBOUR))
    gram = (own.T @ own).astype(np.float64)
    weights = np.linalg.solve(gram + _RIDGE * np.eye(len(gram)), own.T @ (graph @ (graph @ own)))
    weights = weights @ np.linalg.eigh(weights.T @ gram @ weights)[1][:, -_DIMENSIONS:]
    return on_grid(weights / max(lengths(weights.T).max() / _LONGEST_COLUMN, GRID), GRID)


def neighbours(rows: Array, count: int, mapper: Mapper = map) -> Sparse:
    """A matrix that takes the mean of about the `count` rows nearest to each, itself among them."""
    buckets = min(_BUCKETS, len(rows))

    def of_block(start: int) -> Sparse:
        similarity = rows @ rows[start : start + _BLOCK].T
        # The best of each bucket bound the nearest from below, for far less than a selection from all.
        whole = len(rows) // buckets * buckets
        best = similarity[:whole].reshape(-1, buckets, similarity.shape[1]).max(axis=0)
        least = np.partition(best, -count, axis=0)[-count]
        is_near = similarity >= least
        # Copies of one text tie, as empty ones do with all. Were all ties kept, the graph would be square.
        if len(crowded := np.flatnonzero((best >= least).sum(axis=0) > count)):
            is_tied = similarity[:, crowded] == least[crowded]
            is_spare = (is_tied.cumsum(axis=0, dtype=np.int32) > count) | (least[crowded] == 0)
            is_near[:, crowded] &= ~(is_tied & is_spare)
            is_near[start + crowded, crowded] = True
        other, row = np.divmod(np.flatnonzero(is_near), similarity.shape[1])
        return sparse_cells(row, other, (similarity.shape[1], len(rows)), 1 / np.bincount(row)[row])

    return stacked(list(mapper(of_block, range(0, len(rows), _BLOCK))))
