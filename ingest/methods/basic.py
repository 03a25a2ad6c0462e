"""The domain-coherence paper's base score for terms."""

import numpy as np

from ..core.arrays import Array
from .evidence import TermContexts
from .parameters import Parameters


def basic(
    length: Array, frequency: Array, containers: Array, weight: float = Parameters.nesting_weight
) -> Array:
    """b(t) = |t| · log f(t) + 3.5 · e(t). `containers` counts longer terms around a multi-word term."""
    return length * np.log(frequency) + weight * containers * (length > 1)


def score(terms: TermContexts, parameters: Parameters) -> Array:
    containers = np.bincount(terms.nesting[0], minlength=len(terms.length))
    return basic(terms.length, terms.frequency, containers, parameters.nesting_weight)
