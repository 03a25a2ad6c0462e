"""D2: how much commoner a term is under one label than under the others."""

import numpy as np

from ..core.arrays import Array, run_lengths, run_starts
from .evidence import TermsByLabel
from .parameters import Parameters


def score(terms: TermsByLabel, parameters: Parameters) -> Array:
    """(count / words under the label) ÷ ((the highest count under another, or 1) / words elsewhere)."""
    words = terms.words[terms.label]
    return terms.count / words / (_highest_elsewhere(terms.term, terms.count) / (terms.words.sum() - words))


def _highest_elsewhere(term: Array, count: Array) -> Array:
    order = np.lexsort((-count, term))
    starts = run_starts(term[order])
    sizes, falling = run_lengths(starts, len(order)), np.append(count[order], 1)
    highest = np.empty(len(order))
    highest[order] = np.repeat(falling[starts], sizes)
    highest[order[starts]] = np.where(sizes > 1, falling[starts + 1], 1)
    return highest
