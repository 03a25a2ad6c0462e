"""Finds the user's own concepts that a document is about without naming them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice

import numpy as np

from ...mappings.document import Document
from ..core.arrays import Array
from ..corpus.capitals import needing_capitals
from ..corpus.corpus import batches
from ..corpus.statistics import Statistics
from ..meaning.features import TextFeatures
from ..meaning.space import DocumentVectors, SemanticSpace, is_understood
from ..meaning.vectors import ByteRows, unit
from ..text.analysis import Analyser
from .cover import ramp
from .curated import CuratedTree, Described

_LANDMARKS = 2000
_BEST_LANDMARKS = 5

# A score is the cosine of a document with a concept's words, twice, and that of their neighbourhoods.
_PLAIN, _PLAIN_OF_BEST = 1.5, 0.68  # A narrow concept's neighbours score well, but far below its own.
_FAIR, _PASSABLE = 1.05, 0.55
_NAMING_BONUS, _MARGIN = 0.15, 0.3
_NEIGHBOURHOOD_ALONE = 1.75  # Its weight where the vectors do not know the language.

# Shares of the collection that a thesaurus fits fairly. One that fits so much is a scheme for all of it,
# and its concepts keep each other in check.
_PARTIAL, _COMPLETE = 0.35, 0.48
_CELLS = 4_000_000


def landmarks_of(space: SemanticSpace, sample: TextFeatures) -> ByteRows:
    """Enough of a collection to tell how well any concept that is given later fits it."""
    return ByteRows.of(_placed(space.embed(sample.where(slice(_LANDMARKS)))))


@dataclass(frozen=True)
class _Targets:
    """A row for each concept."""

    numbers: Array
    vectors: Array
    least: Array
    is_added: Array


@dataclass(frozen=True)
class DescribedConcepts:
    tree: CuratedTree
    space: SemanticSpace
    landmarks: ByteRows
    analyser: Analyser
    statistics: Statistics

    def of(self, vectors: DocumentVectors, named: tuple[Array, Array]) -> tuple[Array, Array]:
        """By document, best first: at most one concept of the thesaurus, and those that an editor added.

        `named` are documents, in order, and the concepts that they name. Those win a close call.
        """
        if not (targets := self._targets):
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        placed, found = _placed(vectors), []
        column = np.full(len(self.tree.forms), -1)
        column[targets.numbers] = np.arange(len(targets.numbers))
        for rows in _blocks(len(placed), len(targets.numbers)):
            scores = placed[rows] @ targets.vectors.T
            here = (named[0] >= rows.start) & (named[0] < rows.stop) & (column[named[1]] >= 0)
            scores[named[0][here] - rows.start, column[named[1][here]]] += _NAMING_BONUS
            document, target = _chosen(scores, targets)
            found.append((document + rows.start, targets.numbers[target]))
        document, concept = map(np.concatenate, zip(*found, strict=True))
        kept = self._adds_something(document, concept, named)
        return document[kept], concept[kept]

    @cached_property
    def _targets(self) -> _Targets | None:
        texts = self._texts(self.tree.described)
        if not texts:
            return None
        vectors = np.concatenate([self._vectors(some) for some in batches(_documents(texts.values()))])
        added = {one.number for one in self.tree.described if one.is_added}
        is_added = np.array([number in added for number in texts])

        landmarks, width = self.landmarks.values, self.space.meaning_mean.size
        landmarks = np.hstack([unit(landmarks[:, :width]), unit(landmarks[:, width:])])
        best, fits = np.zeros(len(vectors)), np.zeros(len(landmarks), bool)
        for rows in _blocks(len(vectors), len(landmarks)):
            scores = vectors[rows] @ landmarks.T
            best[rows] = np.sort(scores, axis=1)[:, -_BEST_LANDMARKS:].mean(axis=1)
            fits |= (scores[~is_added[rows]] >= _FAIR).any(axis=0)
        plain = np.maximum(_PLAIN, _PLAIN_OF_BEST * best)
        lenience = ramp(fits.mean(), _PARTIAL, _COMPLETE) * ~is_added
        return _Targets(np.array(list(texts)), vectors, plain + lenience * (_PASSABLE - plain), is_added)

    def _texts(self, described: Sequence[Described]) -> dict[int, str]:
        """By concept. Vectors know no capitals, so they would take "MAP" for a map."""
        names = [name for one in described for name in (one.label, *one.synonyms)]
        is_clear = iter(~needing_capitals(names, self.analyser.language) if names else ())
        phrases: dict[int, list[str]] = {}
        for one in described:
            clear = compress((one.label, *one.synonyms), list(islice(is_clear, 1 + len(one.synonyms))))
            phrases.setdefault(one.number, []).extend(filter(None, (*clear, one.description)))
        return {number: ", ".join(dict.fromkeys(own)) for number, own in phrases.items() if own}

    def _vectors(self, documents: list[Document]) -> Array:
        space = self.space
        features = TextFeatures.of(self.analyser.analyse(documents), self.statistics, space.encoder)
        vectors, meaning = space.embed(features), space.meaning_of([one.title for one in documents])
        if is_understood(self.analyser.code, space.encoder):
            return np.hstack([2 * meaning, vectors.smoothed])
        is_known = (vectors.familiarity > 0)[:, None]
        return np.hstack([0 * meaning, np.float32(_NEIGHBOURHOOD_ALONE) * vectors.smoothed * is_known])

    def _adds_something(self, document: Array, concept: Array, named: tuple[Array, Array]) -> Array:
        """A document that names a narrower concept is under the broader one already."""
        kept = np.ones(len(document), bool)
        first, last = np.searchsorted(named[0], [document, document + 1])
        for row in np.flatnonzero(last > first).tolist():
            own, number = named[1][first[row] : last[row]].tolist(), int(concept[row])
            kept[row] = number in own or not set(self.tree.ids(own)).issuperset(self.tree.ids([number]))
        return kept


def _placed(vectors: DocumentVectors) -> Array:
    return np.hstack([vectors.distinctive, vectors.smoothed]) * (vectors.words > 0)[:, None]


def _documents(texts: Iterable[str]) -> list[Document]:
    return [Document("", text) for text in texts]


def _blocks(rows: int, columns: int) -> list[slice]:
    size = max(_CELLS // columns, 1)
    return [slice(start, start + size) for start in range(0, max(rows, 1), size)]


def _chosen(scores: Array, targets: _Targets) -> tuple[Array, Array]:
    """Rows and columns, each row's best first."""
    of_thesaurus = np.where(targets.is_added, -np.inf, scores).argmax(axis=1)
    best_added = scores[:, targets.is_added].max(axis=1, keepdims=True, initial=0)
    is_best = np.arange(scores.shape[1]) == of_thesaurus[:, None]
    is_near = np.where(targets.is_added, scores >= best_added - _MARGIN, is_best)
    row, column = np.nonzero(is_near & (scores >= targets.least))
    order = np.lexsort((-scores[row, column], row))
    return row[order], column[order]
