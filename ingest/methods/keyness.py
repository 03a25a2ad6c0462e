"""How special a word is to a collection."""

import numpy as np

from ..core.arrays import Array

_RAREST_ZIPF = 1.5  # Lists of word frequencies end about here.
_ZIPF_OF_CERTAINTY = 9  # The scale counts occurrences in a billion words.


def keyness(share: Array, zipf: Array) -> Array:
    """The log10 of how much commoner words are, at these shares of a text, than in the language at large."""
    return np.log10(share) + _ZIPF_OF_CERTAINTY - np.maximum(zipf, _RAREST_ZIPF)
