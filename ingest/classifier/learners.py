"""Linear learners. Each takes vectors and a column of truth for each class, and gives weights and biases."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import optimize, sparse, special
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ..core.arrays import Array
from ..core.network import probability
from ..meaning.vectors import Sparse

Learner = Callable[[Sparse, Array], tuple[Array, Array]]

_NEAR_OUTSIDERS = 1000
_OUTSIDERS_FOR_EACH_MEMBER, _SPRINKLING = 15, 10
_BALANCE_POWER = 0.3  # 1 would weigh a class as much as all its outsiders.
_TOLERANCE, _MOST_ITERATIONS = 0.1, 50
_LEAST_EMPHASIS, _CORRELATION_EMPHASIS = 0.5, 5
_SMOOTHING = 0.01


def largest(values: Array, most: int) -> Array:
    """The rows of the largest values, in order. Of equal values the earlier wins."""
    least = np.partition(values, -most)[-most] if most < len(values) else -np.inf
    rows = np.flatnonzero(values >= least)
    return rows[np.argsort(-values[rows], kind="stable")[:most]]


def separate(vectors: Sparse, members: Array, emphasis: Array, cost: float = 1) -> tuple[Array, float]:
    """One class against the rest, by a support vector machine that sees each feature times its emphasis."""
    inside = int(members.sum())
    if not 0 < inside < len(members) or not vectors.nnz:
        return np.zeros(len(emphasis)), 1.0 if inside == len(members) else -1.0
    balance = {0: 1, 1: ((len(members) - inside) / inside) ** _BALANCE_POWER}
    machine = LinearSVC(
        C=cost, tol=_TOLERANCE, max_iter=_MOST_ITERATIONS, class_weight=balance, random_state=0
    )
    machine.set_params(dual=True)
    seen = sparse.csr_array(
        (vectors.data * emphasis[vectors.indices], vectors.indices, vectors.indptr), vectors.shape
    )
    # Stopping early costs no accuracy.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(assume_finite=True),
    ):
        machine.fit(seen, members.view(np.int8))
    return machine.coef_[0] * emphasis, float(np.ravel(machine.intercept_)[0])


def correlation(vectors: Sparse, members: Array, frequencies: Array) -> Array:
    """How strongly each feature's presence goes with the class or against it, from 0 to 1."""
    total, inside = len(members), float(members.sum())
    shared = np.bincount(vectors[members].indices, minlength=len(frequencies))
    spread = (inside * (total - inside) or 1) * (frequencies + 1.0) * (total - frequencies + 1)
    return np.abs(shared * total - frequencies * inside) / np.sqrt(spread)


def document_frequencies(vectors: Sparse) -> Array:
    return np.bincount(vectors.indices, minlength=vectors.shape[1])


def plain_svm(vectors: Sparse, truth: Array) -> tuple[Array, Array]:
    even = np.ones(vectors.shape[1])
    return _each_class(vectors, truth, lambda members: even)


def focused_svm(vectors: Sparse, truth: Array) -> tuple[Array, Array]:
    """Leans on the terms that go with a class, which suits small classes that a few words give away."""
    frequencies = document_frequencies(vectors)
    return _each_class(
        vectors,
        truth,
        lambda members: _LEAST_EMPHASIS + _CORRELATION_EMPHASIS * correlation(vectors, members, frequencies),
    )


def naive_bayes(vectors: Sparse, truth: Array) -> tuple[Array, Array]:
    """The log of how much more a class uses each term than expected. Unlike an SVM, it heeds rare terms."""
    return word_ratios(vectors, truth.astype(np.float32), _SMOOTHING), np.zeros(truth.shape[1])


def word_ratios(vectors: Sparse, shares: Array, smoothing: float) -> Array:
    """`shares` are how far each document is in each class."""
    used = vectors.T @ shares
    overall = vectors.T @ shares.any(axis=1).astype(np.float32)
    expected = np.outer(overall / (overall.sum() or 1), used.sum(axis=0))
    return np.log((used + smoothing) / (expected + smoothing))


def logistic(evidence: Array, truth: Array, usual: Array, firmness: Array | float) -> Array:
    """Logistic regression that leaves the usual weights only as far as the data insist."""
    pull = np.diag(np.broadcast_to(firmness, len(usual)))

    def loss(weights: Array) -> tuple[float, Array]:
        log_odds, strain = evidence @ weights, pull @ (weights - usual)
        misfit = np.logaddexp(0, log_odds).sum() - log_odds @ truth
        return misfit + strain @ (weights - usual) / 2, (probability(log_odds) - truth) @ evidence + strain

    return optimize.minimize(loss, usual, jac=True, method="L-BFGS-B").x


def choice_weights(opinions: Array, truth: Array, usual: Array, firmness: Array) -> Array:
    """As `logistic`, where a document has one class: for a softmax of a weighted sum of the opinions."""

    def loss(weights: Array) -> tuple[float, Array]:
        scores, strain = np.tensordot(weights, opinions, 1), firmness * (weights - usual)
        log_shares = special.log_softmax(scores, axis=1)
        slope = np.tensordot(opinions, np.exp(log_shares) - truth, 2)
        return strain @ (weights - usual) / 2 - log_shares[truth].sum(), slope + strain

    return optimize.minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(usual)).x


def _each_class(vectors: Sparse, truth: Array, emphasis: Callable[[Array], Array]) -> tuple[Array, Array]:
    weights, bias = np.zeros((truth.shape[1], vectors.shape[1]), np.float32), np.zeros(truth.shape[1])
    likeness = vectors @ (vectors.T @ truth.astype(np.float32))
    for label, members in enumerate(np.ascontiguousarray(truth.T)):
        rows = _instructive(members, likeness[:, label])
        weights[label], bias[label] = separate(vectors[rows], members[rows], emphasis(members))
    return weights.T, bias


def _instructive(members: Array, likeness: Array) -> Array:
    """A class, its nearest outsiders and a sprinkling of the rest. The others would only cost time."""
    wanted = members.copy()
    wanted[largest(likeness, _NEAR_OUTSIDERS + _OUTSIDERS_FOR_EACH_MEMBER * int(members.sum()))] = True
    wanted[::_SPRINKLING] = True
    return np.flatnonzero(wanted)
