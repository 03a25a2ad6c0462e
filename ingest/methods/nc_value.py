"""NC-value: frequency outside longer terms, and the context words that stand beside the best terms."""

import numpy as np

from ..core.arrays import Array
from .coherence import top_terms
from .evidence import TermEvidence
from .parameters import Parameters

_C_VALUE_WEIGHT, _CONTEXT_WEIGHT = 0.8, 0.2


def c_value(length: Array, frequency: Array, inner: Array, outer: Array) -> Array:
    """log₂|t| · (f(t) − the mean frequency of the longer terms that contain t). A single word gets 0."""
    containers = np.maximum(np.bincount(inner, minlength=len(length)), 1)
    return np.log2(length) * (frequency - np.bincount(inner, frequency[outer], len(length)) / containers)


def score(terms: TermEvidence, parameters: Parameters) -> Array:
    """0.8 · C-value + 0.2 · Σ (a context word's count beside t) · (its share of the top terms)."""
    c_values, words = c_value(terms.length, terms.frequency, *terms.nesting), len(terms.word_documents)
    best = top_terms(c_values, terms.length, parameters.top_terms)
    weights = np.bincount(terms.cooccurrences(best, np.arange(words)).word, minlength=words) / max(
        len(best), 1
    )
    context = np.sort(np.argsort(-weights, kind="stable")[: parameters.model_words])
    met = terms.cooccurrences(np.arange(len(c_values)), context)
    of_context = np.bincount(met.term, met.together * weights[met.word], len(c_values))
    return _C_VALUE_WEIGHT * c_values + _CONTEXT_WEIGHT * of_context
