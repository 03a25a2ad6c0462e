"""Names clusters as subjects are named, and keeps the user's blocked phrases out of their names."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..concepts.groups import k_groups
from ..concepts.naming import TRUE
from ..concepts.outline import PlacedSample
from ..core.arrays import Array
from ..corpus.curator import Curator, phrase_keys
from ..corpus.surface_forms import pick
from ..meaning.vectors import membership
from ..text.analysis import Analyser

_PHRASES, _PHRASES_IN_A_NAME = 10, 3
_PARTS, _LEAST_PART = 5, 30
_OWN_TRUTH = 0.2  # A heading's, beside what it inherits from narrower ones.
_LEAST_SCORE = 0.25
_JOINER, _NAMELESS = ", ", "other"
_NUMBERED = re.compile(r" \(\d+\)$")


def telling_phrases(placed: PlacedSample, group: Array, count: int) -> list[list[str]]:
    """For each cluster, the terms that are common in it and rare outside."""
    uses = (membership(group, count) @ placed.pool.subjects).toarray()
    scores = uses**2 / np.maximum(placed.pool.subjects.sum(axis=0), 1) * placed.pool.salience
    return [
        pick(placed.pool.forms, np.argsort(-row, kind="stable")[: min(_PHRASES, np.count_nonzero(row))])
        for row in scores
    ]


def cluster_names(placed: PlacedSample, group: Array, phrases: list[list[str]]) -> list[str]:
    """A name goes to the cluster that it fits best. One that no name is true of gets a few of its phrases."""
    namer, names = placed.namer, [_listed(own) for own in phrases]
    # A name is judged on each part of a cluster, since it must be true of most of them.
    members = [np.flatnonzero(group == number) for number in range(len(names))]
    parts = [k_groups(placed, rows, min(_PARTS, len(rows) // _LEAST_PART)) for rows in members]
    fit = namer.fit(placed.grouped([part for own in parts for part in own]))
    of_cluster = membership(np.repeat(np.arange(len(names)), list(map(len, parts))), len(names))
    sizes = (of_cluster @ fit.sizes)[:, None]
    own, truth = (of_cluster @ (one * fit.sizes[:, None]) / sizes for one in (fit.truth, fit.inherited))
    share = of_cluster @ fit.share
    described = (truth * sizes)[:, namer.terms :]
    share[:, namer.terms :] = described / np.maximum(described.sum(axis=0), 1)
    score = (truth >= TRUE) * (truth + _OWN_TRUTH * own) * np.sqrt(share)
    while score.size and score.max() >= _LEAST_SCORE:
        cluster, name = divmod(int(score.argmax()), score.shape[1])
        names[cluster] = namer.forms[name]
        score[cluster] = score[:, placed.same_names(name)] = 0
    return _distinct(names)


def curated_names(
    names: list[str], spares: Sequence[list[str]], curator: Curator, analyser: Analyser
) -> list[str]:
    """Under the user's aliases, and without the phrases that they have blocked since."""

    def allowed(phrases: list[str]) -> list[str]:
        forms, is_blocked = curator.written(phrase_keys(phrases, analyser)[0], phrases)
        return list(dict.fromkeys(compress(forms, ~is_blocked)))

    def curated(name: str, spare: list[str]) -> str:
        phrases = _NUMBERED.sub("", name).split(_JOINER)
        return (
            name if (kept := allowed(phrases)) == phrases else _JOINER.join(kept) or _listed(allowed(spare))
        )

    if not len(curator.blocked) and not len(curator.keys):
        return names
    return _distinct([curated(name, spare) for name, spare in zip(names, spares, strict=True)])


def _listed(phrases: list[str]) -> str:
    """The first few that repeat no word."""
    chosen: list[str] = []
    for phrase in phrases:
        if set(phrase.lower().split()).isdisjoint(" ".join(chosen).lower().split()):
            chosen.append(phrase)
    return _JOINER.join(chosen[:_PHRASES_IN_A_NAME]) or _NAMELESS


def _distinct(names: list[str]) -> list[str]:
    return [f"{name} ({number + 1})" if name in names[:number] else name for number, name in enumerate(names)]
