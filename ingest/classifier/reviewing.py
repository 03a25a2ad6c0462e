"""What a person should look at next: labels that are likely wrong, and documents that would teach most."""

import numpy as np

from ..core.arrays import Array
from .learn import TrainingResult
from .learners import largest
from .validation import FOLDS

_DOUBTING_ODDS = 3  # Of another class against the label. A label that comes a close second is usually right.
_MOST_CANDIDATES = 4000  # They are all compared with one another.
_UNRELATED = 0.3  # Two documents that are less alike teach nothing about each other.


def doubted(learned: TrainingResult) -> tuple[Array, Array]:
    """The rows whose labels held-out predictions doubt, surest first, and each one's doubt, up to 1."""
    truth, chances = learned.supervision.truth, learned.probabilities
    # A class too small to be learned proves nothing.
    is_judged = learned.supervision.is_labelled & ~(truth & (truth.sum(axis=0) <= FOLDS)).any(axis=1)
    wrong = (truth != learned.chosen) & is_judged[:, None]
    if learned.classifier.multi_label:
        against = np.where(wrong, np.where(truth, 1 - chances, chances), 0)
        # A label that should go and another that should come make a stronger case than either alone.
        doubt = ((against * truth).max(axis=1) + (against * ~truth).max(axis=1)) / 2
    else:
        own = (chances * truth).max(axis=1)
        doubt = np.where(wrong.any(axis=1) & (_DOUBTING_ODDS * own < chances.max(axis=1)), 1 - own, 0)
    rows = np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt)]
    return rows, doubt[rows]


def uncertainty(learned: TrainingResult) -> Array:
    """How close the call is for each document, from 0 to 1."""
    chances = learned.probabilities
    if learned.classifier.multi_label or chances.shape[1] == 1:
        return 1 - np.abs(2 * chances - 1).min(axis=1)
    second, first = np.partition(chances, -2, axis=1)[:, -2:].T
    return 1 - (first - second)


def most_instructive(unsure: Array, vectors: Array, is_open: Array, count: int) -> Array:
    """Rows that are open to labelling. Each is like the most uncertain ones that no earlier one is like.

    The closest calls alone are oddities and copies of one another, and teach no more than a random few.
    """
    rows = np.flatnonzero(is_open)
    if not count or not len(rows):
        return rows[:0]
    rows = rows[largest(unsure[rows], _MOST_CANDIDATES)]
    likeness = vectors[rows] @ vectors[rows].T
    np.maximum(likeness - np.float32(_UNRELATED), 0, out=likeness)
    weights, covered = unsure[rows].astype(np.float32), np.zeros(len(rows), np.float32)
    gains, is_current, chosen = likeness @ weights, np.ones(len(rows), bool), list[int]()
    while len(chosen) < min(count, len(rows)):
        # A gain can only fall, so one that is current and still the highest is the best.
        if is_current[best := int(gains.argmax())]:
            chosen.append(best)
            covered, gains[best], is_current[:] = np.maximum(covered, likeness[best]), -np.inf, False
        else:
            gains[best], is_current[best] = np.maximum(likeness[best] - covered, 0) @ weights, True
    return rows[chosen]
