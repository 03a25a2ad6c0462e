"""Notices documents that are not in the model's language."""

import numpy as np

from ..arrays import Array
from .passages import Passages
from .words import Kind, Shape

_LEAST_WORDS = 6
_FAMILIAR_ZIPF = 33


def foreign_documents(passages: Passages) -> Array:
    """Marks each document that lacks the language's function words and is mostly words strange to it."""
    bounds = passages.document_start

    def count(marked: Array) -> Array:
        return np.diff(np.searchsorted(np.flatnonzero(marked), bounds))

    plain = (passages.kind == Kind.CONTENT) & (passages.shape == Shape.LOWER)
    strange = count(plain & (passages.of_words("zipf") < _FAMILIAR_ZIPF))
    function, words = count((passages.kind == Kind.FUNCTION) | (passages.kind == Kind.LINK)), count(plain)
    return (words >= _LEAST_WORDS) & (strange > 0.6 * words) & (function < 0.1 * words)
