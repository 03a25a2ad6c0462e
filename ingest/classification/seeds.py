"""Grows classes from a few concepts or example documents, for a collection that has no labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...mappings import Json
from ...mappings.arguments import hold_tuples
from ...mappings.document import Document
from ..bag_of_words.latent import Latent, unit
from ..bag_of_words.space import Space, count_batches
from ..bag_of_words.terms import TermCounts, Zone, word_keys
from ..core.arrays import Array

# Cosines in the latent space. A document in between is no example either way.
_SURELY_IN = 0.42
_SURELY_OUT = 0.28
_NEIGHBOURS = 10
_ROUNDS = 3
_DOCUMENTS_FOR_EACH_NEIGHBOUR = 10  # Or a small collection would be all neighbours.


@dataclass(frozen=True)
class Seeds:
    """What defines a class."""

    concepts: Sequence[str] = ()
    """Phrases that its documents are about."""
    examples: Sequence[str] = ()
    """The ids of some of its documents."""

    def __post_init__(self) -> None:
        hold_tuples(self, "concepts", "examples")


def grow(
    classes: Mapping[str, Seeds], documents: Sequence[Document], abouts: Sequence[Json], language: str
) -> list[list[str] | None]:
    """Each document's classes, or None where that is unclear."""
    counted = count_batches(documents, abouts, language)
    places = Latent.fit(counted, abouts, language).places
    # Without what all documents share, a cosine means much the same in any collection.
    places = unit(places - places.mean(axis=0)) * places.any(axis=1, keepdims=True)
    seeded = np.zeros((len(documents), len(classes)), bool)
    for rows, seeds in zip(seeded.T, classes.values(), strict=True):
        rows |= [document.id in seeds.examples for document in documents]
        for concept in seeds.concepts:
            rows |= _about(concept, counted, language)
    nearness = np.column_stack([_nearness(places, rows) for rows in seeded.T])
    inside = seeded | (nearness >= _SURELY_IN)
    clear = np.logical_or(inside.any(axis=1), (nearness < _SURELY_OUT).all(axis=1))
    names = np.array(list(classes), object)
    return [names[row].tolist() if known else None for row, known in zip(inside, clear, strict=True)]


def _nearness(places: Array, seeded: Array) -> Array:
    """To the middle of a class, which starts at its seeds and their neighbours and moves as others join."""
    typical = seeded.copy()
    neighbours = min(_NEIGHBOURS, len(places) // _DOCUMENTS_FOR_EACH_NEIGHBOUR)
    typical[np.argsort(-places @ places[seeded].sum(axis=0), kind="stable")[:neighbours]] = True
    for _ in range(_ROUNDS):
        typical = seeded | (places @ unit(places[typical].sum(axis=0)) >= _SURELY_IN)
    return places @ unit(places[typical].sum(axis=0))


def _about(concept: str, counted: Sequence[TermCounts], language: str) -> Array:
    """Marks the documents that have each word of a concept among their keyphrases and concepts."""
    keys = Zone.keys(word_keys([concept], language), Zone.PHRASES)
    found = np.diff(Space(keys, np.ones(len(keys))).matrix(counted).indptr) == (len(keys) or -1)
    if not found.any():
        raise InputError(f"No document is about {concept!r}. `aboutness terms` lists phrases to choose from.")
    return found
