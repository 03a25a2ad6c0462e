"""Learns from a few examples, and then from its own surest guesses about the other documents."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize

from ..core.arrays import Array, places
from ..core.network import softmax
from ..meaning.vectors import Sparse
from .learners import word_ratios
from .scoring import Inputs, Weights

_SURE_SHARES = 0.5, 0.8  # Of each class's documents, in each round.
_GUESS_WEIGHT = 0.05  # Against an example's.
_CORRECTED_WEIGHT = 0.3  # Of the guess at a document whose label was rejected: it is known to be a hard one.
_SHARPENING = 2
_FIRST_COST, _COST = 30, 15
_ITERATIONS = 8
_WORDS_WEIGHT, _WORDS_SMOOTHING = 0.5, 0.03
_RULED_OUT = np.float32(-1e4)
_LEAST_SHARE = 1e-12


@dataclass(frozen=True)
class SelfTrainer:
    """Arrays have a row for each document."""

    inputs: Inputs
    neighbours: Sparse
    is_candidate: Array
    """Whether it is likely to be in some class, so that a guess at which one is worth learning from."""
    rejected: Array
    prior: Weights
    """What the names of the classes say, which is added to all that is learned."""

    def fit(self, truth: Array) -> Weights:
        """A row of `truth` with no class is unlabelled."""
        is_known = np.asarray(truth.any(axis=1))
        known = (truth / np.maximum(truth.sum(axis=1, keepdims=True), 1)).astype(np.float32)
        meaning = _softmax_regression(self.inputs.meaning, known, is_known.astype(np.float32), _FIRST_COST)
        weights = Weights(self.prior.words, self.prior.meaning + meaning, self.prior.bias)
        for share in _SURE_SHARES:
            targets = self._guesses(weights, known, is_known)
            emphasis = np.where(is_known, 1, _GUESS_WEIGHT * self._surest(targets, is_known, share))
            is_narrowed = self.rejected.any(axis=1) & ~self.rejected.all(axis=1)
            emphasis[is_narrowed & self.is_candidate & ~is_known] = _CORRECTED_WEIGHT
            used = targets * (emphasis > 0)[:, None]
            words = _WORDS_WEIGHT * word_ratios(self.inputs.words, used, _WORDS_SMOOTHING)
            meaning = _softmax_regression(self.inputs.meaning, targets, emphasis.astype(np.float32), _COST)
            weights = Weights(words, meaning, np.zeros_like(self.prior.bias)).plus(self.prior)
        return weights

    def _guesses(self, weights: Weights, known: Array, is_known: Array) -> Array:
        """A document's neighbours have as much say as it has."""
        own = softmax(weights.scores(self.inputs) + _RULED_OUT * self.rejected)
        own[is_known] = known[is_known]
        guesses = (own + self.neighbours @ own) ** _SHARPENING * ~self.rejected
        guesses /= np.maximum(guesses.sum(axis=1, keepdims=True), _LEAST_SHARE)
        return np.where(is_known[:, None], known, guesses)

    def _surest(self, guesses: Array, is_known: Array, share: float) -> Array:
        """A share of each class, or the easy classes would take all."""
        rows = np.flatnonzero(self.is_candidate & ~is_known & guesses.any(axis=1))
        best = guesses[rows].argmax(axis=1)
        order = np.lexsort((-guesses[rows, best], best))
        is_sure = np.zeros(len(guesses), bool)
        is_sure[rows[order]] = places(best[order]) <= share * np.bincount(best)[best[order]]
        return is_sure


def _softmax_regression(vectors: Array, targets: Array, emphasis: Array, cost: float) -> Array:
    """Multinomial logistic regression on shares of classes. Whitened, it needs only a few steps."""
    rows = np.flatnonzero(emphasis)
    vectors, targets, emphasis = vectors[rows], targets[rows], emphasis[rows, None]
    shape = vectors.shape[1], targets.shape[1]
    scaled = vectors * np.sqrt(emphasis)
    curvature = (scaled.T @ scaled).astype(np.float64) / (2 * shape[1]) + np.eye(shape[0]) / cost
    whitening = np.linalg.inv(np.linalg.cholesky(curvature)).T.astype(np.float32)

    def weights_at(point: Array) -> Array:
        return whitening @ point.reshape(shape).astype(np.float32)

    def loss(point: Array) -> tuple[float, Array]:
        weights = weights_at(point)
        shares = softmax(vectors @ weights)
        misfit = -(emphasis * targets * np.log(shares + _LEAST_SHARE)).sum(dtype=np.float64)
        slope = whitening.T @ (vectors.T @ ((shares - targets) * emphasis) + weights / cost)
        return float(misfit + (weights * weights).sum() / (2 * cost)), slope.ravel().astype(np.float64)

    start, limit = np.zeros(shape[0] * shape[1]), {"maxiter": _ITERATIONS}
    return weights_at(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=limit).x)
