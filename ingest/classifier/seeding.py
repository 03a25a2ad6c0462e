"""Finds examples for classes that have none, and tells whether the classes share out the whole collection."""

import numpy as np
from scipy import optimize

from ..core.arrays import Array
from ..meaning.grouping import k_means
from ..meaning.vectors import centroids, unit
from .learners import largest
from .phrases import PhraseEvidence
from .sample import ClassSample
from .supervision import Supervision
from .vectors import class_middles

_FIRST_EXAMPLES, _DOCUMENTS_FOR_A_FIRST_EXAMPLE = 12, 5  # In a class of the mean size.
_GROWING_ROUNDS = 2

# Cosines of smoothed vectors with the middle of a class.
_NEAR_THE_MIDDLE, _WITHIN_REACH = 0.6, 0.3
# Classes are meant for all documents if they reach this share of them, or if their middles surround that
# of the collection: a mixture of them comes this close to it.
_NAMES_REACH, _PICKS_REACH = 0.65, 0.8
_PAIR_SURROUNDS, _NAMES_SURROUND = 0.35, 0.5
_CORE_SHARE = 0.4  # Of a class of the mean size. A broad name has far more to it than its first examples.
_SUM_EMPHASIS = 10

# Cosines of the vectors that a classifier weighs. A group that is less like a class is its rival.
_LEAST_LIKE, _SAME_SUBJECT, _CLEAR_MARGIN = 0.3, 0.57, 0.05
_MOST_GROUPS, _GROUP_SIZE = 60, 15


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
    # A corrected document is a hard one, and cannot stand in for the name that a class was given by.
    is_named = np.array(list(map(bool, supervision.seeds)))
    has_examples = (supervision.truth & ~(supervision.is_corrected[:, None] & is_named)).any(axis=0)
    for column in np.flatnonzero(~has_examples).tolist():
        rows = np.flatnonzero(is_open[:, column])
        guessed[rows[largest(fitness[rows, column], count)], column] = True
    return guessed


def covers_collection(supervision: Supervision, smoothed: Array, examples: Array, scores: Array) -> bool:
    """Labels and names usually sort a collection. Concepts and examples usually pick out parts of one."""
    classes = len(supervision.labels)
    if classes < 2:
        return False
    if supervision.has_field_labels:
        return True
    if supervision.is_from_names:
        middles = class_middles(scores >= np.quantile(scores, 1 - _CORE_SHARE / classes, axis=0), smoothed)
        surround = _PAIR_SURROUNDS if classes == 2 else _NAMES_SURROUND
        return _reach(middles, smoothed) >= _NAMES_REACH or _shortest_mixture(middles) <= surround
    start = middles = class_middles(examples, smoothed)
    for _ in range(_GROWING_ROUNDS):
        middles = unit(start + class_middles(smoothed @ middles.T >= _NEAR_THE_MIDDLE, smoothed))
    return _reach(middles, smoothed) >= _PICKS_REACH


def picked_out(meaning: Array, examples: Array, mentions: Array, rejected: Array) -> tuple[Array, Array]:
    """Each document's classes, which may be none, and whether that is clear enough to learn from."""
    placed = meaning[meaning.any(axis=1)]
    group = k_means(placed, min(_MOST_GROUPS, 1 + len(placed) // _GROUP_SIZE))
    centres = centroids(placed, group, int(group.max()) + 1)
    to_centres, start, inside = meaning @ centres.T, class_middles(examples, meaning), examples
    lead = np.zeros(examples.shape)
    for _ in range(_GROWING_ROUNDS + 1):
        middles = unit(start + class_middles(inside, meaning))
        likeness = meaning @ middles.T
        are_rivals = middles @ centres.T < _SAME_SUBJECT
        rival = np.column_stack([to_centres[:, own].max(axis=1, initial=_LEAST_LIKE) for own in are_rivals])
        lead = likeness - np.where(mentions, _LEAST_LIKE, rival)
        inside = (examples | (lead >= 0)) & ~rejected
    outside = (lead < -_CLEAR_MARGIN) | rejected
    return inside, np.logical_or(inside.any(axis=1), outside.all(axis=1))


def _reach(middles: Array, smoothed: Array) -> float:
    return float(((smoothed @ middles.T).max(axis=1) >= _WITHIN_REACH).sum() / smoothed.any(axis=1).sum())


def _shortest_mixture(rows: Array) -> float:
    """The distance from zero to their convex hull."""
    system = np.vstack([rows.T, np.full(len(rows), _SUM_EMPHASIS)])
    shares, _ = optimize.nnls(system, np.r_[np.zeros(rows.shape[1]), _SUM_EMPHASIS])
    return float(np.linalg.norm(shares @ rows))
