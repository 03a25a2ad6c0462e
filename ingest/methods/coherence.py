"""Domain coherence: how closely a term keeps company with the words that typify a domain."""

import numpy as np

from ..arrays import Array

WINDOW = 5
TOP_TERMS = 200
MODEL_WORDS = 100
LEAST_SHARE = 0.25


def pmi(together: Array, term_count: Array, word_count: Array, tokens: int) -> Array:
    """log P(term, word) / (P(term) · P(word)), for pairs that met within the window."""
    return np.log(together * float(tokens) / (term_count.astype(float) * word_count))


def context_words(documents: Array, collection: int, size: int = MODEL_WORDS) -> tuple[Array, float]:
    """The rows of the words in a quarter of the documents, and that share, lowered until `size` words pass."""
    share = LEAST_SHARE
    if len(documents):
        share = min(share, float(np.sort(documents)[-min(size, len(documents))]) / collection)
    return np.flatnonzero(documents / max(collection, 1) >= share), share


def domain_model(word: Array, pmi_with_top_terms: Array, words: int, size: int = MODEL_WORDS) -> Array:
    """The `size` words with the highest summed PMI with the top terms, best first."""
    return np.argsort(-np.bincount(word, pmi_with_top_terms, words), kind="stable")[:size]


def domain_coherence(term: Array, pmi_with_model_words: Array, terms: int) -> Array:
    """DC(t) = Σ PMI(t, word) over the domain model. A pair that never met adds 0."""
    return np.bincount(term, pmi_with_model_words, terms)
