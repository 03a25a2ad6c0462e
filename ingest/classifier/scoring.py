"""Linear scores over the words and the meaning of documents."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..meaning.vectors import Sparse


@dataclass(frozen=True)
class Inputs:
    """A row for each document."""

    words: Sparse
    meaning: Array

    def where(self, rows: Array) -> "Inputs":
        return Inputs(self.words[rows], self.meaning[rows])


@dataclass(frozen=True)
class Weights:
    """A column for each class."""

    words: Array
    meaning: Array
    bias: Array

    def scores(self, inputs: Inputs) -> Array:
        return inputs.words @ self.words + inputs.meaning @ self.meaning + self.bias

    def times(self, factor: Array | float) -> "Weights":
        """One factor for all classes, or one for each."""
        factor = np.asarray(factor, np.float32)
        return Weights(self.words * factor, self.meaning * factor, self.bias * factor)

    def plus(self, other: "Weights") -> "Weights":
        return Weights(self.words + other.words, self.meaning + other.meaning, self.bias + other.bias)

    def of_classes(self, kept: Array) -> "Weights":
        return Weights(self.words[:, kept], self.meaning[:, kept], self.bias[kept])
