"""D1: TF·IDF, with all the documents of a label joined into one."""

import numpy as np

from ..core.arrays import Array
from .evidence import TermsByLabel
from .parameters import Parameters


def score(terms: TermsByLabel, parameters: Parameters) -> Array:
    labels_with_term = np.bincount(terms.term)[terms.term]
    return terms.count / terms.words[terms.label] * np.log(len(terms.words) / labels_with_term)
