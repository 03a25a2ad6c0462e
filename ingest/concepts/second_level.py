"""Which terms may stand directly below a top subject. That level is read as a table of contents."""

import numpy as np

from ..core.arrays import Array, run_starts
from ..meaning.vectors import unit
from ..meaning.word_vectors import word_vectors
from .outline import Branch, PlacedSample

_LEAST_COVER = 0.07  # Of the top subject's documents. A proper name needs that only beside subjects.
_NEAR = 0.4  # The cosine of a common word with them.
_ALIKE = 0.72  # The cosine of two names,
_RESTATED = 0.6  # and of a word with its parent's.


def may_stand_below(
    placed: PlacedSample, top: Branch, documents: Array, least: float, senses: Array
) -> Array:
    """Marks the terms that read as subjects, and that at least so many of the top's documents dwell on.

    A word with two `senses` means what its parent shows it to, whatever its vector says.
    """
    pool, wording = placed.pool, placed.pool.wording
    cover = np.where(pool.is_name & (len(top.children) <= 1), 0, _LEAST_COVER)
    is_fit = pool.subjects[documents].sum(axis=0) >= np.maximum(least, cover * len(documents))
    is_fit &= ~restates(placed, top.form)
    is_fit &= ~(pool.is_untitled | (pool.is_everyday & ~senses) | wording.is_code)
    # "Trigger manager" and "delivery time" are their parent with a word that says little.
    is_parents = np.isin(wording.key, wording.key[np.isin(pool.keys, list(top.keys))[wording.form]])
    opens = np.zeros(len(is_parents), bool)
    opens[run_starts(wording.form)] = True
    is_fit &= (wording.count(is_parents & opens) == 0) | (
        wording.count(~is_parents & ~wording.is_everyday) > 0
    )
    if placed.is_english:
        is_near = pool.vectors @ unit(placed.general[documents].sum(axis=0)) >= _NEAR
        is_fit &= is_near | senses | ~pool.is_common_word | pool.is_name
    siblings = np.flatnonzero(np.isin(pool.keys, [key for child in top.children for key in child.keys]))
    return is_fit & ~is_alike(placed, np.arange(len(pool)), siblings)


def restates(placed: PlacedSample, name: str) -> Array:
    """Marks the single words that are little more than the name again, as "protesters" is of "protest"."""
    pool = placed.pool
    is_close = pool.vectors @ unit(word_vectors().of([name]))[0] >= _RESTATED
    return is_close & (pool.wording.count() == 1) & ~pool.is_name & placed.is_english


def is_alike(placed: PlacedSample, terms: Array, others: Array) -> Array:
    """Marks the terms that would read as another name for one of the others."""
    vectors = placed.pool.vectors
    return ((vectors[terms] @ vectors[others].T >= _ALIKE) & placed.is_english).sum(axis=1) > 0
