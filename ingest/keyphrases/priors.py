"""What people's past choices say about words and phrases, whatever the document."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, lookup
from ..core.layout import ARRAY, by_name, record
from .candidates import Candidates

ROLES = ("opening", "closing", "alone", "phrase")
_ABSENT = -1
_SMOOTHING = {"opening": 1.5, "closing": 1.5, "alone": 1.0, "phrase": 0.5}
_NEGLIGIBLE = 0.1


@dataclass(frozen=True)
class Prior:
    keys: Array
    lift: Array
    """The log of how much more often it was picked than its other evidence would suggest."""


Priors = Mapping[str, Prior]
"""By role: the first word of a phrase, its last word, a word alone, and the phrase as a whole."""
PRIORS = by_name(record(Prior, keys=("keys", ARRAY), lift=("lift", ARRAY)))


def roles(candidates: Candidates) -> Array:
    """For each of `ROLES`, the key that has that role in each candidate."""
    passages, single = candidates.analysis.passages, candidates.length == 1
    first = passages.word_keys[passages.word[candidates.start]]
    last = passages.word_keys[passages.word[candidates.start + candidates.length - 1]]
    absent = np.full(len(candidates), _ABSENT)
    words = np.where(single, [absent, absent, last], [first, last, absent])
    return np.vstack([words, candidates.pairs.key])


def lifts(priors: Priors, keys: Array) -> list[Array]:
    """The priors of the keys that `roles` gave."""
    return [
        lookup(priors[role].lift, find(priors[role].keys, column))
        if role in priors
        else np.zeros(len(column))
        for role, column in zip(ROLES, keys, strict=True)
    ]


def fit_priors(keys: Array, picked: Array, expected: Array, learned: tuple[str, ...]) -> Priors:
    priors = {}
    for role, column in zip(ROLES, keys, strict=True):
        if role in learned:
            groups, smoothing = Groups(column), _SMOOTHING[role]
            lift = np.log((groups.sum(picked) + smoothing) / (groups.sum(expected) + smoothing))
            kept = (groups.keys != _ABSENT) & (np.abs(lift) > _NEGLIGIBLE)
            priors[role] = Prior(groups.keys[kept], lift[kept].astype(np.float32))
    return priors
