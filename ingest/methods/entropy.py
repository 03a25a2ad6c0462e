"""Entropy: the words that are spread most evenly over the collection."""

import numpy as np

from ..core.arrays import Array
from .evidence import Postings
from .parameters import Parameters


def entropy(total: Array, total_x_log_x: Array) -> Array:
    """−Σ p log p for p = x / Σ x, from Σ x and Σ x log x, which workers can add up in any order."""
    return (np.log(total) - total_x_log_x / total).clip(0)


def keep(postings: Postings, parameters: Parameters) -> Array:
    """Terms with H > u · max H."""
    return postings.entropy * (postings.entropy > parameters.entropy)
