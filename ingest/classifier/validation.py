"""Cross-validation: scoring each example with a model that never saw it, and measuring the result."""

import re
from collections.abc import Callable, Sequence
from zlib import crc32

import numpy as np

from ...mappings.document import Document
from ...progress import SILENT, Progress
from ..core.arrays import Array, run_lengths, run_starts
from ..core.mapper import Mapper
from ..meaning.vectors import Sparse
from .decision import is_best
from .learners import Learner

FOLDS = 3

Judge = Callable[[Array], Array]
"""Scores the examples that a mask holds out, having learned from the others."""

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


def learner_judge(learn: Learner, vectors: Sparse, truth: Array) -> Judge:
    def judge(held: Array) -> Array:
        weights, bias = learn(vectors[~held], truth[~held])
        return vectors[held] @ weights + bias

    return judge


def held_out_scores(
    judges: Sequence[Judge], folds: Array, classes: int, mapper: Mapper = map, progress: Progress = SILENT
) -> Array:
    """For each judge, a row for each example."""
    scores = np.zeros((len(judges), len(folds), classes))
    trials = [(number, folds == fold) for number in range(len(judges)) for fold in np.unique(folds)]
    for trial, found in zip(trials, mapper(lambda trial: judges[trial[0]](trial[1]), trials), strict=True):
        scores[trial] = found
        progress.advance()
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
