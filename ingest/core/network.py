"""A network with one hidden layer, trained and run in numpy. It tags words and ranks phrases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array
from .layout import ARRAY, record

INPUT_STEP = 1 / 16
WEIGHT_STEP = 1 / 128
HIDDEN_STEP = 1 / 32

_WARM_UP_STEPS = 50
_MEMORY, _UPDATE = 0.95, 0.05  # The shares of the old mean square and of the new gradient's.
_EPSILON = 1e-6


@dataclass
class Network:
    """`outputs = relu(inputs @ first) @ second`. A bias is an input that is always 1."""

    first: Array
    second: Array

    @classmethod
    def random(cls, inputs: int, hidden: int, outputs: int, spread: float, seed: int = 0) -> "Network":
        normal = np.random.default_rng(seed).normal
        first, second = normal(0, spread, (inputs, hidden)), normal(0, hidden**-0.5, (hidden, outputs))
        return cls(first.astype(np.float32), second.astype(np.float32))

    def rounded(self) -> "Network":
        """On a grid, float32 sums are exact, so batch size and BLAS kernels cannot change a result."""
        return Network(on_grid(self.first, WEIGHT_STEP), on_grid(self.second, WEIGHT_STEP))

    def outputs(self, hidden: Array) -> Array:
        """The outputs for `inputs @ first`, which is overwritten."""
        np.maximum(hidden, np.float32(0), out=hidden)
        hidden *= np.float32(1 / HIDDEN_STEP)
        return np.rint(hidden, out=hidden) @ (self.second * np.float32(HIDDEN_STEP))


NETWORK = record(Network, first=("first", ARRAY), second=("second", ARRAY))


def on_grid(values: Array, step: float) -> Array:
    return (np.rint(values / step) * step).astype(np.float32)


@dataclass(frozen=True)
class Minibatch:
    """One minibatch."""

    inputs: Any
    """A dense or sparse matrix."""
    slope: Callable[[Array], Array]
    """The loss's gradient at the given outputs."""
    rows: Array | slice
    """The rows of `first` that the columns of `inputs` stand for."""


def train(
    network: Network, minibatch: Callable[[int], Minibatch], steps: int, rate: float, decay: float = 0.0
) -> Network:
    """RMSprop with a rate that falls to zero. Only the rows that a minibatch touches are updated."""
    weights: Sequence[Array] = network.first.copy(), network.second.copy()
    squares = [np.zeros_like(layer) for layer in weights]
    for step in range(steps):
        batch = minibatch(step)
        hidden = np.maximum(batch.inputs @ weights[0][batch.rows], 0)
        slope = batch.slope(hidden @ weights[1]).astype(np.float32)
        gradients = batch.inputs.T @ ((slope @ weights[1].T) * (hidden > 0)), hidden.T @ slope
        pace = rate * min(1 - step / steps, (step + 1) / _WARM_UP_STEPS)
        for layer, square, gradient, rows in zip(
            weights, squares, gradients, (batch.rows, slice(None)), strict=True
        ):
            square[rows] = mean_square = _MEMORY * square[rows] + _UPDATE * gradient**2
            layer[rows] -= pace * (gradient / (np.sqrt(mean_square) + _EPSILON) + decay * layer[rows])
    return Network(*weights)


def softmax(outputs: Array) -> Array:
    exponentials = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)


def probability(log_odds: Array) -> Array:
    """The logistic function, in a form that cannot overflow."""
    return (1 + np.tanh(log_odds / 2)) / 2
