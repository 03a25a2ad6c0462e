"""The documents that a person should look at next, to make the classes better."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..engine.connection import Engine
from ..errors import InputError
from ..mappings.limits import SUGGESTIONS
from ..mappings.parts import TRAINING_REPORT, no_classifier
from ..progress import SILENT, Progress
from ..prose.reader import opening
from .classification.train import Training, relearn
from .classifier.classifier import SCORE_DECIMALS
from .classifier.reviewing import doubted, most_instructive, uncertainty
from .core.arrays import Array
from .jobs.stores import enriched_store

Reason = Literal["doubted", "unlabelled"]

_TITLE_CHARACTERS, _TEXT_CHARACTERS = 200, 300


@dataclass(frozen=True)
class ReviewItem:
    id: str
    index: str
    """The concrete one."""
    routing: str | None
    reason: Reason
    title: str
    text: str
    """Its opening."""
    labels: list[str]
    """Those that it was given."""
    predicted: list[str]
    """Likeliest first, by a model that was not told its labels. Empty for a document unlike any class."""
    confidence: float
    """The probability of the likeliest class."""


def review(
    engine: Engine,
    index: str,
    suggestions: int = 100,
    progress: Progress = SILENT,
    *,
    workers: int | None = None,
) -> list[ReviewItem]:
    """Every doubted label, surest first, and then so many unlabelled documents, most instructive first.

    It repeats the last training on the labels as they are now, and stores nothing.
    A document whose labels an editor has corrected or accepted is left out.
    """
    if not 0 <= suggestions <= SUGGESTIONS:
        raise InputError(f"There can be 0 to {SUGGESTIONS:,} suggestions, not {suggestions:,}.")
    store = enriched_store(engine, index)
    if not store.read(TRAINING_REPORT) and not store.settings().label_field:
        raise no_classifier(index)
    training = relearn(engine, index, progress, workers)
    data, result = training.data, training.result
    is_open = data.is_readable & ~result.supervision.is_corrected
    doubts, _ = doubted(result)
    unlabelled = most_instructive(
        uncertainty(result), data.meaning, is_open & ~result.supervision.is_labelled, suggestions
    )
    chances, given = result.probabilities, result.given
    listed: dict[Reason, Array] = {"doubted": doubts[is_open[doubts]], "unlabelled": unlabelled}
    return [
        _item(training, row, why, chances[row], given[row]) for why in listed for row in listed[why].tolist()
    ]


def _item(training: Training, row: int, reason: Reason, chances: Array, given: Array) -> ReviewItem:
    example, result = training.examples[row], training.result
    document, order = example.document, np.argsort(-chances, kind="stable")
    return ReviewItem(
        document.id,
        example.address["_index"],
        example.address.get("routing"),
        reason,
        opening(document.title, _TITLE_CHARACTERS),
        opening(document.texts[0], _TEXT_CHARACTERS),
        list(document.labels),
        [result.supervision.labels[column] for column in order[given[order]].tolist()],
        round(float(chances.max()), SCORE_DECIMALS),
    )
