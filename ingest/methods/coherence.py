"""Domain coherence: how closely a term co-occurs with the words that typify a domain."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from . import basic
from .evidence import TermContexts
from .parameters import Parameters

WINDOW = 5
MODEL_WORDS = Parameters.model_words


class ModelWords(NamedTuple):
    words: Array
    """Rows of `TermContexts.word_documents`, best first."""
    scores: Array
    share: float
    """The least share of documents that a word had to be in."""


def pmi(together: Array, term_count: Array, word_count: Array, tokens: int) -> Array:
    """log P(term, word) / (P(term) · P(word)), for pairs that met within the window."""
    return np.log(together * float(tokens) / (term_count.astype(float) * word_count))


def context_words(
    documents: Array, collection: int, size: int = MODEL_WORDS, share: float = Parameters.least_share
) -> tuple[Array, float]:
    """The rows of the words in this share of the documents, and the share, lowered until `size` pass."""
    if len(documents):
        share = min(share, float(np.sort(documents)[-min(size, len(documents))]) / collection)
    return np.flatnonzero(documents / max(collection, 1) >= share), share


def domain_model(word: Array, pmi_with_top_terms: Array, words: int, size: int = MODEL_WORDS) -> Array:
    """The `size` words with the highest summed PMI with the top terms, best first."""
    return np.argsort(-np.bincount(word, pmi_with_top_terms, words), kind="stable")[:size]


def domain_coherence(term: Array, pmi_with_model_words: Array, terms: int) -> Array:
    """DC(t) = Σ PMI(t, word) over the domain model. A pair that never met adds 0."""
    return np.bincount(term, pmi_with_model_words, terms)


def top_terms(scores: Array, length: Array, size: int) -> Array:
    """The rows of the best multi-word terms, ascending."""
    rows = np.flatnonzero(length > 1)
    return np.sort(rows[np.argsort(-scores[rows], kind="stable")[:size]])


def fit_model(terms: TermContexts, parameters: Parameters) -> ModelWords:
    size = parameters.model_words
    context, share = context_words(terms.word_documents, terms.documents, size, parameters.least_share)
    met = terms.cooccurrences(
        top_terms(basic.score(terms, parameters), terms.length, parameters.top_terms), context
    )
    word = np.searchsorted(context, met.word)
    best = domain_model(word, met.pmi, len(context), size)
    return ModelWords(context[best], np.bincount(word, met.pmi, len(context))[best], share)


def coherence_with(model: ModelWords, terms: TermContexts, places: int = 1) -> Array:
    met = terms.cooccurrences(np.arange(len(terms.length)), np.sort(model.words))
    return domain_coherence(met.term, met.pmi - np.log(places), len(terms.length))


def coherences(terms: TermContexts, parameters: Parameters, places: int = 1) -> Array:
    return coherence_with(fit_model(terms, parameters), terms, places)


def for_documents(terms: TermContexts, parameters: Parameters) -> Array:
    """DC with each co-occurrence spread over the window's places, so that chance scores 0.

    Otherwise the commonest words, which meet every word of the model, would lead each document's list.
    """
    return coherences(terms, parameters, 2 * WINDOW if parameters.per_place else 1)


def score(terms: TermContexts, parameters: Parameters) -> Array:
    """A linear combination of b and DC, each scaled to 0..1."""
    weight = parameters.coherence_weight
    return (1 - weight) * _scaled(basic.score(terms, parameters)) + weight * _scaled(
        coherences(terms, parameters)
    )


def _scaled(values: Array) -> Array:
    return (values - values.min()) / (np.ptp(values) or 1) if len(values) else values
