"""Finds examples for classes that have none, and tells whether the classes share out the whole collection."""

import numpy as np

from ..core.arrays import Array
from ..meaning.vectors import unit
from .learners import largest
from .phrases import PhraseEvidence
from .sample import ClassSample
from .supervision import Supervision

_FIRST_EXAMPLES, _DOCUMENTS_FOR_A_FIRST_EXAMPLE = 12, 5  # In a class of the mean size.
_GROWING_ROUNDS = 2

# Cosines of smoothed vectors with a class's middle. Between the first two, a document is no example.
_SURELY_IN, _SURELY_OUT, _WITHIN_REACH = 0.6, 0.45, 0.3

# The share of documents within reach of a class, from which classes are taken to be meant for all of them.
_NAMES_COVER, _PICKS_COVER = 0.45, 0.8


def first_examples(
    data: ClassSample, supervision: Supervision, phrases: PhraseEvidence, scores: Array
) -> Array:
    """For each class with no labelled document, those with the best `scores` by its phrases."""
    scores = scores + data.neighbours @ scores
    is_open = phrases.matches & ~supervision.rejected & ~supervision.is_labelled[:, None]
    # A document that suits another class better is a last resort.
    fitness = 2 * scores - scores.max(axis=1, keepdims=True)
    count = min(_FIRST_EXAMPLES, 1 + len(data) // (_DOCUMENTS_FOR_A_FIRST_EXAMPLE * max(scores.shape[1], 2)))
    guessed = np.zeros_like(is_open)
    for column in np.flatnonzero(~supervision.truth.any(axis=0)).tolist():
        rows = np.flatnonzero(is_open[:, column])
        guessed[rows[largest(fitness[rows, column], count)], column] = True
    return guessed


def nearness(smoothed: Array, examples: Array) -> Array:
    """To the middle of each class, which starts at its examples and moves as others join."""
    start = middles = unit(examples.T.astype(np.float32) @ smoothed)
    for _ in range(_GROWING_ROUNDS):
        middles = unit(start + unit((middles @ smoothed.T >= _SURELY_IN).astype(np.float32) @ smoothed))
    return smoothed @ middles.T


def covers_collection(supervision: Supervision, near: Array) -> bool:
    """Labels and names usually sort a collection. Concepts and examples usually pick out parts of one."""
    if len(supervision.labels) < 2:
        return False
    if supervision.has_field_labels:
        return True
    are_names = all(seeds and seeds.is_described for seeds in supervision.seeds)
    return bool((near.max(axis=1) >= _WITHIN_REACH).mean() >= (_NAMES_COVER if are_names else _PICKS_COVER))


def picked_out(near: Array, examples: Array, mentions: Array, rejected: Array) -> tuple[Array, Array]:
    """Each document's classes, which may be none, and whether that is clear enough to learn from."""
    inside = (examples | (near >= np.where(mentions, _SURELY_OUT, _SURELY_IN))) & ~rejected
    outside = (near < _SURELY_OUT) & ~mentions | rejected
    return inside, np.logical_or(inside.any(axis=1), outside.all(axis=1))
