"""Sorts documents into clusters by k-means, and names each cluster by its keyphrases."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from ...errors import InputError
from ...mappings import Json
from ...mappings.document import Document
from ..arrays import Array
from ..text.language import Language
from .clusters import Clusters
from .latent import Latent, unit
from .space import Linear, count_batches

MOST_CLUSTERS = 200

_COUNTS_TRIED = 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30
_TRIAL_DOCUMENTS = 3000
_NEARLY = 0.9
_PHRASES = 10
_PHRASES_IN_A_NAME = 3


def group(
    documents: Sequence[Document], abouts: Sequence[Json], language: Language, count: int | None = None
) -> tuple[Clusters, list[Json]]:
    """The clusters, and the `name`, `share` of the documents and `keyphrases` of each, largest first."""
    latent = Latent.fit(count_batches(documents, abouts, language), abouts, language)
    placed = np.flatnonzero(latent.places.any(axis=1))
    places = latent.places[placed]
    distinct = len(np.unique(places.round(3), axis=0))
    if distinct < (count or 2):
        raise InputError(
            f"{count or 2} clusters need as many documents with different text, and there are {distinct}. "
            "Ask for fewer, or add documents."
        )
    centres = _centres(places, count or _choose_count(places[:_TRIAL_DOCUMENTS], distinct), tries=10)
    nearest = (places @ centres.T).argmax(axis=1)
    sizes = Counter(nearest.tolist()).most_common()
    everywhere = _phrase_counts(abouts)
    summaries: list[Json] = []
    for number, size in sizes:
        phrases = _telling(_phrase_counts([abouts[row] for row in placed[nearest == number]]), everywhere)
        name = _name(phrases, [summary["name"] for summary in summaries])
        summaries.append({"name": name, "share": round(size / len(documents), 4), "keyphrases": phrases})
    # The nearest centre is the one with the largest product, so the axes and the centres fold into one table.
    linear = Linear.of(latent.space, latent.axes @ centres[[number for number, _ in sizes]].T)
    return Clusters([summary["name"] for summary in summaries], language, linear), summaries


def _centres(places: Array, count: int, tries: int) -> Array:
    return unit(KMeans(count, n_init=tries, random_state=0).fit(places).cluster_centers_)  # pyright: ignore[reportArgumentType]


def _choose_count(places: Array, distinct: int) -> int:
    """The fewest clusters that stand nearly as well apart as any number does."""
    counts = [count for count in _COUNTS_TRIED if count**2 <= distinct]
    if len(counts) < 2:
        return 2
    distances = (1 - places @ places.T).clip(0)
    np.fill_diagonal(distances, 0)
    groupings = ((places @ _centres(places, count, tries=3).T).argmax(axis=1) for count in counts)
    apart = np.array([silhouette_score(distances, found, metric="precomputed") for found in groupings])
    return counts[np.argmax(apart >= _NEARLY * apart.max())]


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
