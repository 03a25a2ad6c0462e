"""A trained classifier: gives documents their labels, and says which terms decided."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...mappings import Json
from ...mappings.document import Document
from ..bag_of_words.space import Linear, Space
from ..bag_of_words.terms import Sparse, TermCounts, count_terms, name_keys
from ..core.arrays import Array, find
from ..core.layout import JSON
from ..core.packing import pack, unpack
from .decision import DECISION, Decision, probability

_DECIDING_TERMS = 5
SCORE_DECIMALS = 3


@dataclass(frozen=True)
class Prediction:
    label: str
    score: float
    """The estimated probability that the label is right."""
    terms: list[str]
    """What spoke most for it, strongest first."""


class Names:
    """Finds the classes whose own name a document contains."""

    def __init__(self, labels: Sequence[str], space: Space, language: str) -> None:
        columns = [find(space.keys, name_keys(label, language)) for label in labels]
        self._lengths = np.array([len(found) or -1 for found in columns])
        column, label = np.concatenate(columns), np.repeat(np.arange(len(labels)), self._lengths.clip(0))
        known = column >= 0
        cells = np.ones(known.sum(), np.float32), (column[known], label[known])
        self._words = sparse.csr_array(cells, (len(space), len(labels)))

    def found(self, vectors: Sparse) -> Array:
        return (vectors.sign() @ self._words).toarray() == self._lengths


class Classifier:
    """A document's result does not depend on the others in its batch."""

    def __init__(
        self, labels: Sequence[str], language: str, linear: Linear, bias: Array, decision: Decision
    ) -> None:
        self.labels = list(labels)
        self.language = language
        self._linear = linear
        self._bias = bias
        self._decision = decision
        self._names = Names(labels, linear.space, self.language)

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Classifier":
        arrays = unpack(stored)
        header, linear = JSON.read(arrays, "header"), Linear.from_arrays(arrays)
        return cls(header["labels"], header["language"], linear, arrays["bias"], DECISION.read(arrays, ""))

    def to_bytes(self) -> bytes:
        header = JSON.write({"labels": self.labels, "language": self.language}, "header")
        arrays = {
            **header,
            "bias": self._bias,
            **self._linear.to_arrays(),
            **DECISION.write(self._decision, ""),
        }
        return pack(arrays, compress=True)

    def predict(self, terms: TermCounts) -> list[list[str]]:
        """Each document's labels, likeliest first. One with no term that was seen in training has none."""
        _, chosen = self._judge(self._linear.space.vectors(terms))
        return [[self.labels[label] for label in labels] for labels in chosen]

    def explain(self, document: Document, about: Json) -> list[Prediction]:
        """The same labels as `predict`, with their reasons."""
        terms = count_terms([document], [about], self.language)
        vector = self._linear.space.vectors(terms)
        (log_odds,), (chosen,) = self._judge(vector)
        texts = [terms.text(column) for column in find(terms.keys, self._linear.space.keys[vector.indices])]
        return [
            Prediction(
                self.labels[label],
                round(float(probability(log_odds[label])), SCORE_DECIMALS),
                _strongest(texts, vector.data * self._linear.weights[vector.indices, label]),
            )
            for label in chosen
        ]

    def _judge(self, vectors: Sparse) -> tuple[Array, list[list[int]]]:
        scores = vectors @ self._linear.weights + self._bias
        log_odds = self._decision.log_odds(scores, self._names.found(vectors))
        has_terms = np.diff(vectors.indptr) > 0
        document, label = np.nonzero(self._decision.chosen(log_odds) & has_terms[:, None])
        order = np.argsort(-log_odds[document, label], kind="stable")
        chosen: list[list[int]] = [[] for _ in has_terms]
        for row, column in zip(document[order].tolist(), label[order].tolist(), strict=True):
            chosen[row].append(column)
        return log_odds, chosen


def _strongest(texts: Sequence[str], contributions: Array) -> list[str]:
    """A word counts in several zones, and is named once."""
    totals: Counter[str] = Counter()
    for text, contribution in zip(texts, contributions.tolist(), strict=True):
        totals[text] += contribution
    return [text for text, total in totals.most_common(_DECIDING_TERMS) if total > 0]
