"""Cross-validation: scoring each example with a model that never saw it, and measuring the result."""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from ...mappings.document import Document
from ..bag_of_words.terms import Sparse
from ..core.arrays import Array, run_lengths, run_starts
from .decision import is_best
from .learners import Learner

FOLDS = 3

_REPLY = re.compile(r"^(?:\w{2,3}: *)+")
_EXAMPLES_FOR_OWN_THRESHOLD = 100
_SUBJECT_CHARACTERS = 200  # Of the text, for a document with no title.
_THRESHOLDS_TRIED = 21


def assign_folds(documents: Sequence[Document], truth: Array) -> Array:
    """Spreads each class over the folds. Copies and replies stay together, or they flatter the score."""
    rarest = np.where(truth, truth.sum(axis=0), len(truth) + 1).argmin(axis=1)
    subjects = (_REPLY.sub("", d.title.lower()) or "".join(d.texts)[:_SUBJECT_CHARACTERS] for d in documents)
    order = np.lexsort(([crc32(subject.encode(errors="replace")) for subject in subjects], rarest))
    starts = run_starts(rarest[order])
    sizes = run_lengths(starts, len(order))
    place = (np.arange(len(order)) - np.repeat(starts, sizes)) * FOLDS // np.repeat(sizes, sizes)
    folds = np.empty(len(order), np.intp)
    folds[order] = (place + rarest[order]) % FOLDS
    return folds


def held_out_scores(learn: Learner, vectors: Sparse, truth: Array, folds: Array) -> Array:
    scores = np.zeros(truth.shape)
    for fold in np.unique(folds):
        held = folds == fold
        weights, bias = learn(vectors[~held], truth[~held])
        scores[held] = vectors[held] @ weights + bias
    return scores


def f1(chosen: Array, truth: Array, axis: int | None = None) -> Array:
    """Micro F1, which is accuracy where documents have one class; with `axis=0`, the F1 of each class."""
    return 2 * (chosen & truth).sum(axis) / np.maximum(chosen.sum(axis) + truth.sum(axis), 1)


def tune_thresholds(scores: Array, truth: Array, exhaustive: bool, reach: float) -> Array:
    """The best threshold for all within `reach` of 0, moved toward each class's own as its size allows."""
    if exhaustive and truth.sum(axis=1).max() == 1:
        return np.full(truth.shape[1], np.inf)
    given = is_best(scores) & exhaustive
    trials = np.array(sorted(np.linspace(-reach, reach, _THRESHOLDS_TRIED), key=abs))
    common = max(trials, key=lambda threshold: float(f1((scores > threshold) | given, truth)))
    trials = common + trials
    own = trials[np.argmax([f1((scores > threshold) | given, truth, axis=0) for threshold in trials], axis=0)]
    sizes = truth.sum(axis=0)
    return common + (own - common) * sizes / (sizes + _EXAMPLES_FOR_OWN_THRESHOLD)
