"""Finds the documents of a collection that are in no class. Those of one kind would vouch for each other."""

import numpy as np

from ..core.arrays import Array
from ..meaning.vectors import centroids, membership
from .sample import ClassSample
from .usual import Usual
from .vectors import around, class_middles
from .wording import WordUse, keyness

OUTSIDERS = "outsiders"

# Shares of the collection: the groups nearest to a document's have no say about its wording.
_LEFT_OUT, _MOST_LEFT_OUT = 0.05, 0.15
_LEAST_SPREAD = 0.08


def outsider_signs(data: ClassSample, examples: Array) -> Array:
    """How strange each document's wording is, and its neighbours', and how far it is from the classes."""
    is_example, middles = np.asarray(examples.any(axis=1)), class_middles(examples, data.vectors.smoothed)
    has_say, wording = _distant_groups(data), np.zeros(len(data))
    for language, rows in data.rows_by_language.items():
        use = data.word_use.where(rows)
        wording[rows] = _strange_wording(use, language, data.group[rows], has_say, is_example[rows])
    remoteness = -(data.vectors.smoothed @ middles.T).max(axis=1)
    remoteness = Usual.of(remoteness[data.is_readable], _LEAST_SPREAD).excess(remoteness)
    return np.column_stack([wording, around(wording, data.neighbours), remoteness])


def _distant_groups(data: ClassSample) -> Array:
    """A row for each group, with a 1 for each that is not left out."""
    sizes = np.bincount(data.group[data.is_readable])
    centres = centroids(data.vectors.smoothed, data.group, len(sizes))
    nearest = np.argsort(-(centres @ centres.T), axis=1, kind="stable")
    shares = sizes[nearest] / sizes.sum()
    reached = shares.cumsum(axis=1)
    distant = np.zeros(nearest.shape, np.float32)
    np.put_along_axis(distant, nearest, (reached - shares >= _LEFT_OUT) | (reached > _MOST_LEFT_OUT), axis=1)
    np.fill_diagonal(distant, 0)
    return distant


def _strange_wording(use: WordUse, language: str, group: Array, has_say: Array, is_example: Array) -> Array:
    """By the words of the distant groups, and of every example but itself."""
    others = membership(np.where(is_example, -1, group), len(has_say))
    documents = has_say @ (others @ use.has).toarray() + use.has[is_example].sum(axis=0)
    among = has_say @ others.sum(axis=1) + is_example.sum()
    own, word = group[use.document], use.has.indices
    expected = among[own] * use.by_chance(use.keys, language)[word]
    measures = use.measures(keyness(documents[own, word] - is_example[use.document], expected))
    return use.usual(measures).excess(measures, use.noise)[:, 0]
