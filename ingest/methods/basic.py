"""The domain-coherence paper's base score for terms."""

import numpy as np

from ..arrays import Array

NESTING_WEIGHT = 3.5


def basic(length: Array, frequency: Array, containers: Array) -> Array:
    """b(t) = |t| · log f(t) + 3.5 · e(t). `containers` counts longer terms around a multi-word term."""
    return length * np.log(frequency) + NESTING_WEIGHT * containers * (length > 1)
