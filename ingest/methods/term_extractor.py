"""TermExtractor: terms that are rare elsewhere, spread evenly here, and whose words keep together."""

import numpy as np

from ..core.arrays import Array
from .entropy import entropy
from .evidence import TermEvidence
from .parameters import Parameters


def cohesion(length: Array, frequency: Array, word_frequency: Array) -> Array:
    """|t| · f(t) · log f(t) / Σ f(its words)."""
    return length * frequency * np.log(frequency) / word_frequency


def score(terms: TermEvidence, parameters: Parameters) -> Array:
    """Relevance, consensus and cohesion, with equal weights."""
    here, elsewhere = terms.probabilities
    consensus = entropy(terms.frequency, terms.count_log_count)
    return (here / elsewhere + consensus + cohesion(terms.length, terms.frequency, terms.word_frequency)) / 3
