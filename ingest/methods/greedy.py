"""Forward greedy attribute reduction, from rough sets: the few words that tell the labels apart.

The chosen words cut the documents into blocks that they cannot tell apart. A word's significance is how far
it would lower the entropy of the labels within those blocks.
"""

import numpy as np

from ..core.arrays import Array, Groups, paired, run_lengths, run_starts, unpaired
from .evidence import Incidence
from .parameters import Parameters

_DECIMALS = 9  # Beyond these, differences in entropy are rounding.


def keep(sample: Incidence, parameters: Parameters) -> Array:
    """Adds the most significant word until none is significant. Weights are significances, in bits."""
    weights, block = np.zeros(sample.terms), np.zeros(len(sample.classes), np.int64)
    document, term = sample.document, sample.term
    while len(term):
        gains = significances(block, sample.classes, document, term, sample.terms).round(_DECIMALS)
        best = int(gains.argmax())
        if gains[best] <= parameters.significance:
            break
        weights[best] = gains[best]
        block *= 2
        block[document[term == best]] += 1
        block = Groups(block).index
        # A block of one class has nothing left to gain.
        blocks = Groups(block)
        is_mixed = (blocks.min(sample.classes) != blocks.max(sample.classes))[block][document]
        document, term = document[is_mixed], term[is_mixed]
    return weights


def significances(block: Array, classes: Array, document: Array, term: Array, terms: int) -> Array:
    """H(class | block) − H(class | block, word) for each word."""
    cells = Groups(block * (classes.max() + 1) + classes)
    # Cells are numbered in the order of their blocks, so one sort serves both.
    word, cell = unpaired(np.sort(paired(term, cells.index[document])))
    by_block = _split(word, block[cells.member][cell], np.bincount(block), terms)
    return (by_block - _split(word, cell, cells.sizes, terms)) / len(block)


def _split(word: Array, group: Array, sizes: Array, terms: int) -> Array:
    """How far Σ n log₂ n over groups of documents falls when each word splits them."""
    starts = run_starts(paired(word, group))
    having, size = run_lengths(starts, len(word)), sizes[group[starts]]
    counts = np.arange(sizes.max() + 1)
    n_log_n = counts * np.log2(np.maximum(counts, 1))
    return np.bincount(word[starts], n_log_n[size] - n_log_n[having] - n_log_n[size - having], terms)
