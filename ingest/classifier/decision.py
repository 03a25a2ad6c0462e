"""From each class's own score to labels, taking the other classes and the class's name into account."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, record
from ..core.network import probability, softmax

_LEAST_SHARE = 1e-6


def is_best(scores: Array) -> Array:
    """Marks one class in each row."""
    return np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]


def chosen(scores: Array, thresholds: Array, exhaustive: bool) -> Array:
    return (scores > thresholds) | is_best(scores) & exhaustive


def evidence(scores: Array, named: Array, together: Array) -> list[Array]:
    """What bears on each document's being in each class.

    `named` marks the classes whose name is in the text. `together` counts the examples of each two classes.
    """
    sizes = together.diagonal()
    others = np.where(is_best(scores), -np.inf, scores)
    runner_up = others.max(axis=1, keepdims=True) if scores.shape[1] > 1 else 0
    rival = np.where(is_best(scores), runner_up, scores.max(axis=1, keepdims=True))
    implies = (together - np.diag(sizes)) / (sizes[:, None] + 1)
    implied = implies[scores.argmax(axis=1)] * probability(scores.max(axis=1, keepdims=True))
    # A name counts for most where there are few examples to learn from.
    return [np.ones_like(scores), scores, rival, implied, named, named / np.sqrt(sizes + 1)]


@dataclass(frozen=True)
class Decision:
    together: Array
    trust: Array
    """The weight of each kind of `evidence`, whose order is thus part of the stored format."""
    thresholds: Array
    """The log odds that each class needs. Infinite where a document has only one class."""
    exhaustive: Array
    """Whether every document has a class, so that the best one is given even below its threshold."""

    @classmethod
    def exclusive(cls, classes: int) -> "Decision":
        """For classes that share a probability of 1, by a softmax of their scores. It needs no evidence."""
        return cls(np.zeros(0), np.zeros(0), np.full(classes, np.inf), np.array(True))

    @property
    def is_multi_label(self) -> bool:
        return bool(np.isfinite(self.thresholds).any())

    def log_odds(self, scores: Array, named: Array) -> Array:
        if not len(self.trust):
            shares = softmax(scores).clip(_LEAST_SHARE, 1 - _LEAST_SHARE)
            return np.log(shares / (1 - shares))
        weighed = zip(self.trust, evidence(scores, named, self.together), strict=True)
        return sum((weight * found for weight, found in weighed), np.zeros(scores.shape))

    def chosen(self, log_odds: Array) -> Array:
        return chosen(log_odds, self.thresholds, bool(self.exhaustive))


DECISION = record(
    Decision,
    together=("together", ARRAY),
    trust=("trust", ARRAY),
    thresholds=("thresholds", ARRAY),
    exhaustive=("exhaustive", ARRAY),
)
