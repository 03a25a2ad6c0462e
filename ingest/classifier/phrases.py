"""Turns what a class is called, and the phrases that describe it, into scores and first examples."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...mappings.document import Document
from ..bag_of_words.space import Space
from ..bag_of_words.terms import word_keys
from ..core.arrays import Array, find
from ..meaning.features import TextFeatures
from ..meaning.space import is_understood
from ..meaning.vectors import Sparse, lengths, unit
from .sample import ClassSample
from .scoring import Inputs, Weights
from .supervision import Seeds, Supervision
from .vectors import meaning_vectors

_JOINT = re.compile(r"(?<=\w)[._/-]+(?=\w)|(?<=[a-z]{2})(?=[A-Z][a-z])")  # As in sci.space and cardArrival.
_LEAST_SPREAD = 1e-6
_LEAST_USE = 0.001  # Of the documents.
_LEAST_THEME = 3  # Documents.
# The more documents there are, the nearer some come to a name by chance. In shares of the least similarity.
_SIZES, _CHANCE_SIMILARITIES = (200, 800, 5000), (0.6, 0.8, 1.13)


@dataclass(frozen=True)
class _Trust:
    """In each sign that a document goes with a phrase."""

    smoothed_share: float
    """A few words are less surely placed among documents than a document is."""
    words_weight: float
    shared_weight: float
    """Of what all the names have in common, which tells none from another."""
    least_similarity: float


# An encoder knows a name's sense better than its uses do, which may be "World Cup". Its cosines are lower.
_WITH_WORD_VECTORS, _WITH_ENCODER = _Trust(0.5, 0.6, 0.5, 0.3), _Trust(0, 0, 1, 0.15)


@dataclass(frozen=True)
class PhraseEvidence:
    """Arrays have a row for each document and a column for each class."""

    weights: Weights
    """Their scores have a mean of 0 over the collection, and a spread of about 1."""
    matches: Array
    """Whether the document is near enough to the phrases, or uses one, to be a first example."""
    mentions: Array
    """Whether it has every word of one of the class's concepts."""
    general: Array
    """A row for each class: the word vector of its phrases."""
    unused: list[tuple[str, str]]
    """Each class and concept that no document has."""

    @classmethod
    def of(cls, data: ClassSample, supervision: Supervision, space: Space, words: Sparse) -> "PhraseEvidence":
        """`words` are the documents' vectors in a `space` of plain words."""
        phrases = list(map(_phrases, supervision.labels, supervision.seeds))
        encoder = data.space.encoder
        trust = _WITH_ENCODER if encoder and is_understood(data.language, encoder) else _WITH_WORD_VECTORS
        texts = [Document("", "", own) for own in phrases]
        terms, features = data.reader.read_in_main_language(texts)
        vectors = meaning_vectors(data.space.embed(features), trust.smoothed_share)
        vectors *= features.has_words[:, None]
        own_words = space.vectors(terms).toarray().T
        shared = vectors.sum(axis=0) * np.float32(trust.shared_weight * (len(texts) > 2) / len(texts))
        contrasts = unit(vectors - shared) * (lengths(vectors) > 0)[:, None]
        weights = Weights(trust.words_weight * own_words, contrasts.T, np.zeros(len(texts), np.float32))

        by_word = words.tocsc()
        uses = {phrase: _uses(phrase, by_word, space, data.language) for own in phrases for phrase in own}
        concepts = [seeds.concepts if seeds else () for seeds in supervision.seeds]
        mentions, named = (_any_of(uses, lists, len(data)) for lists in (concepts, phrases))
        matches = mentions | _matches(data, features, named, trust.least_similarity)
        pairs = zip(supervision.labels, concepts, strict=True)
        return cls(
            _standardised(weights, Inputs(words, data.meaning).where(data.is_readable)),
            matches & data.is_readable[:, None],
            mentions & data.is_readable[:, None],
            features.general,
            [(label, concept) for label, own in pairs for concept in own if not uses[concept].any()],
        )

    def of_classes(self, kept: Array) -> "PhraseEvidence":
        return PhraseEvidence(
            self.weights.of_classes(kept),
            self.matches[:, kept],
            self.mentions[:, kept],
            self.general[kept],
            self.unused,
        )


def _phrases(label: str, seeds: Seeds | None) -> tuple[str, ...]:
    name = _JOINT.sub(" ", label)
    if not seeds:
        return (name,)
    described = (name, seeds.description) if seeds.is_described or not seeds.concepts else ()
    return tuple(filter(None, (*described, *seeds.concepts)))


def _matches(data: ClassSample, phrases: TextFeatures, named: Array, least: float) -> Array:
    """Something is nearest to any name, so it takes documents that use its words, or a theme near it."""
    similarity = data.vectors.distinctive @ data.space.meaning(phrases).T
    shares_a_word = (data.features.counts @ phrases.counts_of(data.features.keys).T).toarray() > 0
    themes = _themes(data, similarity)
    # Measured from the collection's mean, any odd document is near any odd name.
    nearness = np.minimum(themes, _themes(data, data.features.meaning @ phrases.meaning.T))
    is_near = nearness >= least * np.interp(len(data), _SIZES, _CHANCE_SIMILARITIES)
    is_used = shares_a_word.sum(axis=0) >= max(1, _LEAST_USE * len(data))
    own = named | (similarity >= np.minimum(themes, least))
    return own & (is_near | is_used) & phrases.has_words


def _themes(data: ClassSample, similarity: Array) -> Array:
    """For each column, the similarity that a few documents reach along with their neighbours."""
    return np.sort(similarity + data.neighbours @ similarity, axis=0)[-_LEAST_THEME:][0] / 2


def _uses(phrase: str, by_word: Sparse, space: Space, language: str) -> Array:
    """Marks the documents that have each of its words."""
    columns = find(space.keys, word_keys([phrase], language))
    found = np.bincount(by_word[:, columns[columns >= 0]].indices, minlength=by_word.shape[0])
    return found == (len(columns) or -1)


def _any_of(uses: dict[str, Array], lists: Sequence[Sequence[str]], documents: int) -> Array:
    none = np.zeros(documents, bool)
    return np.column_stack([np.logical_or.reduce([none, *map(uses.__getitem__, own)]) for own in lists])


def _standardised(weights: Weights, inputs: Inputs) -> Weights:
    """A vague name would lose every document to a sharp one, so their spreads are brought closer."""
    scores = weights.scores(inputs)
    spread = np.maximum(scores.std(axis=0), _LEAST_SPREAD)
    centred = Weights(weights.words, weights.meaning, -scores.mean(axis=0))
    return centred.times(1 / np.sqrt(spread * spread.mean()))
