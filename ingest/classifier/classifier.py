"""A trained classifier: gives documents their labels, and says which terms decided."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..bag_of_words.space import Linear, Space
from ..bag_of_words.terms import SpelledTerms, TermCounts, name_keys
from ..core.arrays import Array, find
from ..core.layout import ARRAY, JSON, by_name, optional, record
from ..core.network import probability
from ..core.packing import pack, unpack
from ..encoder.encoder import Encoder
from ..meaning.features import TextFeatures
from ..meaning.space import SEMANTIC_SPACE, DocumentVectors, SemanticSpace
from ..meaning.vectors import Sparse
from .decision import DECISION, Decision
from .strangers import STRANGER_TEST, StrangerTest
from .vectors import meaning_vectors, without_language
from .wording import WordUse

_DECIDING_TERMS, _LEAST_SAY = 5, 0.2  # Of the strongest's. In a short text every word has some.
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


@dataclass(frozen=True)
class ClassMeaning:
    """What a classifier has that one of release 0.1.0, which goes by words alone, does not."""

    space: SemanticSpace
    weights: Array
    """On the grid."""
    strangers: StrangerTest
    language_means: Mapping[str, Array]

    def scores(self, vectors: DocumentVectors, language: Array | str) -> Array:
        # Sums of products on the grid are exact in float64.
        meaning = without_language(meaning_vectors(vectors), language, self.language_means)
        return meaning.astype(np.float64) @ self.weights


_MEANING = optional(
    record(
        ClassMeaning,
        space=("space", SEMANTIC_SPACE),
        weights=("weights", ARRAY),
        strangers=("strangers", STRANGER_TEST),
        language_means=("language-means", by_name(ARRAY)),
    )
)


@dataclass(frozen=True)
class Classifier:
    """A document's result does not depend on the others in its batch."""

    labels: list[str]
    language: str
    linear: Linear
    bias: Array
    decision: Decision
    meaning: ClassMeaning | None
    min_confidence: float = 0
    """No label that is less likely is given."""
    languages: tuple[str, ...] = ()
    """Those that it had examples in, and can label. If empty, any."""

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Classifier":
        arrays = unpack(stored)
        header = JSON.read(arrays, "header")
        learned = Linear.from_arrays(arrays), arrays["bias"], DECISION.read(arrays, "")
        meaning = _MEANING.read(arrays, "meaning")
        return cls(
            header["labels"],
            header["language"],
            *learned,
            meaning,
            header.get("min_confidence", 0),
            tuple(header.get("languages", ())),
        )

    def to_bytes(self) -> bytes:
        header = {"labels": self.labels, "language": self.language, "min_confidence": self.min_confidence}
        header["languages"] = self.languages
        arrays = {
            **JSON.write(header, "header"),
            "bias": self.bias,
            **self.linear.to_arrays(),
            **DECISION.write(self.decision, ""),
            **_MEANING.write(self.meaning, "meaning"),
        }
        return pack(arrays, compress=True)

    @property
    def multi_label(self) -> bool:
        """Whether a document may get several labels."""
        return self.decision.is_multi_label

    @property
    def encoder(self) -> Encoder | None:
        return self.meaning and self.meaning.space.encoder

    def knows(self, language: str) -> bool:
        return not self.languages or language in self.languages

    def predict(
        self, terms: TermCounts, features: TextFeatures, language: Array | str
    ) -> list[dict[str, float]]:
        """Each document's labels with their probabilities, likeliest first."""
        return self._judge(terms, self.linear.space.vectors(terms), features, language)

    def explain(
        self, terms: SpelledTerms, features: TextFeatures, language: Array | str
    ) -> list[list[Prediction]]:
        """The same labels as `predict`, with their reasons."""
        words, explained = self.linear.space.vectors(terms.counted), []
        for row, labels in enumerate(self._judge(terms.counted, words, features, language)):
            own = words[[row]]
            texts = terms.texts(self.linear.space.keys[own.indices])
            weights = (self.linear.weights[own.indices, self.labels.index(label)] for label in labels)
            reasons = (_strongest(texts, own.data * of_label) for of_label in weights)
            explained.append(list(map(Prediction, labels, labels.values(), reasons)))
        return explained

    @cached_property
    def _names(self) -> Names:
        return Names(self.labels, self.linear.space, self.language)

    def _judge(
        self, terms: TermCounts, words: Sparse, features: TextFeatures, language: Array | str
    ) -> list[dict[str, float]]:
        scores = words @ self.linear.weights + self.bias
        is_member = np.diff(words.indptr) > 0
        vectors = self.meaning and self.meaning.space.embed(features)
        if self.meaning and vectors:
            scores += self.meaning.scores(vectors, language)
            is_member = ~self.meaning.strangers.marks(WordUse.of([terms]), features, vectors, language)
        log_odds = self.decision.log_odds(scores, self._names.found(words))
        confidence = probability(log_odds).round(SCORE_DECIMALS)
        chosen = self.decision.chosen(log_odds) & (confidence >= self.min_confidence)
        document, label = np.nonzero(chosen & is_member[:, None])
        order = np.argsort(-log_odds[document, label], kind="stable")
        document, label = document[order], label[order]
        found: list[dict[str, float]] = [{} for _ in is_member]
        for row, column, score in zip(
            document.tolist(), label.tolist(), confidence[document, label].tolist(), strict=True
        ):
            found[row][self.labels[column]] = score
        return found


def _strongest(texts: Sequence[str], contributions: Array) -> list[str]:
    """A word counts in several zones, and is named once."""
    totals: Counter[str] = Counter()
    for text, contribution in zip(texts, contributions.tolist(), strict=True):
        totals[text] += contribution
    least = _LEAST_SAY * max([0, *totals.values()])
    return [text for text, total in totals.most_common(_DECIDING_TERMS) if total > least]
