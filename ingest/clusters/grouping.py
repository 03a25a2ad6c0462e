"""Sorts documents into clusters by k-means, and names each cluster by its keyphrases."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.cluster import KMeans

from ...errors import InputError
from ...mappings import Json
from ...mappings.document import Document
from ..bag_of_words.latent import Latent, unit
from ..bag_of_words.space import Linear, count_batches
from ..bag_of_words.terms import Sparse
from ..core.arrays import Array
from .clusters import Clusters

MOST_CLUSTERS = 200

_COUNTS_TRIED = 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50
_TRIAL_DOCUMENTS = 3000
_REFINEMENTS = 15
_SHARPNESS = 2
_SMOOTHING = 0.03
_PHRASES = 10
_PHRASES_IN_A_NAME = 3
_TRIES, _TRIAL_TRIES = 10, 3
_LEAST_CLUSTER_SIZE = 3  # On average, for a count to be tried.
_COUNTS_FOR_AN_ELBOW = 3
_THEME_POWER = 2.5
_SHARE_DECIMALS, _PLACE_DECIMALS = 4, 3


def group(
    documents: Sequence[Document], abouts: Sequence[Json], language: str, count: int | None = None
) -> tuple[Clusters, list[Json]]:
    """The clusters, and the `name`, `share` of the documents and `keyphrases` of each, largest first."""
    latent = Latent.fit(count_batches(documents, abouts, language), abouts, language)
    placed = np.flatnonzero(latent.places.any(axis=1))
    places = latent.places[placed]
    if (distinct := _distinct(places)) < (count or 2):
        raise InputError(
            f"{count or 2} clusters need as many documents with different text, and there are {distinct}. "
            "Ask for fewer, or add documents."
        )
    start = _k_means(places, count or _choose_count(places[:_TRIAL_DOCUMENTS]), _TRIES).labels_
    vectors = latent.vectors[placed]
    weights = _refined(vectors, start)
    nearest = (vectors @ Linear.of(latent.space, weights).weights).argmax(axis=1)
    sizes = Counter(nearest.tolist()).most_common()
    everywhere = _phrase_counts(abouts)
    summaries: list[Json] = []
    for number, size in sizes:
        phrases = _telling(_phrase_counts([abouts[row] for row in placed[nearest == number]]), everywhere)
        name = _name(phrases, [summary["name"] for summary in summaries])
        summaries.append(
            {"name": name, "share": round(size / len(documents), _SHARE_DECIMALS), "keyphrases": phrases}
        )
    linear = Linear.of(latent.space, weights[:, [number for number, _ in sizes]])
    return Clusters([summary["name"] for summary in summaries], language, linear), summaries


def _k_means(places: Array, count: int, tries: int) -> Any:
    return KMeans(count, n_init=tries, random_state=0).fit(places)  # pyright: ignore[reportArgumentType]


def _refined(vectors: Sparse, start: Array) -> Array:
    """Each word's weight in each cluster, by expectation maximisation for as long as no cluster is lost.

    The latent space has only the broad themes. This lets rarer words move the borders.
    """
    count = start.max() + 1
    weights = _word_weights(vectors, np.eye(count, dtype=np.float32)[start])
    for _ in range(_REFINEMENTS):
        better = _word_weights(vectors, softmax(_SHARPNESS * (vectors @ weights), axis=1))
        if len(np.unique((vectors @ better).argmax(axis=1))) < count:
            break
        weights = better
    return weights


def _word_weights(vectors: Sparse, membership: Array) -> Array:
    used = vectors.T @ membership + _SMOOTHING
    likelihood = np.log(used / used.sum(axis=0))
    return likelihood - likelihood.mean(axis=1, keepdims=True)


def _choose_count(places: Array) -> int:
    """The elbow: the count after which each further cluster brings less than the average one does."""
    most = _distinct(places) // _LEAST_CLUSTER_SIZE
    counts = np.array([count for count in _COUNTS_TRIED if count <= most])
    if len(counts) < _COUNTS_FOR_AN_ELBOW:
        return 2
    # Stressing the strongest themes keeps their subdivisions from hiding the elbow.
    themes, strength, _ = np.linalg.svd(places - places.mean(axis=0), full_matrices=False)
    stressed = unit(themes * strength**_THEME_POWER)
    spread = np.array([_k_means(stressed, count, _TRIAL_TRIES).inertia_ for count in counts])
    average_gain = (spread[0] - spread[-1]) / (counts[-1] - counts[0])
    return max(2, int(counts[np.argmin(spread + average_gain * counts)]))


def _distinct(places: Array) -> int:
    return len(np.unique(places.round(_PLACE_DECIMALS), axis=0))


def _phrase_counts(abouts: Sequence[Json]) -> Counter[str]:
    return Counter(phrase for about in abouts for phrase in about.get("keyphrases") or ())


def _telling(inside: Counter[str], everywhere: Counter[str]) -> list[str]:
    """Phrases that are common in a cluster and rare outside it."""
    return sorted(inside, key=lambda phrase: (-(inside[phrase] ** 2) / everywhere[phrase], phrase))[:_PHRASES]


def _name(phrases: Sequence[str], taken: Sequence[str]) -> str:
    """The first few phrases that repeat no word."""
    chosen: list[str] = []
    for phrase in phrases:
        if set(phrase.lower().split()).isdisjoint(" ".join(chosen).lower().split()):
            chosen.append(phrase)
    name = ", ".join(chosen[:_PHRASES_IN_A_NAME]) or "other"
    return f"{name} ({len(taken) + 1})" if name in taken else name
