"""The transition point: in each document, the words between the frequent ones and the rare ones."""

import numpy as np

from ..core.arrays import Array
from .evidence import Postings
from .parameters import Parameters

WIDTH = Parameters.width


def transition_points(document: Array, count: Array, documents: int) -> Array:
    """TP = (√(8 · I₁ + 1) − 1) / 2 for each document, where I₁ of its terms occur once."""
    return (np.sqrt(8 * np.bincount(document[count == 1], minlength=documents) + 1) - 1) / 2


def closeness(count: Array, point: Array) -> Array:
    """1 at the transition point, falling towards 0 on both sides."""
    return np.minimum(count, point) / np.maximum(count, point)


def weights(document: Array, count: Array, width: float = WIDTH) -> Array:
    """For each term of each document: its closeness if its count is within `width` of TP, else 0."""
    point = transition_points(document, count, int(document.max(initial=0)) + 1)[document]
    return closeness(count, point) * ((point * (1 - width) <= count) & (count <= point * (1 + width)))


def keep(postings: Postings, parameters: Parameters) -> Array:
    return weights(postings.document, postings.count, parameters.width)
