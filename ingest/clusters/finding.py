"""Finds the clusters of some documents, and describes each."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from ...mappings import Json
from ...mappings.document import Document
from ...prose.reader import opening
from ..bag_of_words.space import Linear, Space
from ..bag_of_words.terms import TermCounts, analysed_terms
from ..concepts.outline import PlacedSample
from ..concepts.sample import SubjectSample
from ..core.arrays import Array
from ..core.blas import one_blas_thread
from ..core.mapper import Mapper
from ..corpus.corpus import batches
from ..encoder.encoder import Encoder
from ..keyphrases.extractors import RankerExtractor
from ..meaning.features import TextFeatures
from ..meaning.grouping import renumbered
from ..meaning.vectors import centroids
from ..text.analysis import Analyser
from .clusters import ClusterMeaning, Clusters
from .grouping import fit_clusters, too_few
from .names import cluster_names, telling_phrases

MOST_CLUSTERS = 200
MOST_DOCUMENTS = 20_000

_MOST_WORDS = 30_000
_TYPICAL, _SHOWN_CHARACTERS = 3, 100
_SAME_CLUSTER = 0.4  # Of the documents of either of two clusters, the share that are in both.
_SHARE_DECIMALS = 4


@one_blas_thread()
def find_clusters(
    documents: Sequence[Document],
    analyser: Analyser,
    ranker: RankerExtractor,
    count: int | None = None,
    earlier: Clusters | None = None,
    encoder: Encoder | None = None,
    mapper: Mapper = map,
) -> tuple[Clusters, list[Json]]:
    """The clusters, and each one's `id`, `name`, `share`, `keyphrases` and `typical`, largest first.

    A cluster with much the same documents as an `earlier` one has its id.
    """
    sample, worded, counted, rows = _read(documents, analyser, ranker, encoder, mapper)
    if len(sample) < (count or 2):
        raise too_few(count, len(sample))
    placed = PlacedSample(sample, ranker.terms.forms, analyser, ranker.finder.curator)
    space = Space.fit(counted, _MOST_WORDS)
    words, smoothed = space.matrix(counted)[rows], placed.vectors.smoothed
    weights, centres = fit_clusters(words, smoothed, count, mapper)

    # Documents are placed as they will be once the weights are stored, and the clusters ordered by size.
    meaning = ClusterMeaning(placed.space, centres, [], [])
    nearest = Clusters([], analyser.code, Linear.of(space, weights), meaning).nearest(words, sample.features)
    group = np.full(len(nearest), -1)
    group[nearest >= 0] = renumbered(nearest[nearest >= 0])
    columns = np.array([nearest[(group == number).argmax()] for number in range(group.max() + 1)])

    phrases = telling_phrases(placed, group, len(columns))
    names, typical = cluster_names(placed, group, phrases), _typical(placed, group, worded)
    ids = [blake2b(f"{analyser.code} {name}".encode(), digest_size=8).hexdigest() for name in names]
    if earlier and earlier.meaning:
        # Clusters from another encoder can still be told by their words.
        known = earlier if earlier.meaning.space.encoder == encoder else replace(earlier, meaning=None)
        before = known.nearest(earlier.linear.space.matrix(counted)[rows], sample.features)
        ids = _handed_on(ids, group, earlier.meaning.ids, before)
    shares = (np.bincount(group[group >= 0]) / len(documents)).round(_SHARE_DECIMALS).tolist()
    summaries: list[Json] = [
        dict(zip(("id", "name", "share", "keyphrases", "typical"), values, strict=True))
        for values in zip(ids, names, shares, phrases, typical, strict=True)
    ]
    meaning = replace(meaning, centres=centres[columns], ids=ids, spare_names=phrases)
    return Clusters(names, analyser.code, Linear.of(space, weights[:, columns]), meaning), summaries


def _read(
    documents: Sequence[Document],
    analyser: Analyser,
    ranker: RankerExtractor,
    encoder: Encoder | None,
    mapper: Mapper,
) -> tuple[SubjectSample, list[Document], list[TermCounts], Array]:
    """A sample of the documents that have words, those in its order, all documents' words, and its rows."""

    def read(batch: list[Document]) -> tuple[SubjectSample, TermCounts, Array]:
        analysis = analyser.analyse(batch)
        features = TextFeatures.of(analysis, ranker.finder.statistics, encoder)
        part = SubjectSample.of(ranker, ranker.keyphrases(analysis), features)
        return part, analysed_terms(analysis, only_words=True).counted, features.has_words

    parts, counted, has_words = map(list, zip(*mapper(read, list(batches(documents)) or [[]]), strict=True))
    rows = np.flatnonzero(np.concatenate(has_words))[SubjectSample.order(parts)]
    return SubjectSample.total(parts), [documents[row] for row in rows.tolist()], counted, rows


def _typical(placed: PlacedSample, group: Array, documents: list[Document]) -> list[list[Json]]:
    """The id and title, or else the opening, of the documents nearest each cluster's middle."""
    own, count = placed.vectors.own, int(group.max()) + 1
    closeness = (own * centroids(own, group, count)[group]).sum(axis=1)
    found: list[dict[str, str]] = [{} for _ in range(count)]
    for row in np.argsort(-closeness, kind="stable").tolist():
        if group[row] >= 0 and len(shown := found[group[row]]) < _TYPICAL:
            text = documents[row].title or " ".join(documents[row].texts)
            shown.setdefault(opening(text, _SHOWN_CHARACTERS), documents[row].id)
    return [[{"id": id, "title": title} for title, id in shown.items()] for shown in found]


def _handed_on(ids: list[str], group: Array, earlier_ids: list[str], earlier_group: Array) -> list[str]:
    """An earlier id goes to its cluster's successor, or to no cluster at all."""
    both = (group >= 0) & (earlier_group >= 0)
    shared = np.zeros((len(ids), len(earlier_ids)))
    np.add.at(shared, (group[both], earlier_group[both]), 1)
    overlap = shared / np.maximum(shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - shared, 1)
    salt = "".join(earlier_ids)
    ids = [
        blake2b((id + salt).encode(), digest_size=8).hexdigest() if id in earlier_ids else id for id in ids
    ]
    while overlap.max() >= _SAME_CLUSTER:
        new, old = divmod(int(overlap.argmax()), len(earlier_ids))
        ids[new] = earlier_ids[old]
        overlap[new] = overlap[:, old] = 0
    return ids
