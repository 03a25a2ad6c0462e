"""The union of what entropy and the transition point keep."""

import numpy as np

from ..core.arrays import Array
from . import entropy, tp
from .evidence import Postings
from .parameters import Parameters


def keep(postings: Postings, parameters: Parameters) -> Array:
    return np.maximum(entropy.keep(postings, parameters), tp.keep(postings, parameters))
