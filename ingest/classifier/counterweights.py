"""An editor corrects the mistakes and passes over the rest. Alone, those teach the classes backwards."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..core.arrays import Array
from .learn import TrainingResult, learn
from .learners import largest
from .sample import ClassSample
from .supervision import Supervision

_SURE_SHARE = 0.7  # Of each class's unlabelled documents.
_LABELS_THAT_OUTWEIGH = 5  # For each corrected one. With so many, the corrections need no counterweight.


def counterweighted(data: ClassSample, supervision: Supervision) -> Supervision:
    """With a sure guess for each correction that overturns what is learned without the corrections."""
    is_corrected = supervision.is_corrected
    added, others = supervision.is_labelled & is_corrected, ~is_corrected[:, None]
    if _LABELS_THAT_OUTWEIGH * added.sum() <= (supervision.is_labelled & ~added).sum():
        return supervision
    uncorrected = replace(
        supervision, truth=supervision.truth & others, rejected=supervision.rejected & others
    )
    # The corrections may be all that there is to learn from.
    with suppress(InputError):
        if not (before := learn(data, uncorrected)).classifier.multi_label:
            return replace(supervision, guessed=supervision.guessed | _guesses(before, supervision))
    return supervision


def _guesses(before: TrainingResult, supervision: Supervision) -> Array:
    is_corrected = supervision.is_corrected
    columns = np.array([supervision.labels.index(label) for label in before.supervision.labels])
    best, log_odds = columns[before.log_odds.argmax(axis=1)], before.log_odds.max(axis=1)
    is_overturned = supervision.is_labelled & is_corrected & ~supervision.truth[np.arange(len(best)), best]
    is_open = ~(supervision.is_labelled | is_corrected | before.is_stranger | supervision.guessed.any(axis=1))
    is_sure = np.zeros(len(best), bool)
    for column in columns:
        members = np.flatnonzero(is_open & (best == column))
        if count := int(_SURE_SHARE * len(members)):
            is_sure[members[largest(log_odds[members], count)]] = True
    # Unlabelled documents come in the order of a hash of their ids, so the first are a fair sample.
    rows, guesses = np.flatnonzero(is_sure)[: is_overturned.sum()], np.zeros_like(supervision.truth)
    guesses[rows, best[rows]] = True
    return guesses
