"""Learns a classifier in memory: three linear learners, blended as cross-validation advises."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...mappings import Json
from ...mappings.document import Document
from ...progress import SILENT, Progress
from ..bag_of_words.space import Linear, Space, count_batches
from ..bag_of_words.terms import Sparse
from ..core.arrays import Array
from .classifier import Classifier, Names
from .decision import Decision, evidence, is_best
from .learners import focused_svm, logistic, naive_bayes, plain_svm
from .validation import assign_folds, held_out_scores, tune_thresholds

MOST_FEATURES = 400_000
MOST_WEIGHTS = 10_000_000

_LEARNERS = plain_svm, focused_svm, naive_bayes

# What cross-validation finds on large collections, and so where a small one starts from.
_USUAL_BLEND = np.array([0, 2, 2, 0.1])
_BLEND_FIRMNESS = np.array([5, 5, 5, 500])
_USUAL_TRUST = np.array([0, 0.8, -0.3, 1, 0.5, 3])
_TRUST_FIRMNESS = np.array([5, 50, 50, 1, 1, 0.3])
_CLOSE_CALL = -1.9  # The least sum of the two SVMs' scores.


@dataclass(frozen=True)
class TrainingResult:
    """A classifier, and what cross-validation made of its examples. Rows are examples, columns classes."""

    classifier: Classifier
    truth: Array
    log_odds: Array
    chosen: Array


def truth_table(documents: Sequence[Document]) -> tuple[list[str], Array]:
    """The labels in order, and whether each document has each."""
    labels = sorted({label for document in documents for label in document.labels})
    column = {label: number for number, label in enumerate(labels)}
    truth = np.zeros((len(documents), len(labels)), bool)
    for row, document in zip(truth, documents, strict=True):
        row[[column[label] for label in document.labels]] = True
    return labels, truth


def learn(
    documents: Sequence[Document], abouts: Sequence[Json], language: str, progress: Progress = SILENT
) -> TrainingResult:
    """A document without labels is an example of being in no class."""
    progress.start("Learning the classes", 2 * len(_LEARNERS))
    labels, truth = truth_table(documents)
    space, vectors = _vectorise(documents, abouts, language, min(MOST_FEATURES, MOST_WEIGHTS // len(labels)))
    folds = assign_folds(documents, truth)
    opinions = [np.ones(truth.shape)]
    for learner in _LEARNERS:
        opinions.append(held_out_scores(learner, vectors, truth, folds))
        progress.advance()

    # Most classes are plainly wrong for a document. The weights should suit the close calls.
    close = (opinions[1] + opinions[2] > _CLOSE_CALL) | is_best(opinions[1])
    blend = _weigh(opinions, truth, close, _USUAL_BLEND, _BLEND_FIRMNESS)
    scores = np.tensordot(blend, opinions, 1)
    named = Names(labels, space, language).found(vectors)
    together = truth.T.astype(np.float32) @ truth
    found = evidence(scores, named, together)
    trust = _weigh(found, truth, close, _USUAL_TRUST, _TRUST_FIRMNESS)
    log_odds = np.tensordot(trust, found, 1)
    exhaustive = bool(truth.any(axis=1).all())
    decision = Decision(
        together, trust, tune_thresholds(log_odds, truth, exhaustive, 1.0), np.array(exhaustive)
    )

    weights, bias = _blended(vectors, truth, blend, progress)
    classifier = Classifier(labels, language, Linear.of(space, weights), bias, decision)
    return TrainingResult(classifier, truth, log_odds, decision.chosen(log_odds))


def _vectorise(
    documents: Sequence[Document], abouts: Sequence[Json], language: str, most: int
) -> tuple[Space, Sparse]:
    counted = count_batches(documents, abouts, language)
    space = Space.fit(counted, most)
    return space, space.matrix(counted)


def _weigh(tables: Sequence[Array], truth: Array, cells: Array, usual: Array, firmness: Array) -> Array:
    return logistic(np.column_stack([table[cells] for table in tables]), truth[cells], usual, firmness)


def _blended(vectors: Sparse, truth: Array, blend: Array, progress: Progress) -> tuple[Array, Array]:
    """A blend of linear models is one linear model."""
    weights, bias = (
        np.zeros((vectors.shape[1], truth.shape[1]), np.float32),
        np.full(truth.shape[1], blend[0]),
    )
    for share, learner in zip(blend[1:].tolist(), _LEARNERS, strict=True):
        own_weights, own_bias = learner(vectors, truth)
        weights += share * own_weights
        bias += share * own_bias
        progress.advance()
    return weights, bias
