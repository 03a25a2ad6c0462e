"""What people's past choices say about words and phrases, whatever the document."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, lookup
from ..core.layout import ARRAY, by_name, record
from ..text.occurrences import span_keys
from .candidates import Candidates

_ABSENT, _EDGE = -1, 1
_NEGLIGIBLE = 0.15
_PATTERN_TOKENS = 6
_TAG_BITS = 3


@dataclass(frozen=True)
class PriorRole:
    group: str
    """What it is evidence of."""
    smoothing: float
    """The picks that it takes to tell."""


KEYWORD = "phrase"
"""The role that the user's own keywords fill. The shipped ranker has the others."""
KNOWN_PHRASE = "known phrase"
UNWANTED = "unwanted"
"""A prior of phrases that is no feature: it is added to the network's log odds."""
ROLES = {
    "opening": PriorRole("wording", 1.5),
    "closing": PriorRole("wording", 1.5),
    "alone": PriorRole("wording", 1),
    KEYWORD: PriorRole("keyword", 0.5),
    KNOWN_PHRASE: PriorRole("wording", 0.5),
    "second word": PriorRole("wording", 1.5),
    "last two words": PriorRole("wording", 1),
    "first ending": PriorRole("form", 3),
    "last ending": PriorRole("form", 3),
    "tags": PriorRole("form", 3),
    "word before": PriorRole("context", 5),
    "word after": PriorRole("context", 5),
}


@dataclass(frozen=True)
class Prior:
    keys: Array
    lift: Array
    """The log of how much more often it was picked than its other evidence would suggest."""


Priors = Mapping[str, Prior]
"""By the name of one of `ROLES`, or `UNWANTED`."""
PRIORS = by_name(record(Prior, keys=("keys", ARRAY), lift=("lift", ARRAY)))


def prior_feature(role: str) -> str:
    return f"{role} prior"


def roles(candidates: Candidates) -> Array:
    """For each of `ROLES`, the key that has that role in each candidate."""
    passages, first, length = candidates.analysis.passages, candidates.start, candidates.length
    last, is_single, is_long = first + length - 1, length == 1, length > 2
    after = np.minimum(last + 1, len(passages) - 1)
    endings = passages.words["cues"][:, 1].astype(np.int64)

    def word(token: Array) -> Array:
        return passages.word_keys[passages.word[token]]

    pattern = np.zeros(len(candidates), np.int64)
    for offset in range(_PATTERN_TOKENS):
        longer = np.flatnonzero(length > offset)
        pattern[longer] = pattern[longer] << _TAG_BITS | candidates.analysis.tags[first[longer] + offset] + 1
    last_two = np.full(len(candidates), _ABSENT)
    last_two[is_long] = span_keys(passages, last[is_long] - 1, np.full(np.count_nonzero(is_long), 2))
    keys = {
        "opening": np.where(is_single, _ABSENT, word(first)),
        "closing": np.where(is_single, _ABSENT, word(last)),
        "alone": np.where(is_single, word(last), _ABSENT),
        KEYWORD: candidates.pairs.key,
        KNOWN_PHRASE: candidates.pairs.key,
        "second word": np.where(is_long, word(first + is_long), _ABSENT),
        "last two words": last_two,
        "first ending": np.where(is_single, _ABSENT, endings[passages.word[first]]),
        "last ending": 2 * endings[passages.word[last]] + is_single,
        "tags": pattern,
        "word before": np.where(passages.opens[first], _EDGE, word(first - 1)),
        "word after": np.where(passages.opens[after] | (after == last), _EDGE, word(after)),
    }
    return np.array([keys[role] for role in ROLES])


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
            groups, smoothing = Groups(column), ROLES[role].smoothing
            lift = np.log((groups.sum(picked) + smoothing) / (groups.sum(expected) + smoothing))
            kept = (groups.keys != _ABSENT) & (np.abs(lift) > _NEGLIGIBLE)
            priors[role] = Prior(groups.keys[kept], lift[kept].astype(np.float32))
    return priors
