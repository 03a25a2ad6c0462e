"""Weighs the learners by their scores for held-out examples, and sets how scores become labels."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array
from .decision import Decision, evidence, is_best
from .learners import choice_weights, logistic
from .validation import tune_thresholds

# Weights of a constant, the two SVMs, naive Bayes and self-training. They are what cross-validation finds
# with few labels and with many, and so where it starts from.
_EXCLUSIVE_BLENDS = np.array([[0, 0.2, 0.3, 0, 0.5], [0, 1.5, 1.5, 0.15, 0.25]])
# The SVMs learn wrong labels by heart. Plenty of labels can show that, and must be free to set them aside.
_EXCLUSIVE_FIRMNESS = np.array([[5, 110, 110, 500, 50], [5, 20, 20, 500, 50]])
# Self-training takes classes for rivals, which costs the rare ones where they overlap.
_OVERLAPPING_BLENDS = np.array([[-1, 1, 1, 0, 0.6], [0, 2, 2, 0.1, 0]])
_OVERLAPPING_FIRMNESS = np.array([5, 5, 5, 500, 1e6])
_PLENTY = 60  # Examples of the mean class.
_USUAL_TRUST = np.array([0, 0.8, -0.3, 1, 0.5, 3])
_TRUST_FIRMNESS = np.array([5, 50, 50, 1, 1, 0.3])
_CLOSE_CALL = -1.9  # The least sum of the two SVMs' scores.


def usual_blend(truth: Array, is_exclusive: bool) -> Array:
    return _by_plenty(truth, _EXCLUSIVE_BLENDS if is_exclusive else _OVERLAPPING_BLENDS)


def blended(opinions: Array, truth: Array, named: Array, is_exclusive: bool) -> tuple[Array, Decision]:
    """`opinions` has a table like `truth` for each learner. A row of `truth` with no class is in none."""
    usual = usual_blend(truth, is_exclusive)
    if is_exclusive:
        # The only example of a class cannot be right when it is held out.
        fair = truth[:, truth.sum(axis=0) > 1].any(axis=1)
        blend = choice_weights(opinions[:, fair], truth[fair], usual, _by_plenty(truth, _EXCLUSIVE_FIRMNESS))
        return blend, Decision.exclusive(truth.shape[1])

    # Most classes are plainly wrong for a document. The weights should suit the close calls.
    close = (opinions[1] + opinions[2] > _CLOSE_CALL) | is_best(opinions[1])
    blend = _weigh(list(opinions), truth, close, usual, _OVERLAPPING_FIRMNESS)
    together = truth.T.astype(np.float32) @ truth
    found = evidence(np.tensordot(blend, opinions, 1), named, together)
    trust = _weigh(found, truth, close, _USUAL_TRUST, _TRUST_FIRMNESS)
    exhaustive = bool(truth.any(axis=1).all())
    thresholds = tune_thresholds(np.tensordot(trust, found, 1), truth, exhaustive, 1.0)
    return blend, Decision(together, trust, thresholds, np.array(exhaustive))


def _by_plenty(truth: Array, rows: Array) -> Array:
    """Between a row for few labels and one for many."""
    plenty = min(len(truth) / (_PLENTY * truth.shape[1]), 1)
    return [1 - plenty, plenty] @ rows


def _weigh(tables: Sequence[Array], truth: Array, cells: Array, usual: Array, firmness: Array) -> Array:
    return logistic(np.column_stack([table[cells] for table in tables]), truth[cells], usual, firmness)
