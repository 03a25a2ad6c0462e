"""Finds the documents of subjects that a list of class names leaves out."""

from dataclasses import dataclass

import numpy as np

from ...mappings.languages import ENGLISH
from ...progress import Progress
from ..core.arrays import Array
from ..core.layout import ARRAY, SCALAR, record
from ..meaning.vectors import lengths
from .sample import ClassSample
from .supervision import OTHER, Supervision
from .vectors import around, grid_regression, meaning_vectors

_CORE_QUANTILE, _LEAST_CORE = 0.85, 0.02
# Shares of the likeness that the core of a class has to its name.
_UNLIKE, _FAR = 0.6, 0.35
_SURE = 0.6
_TINY = 1e-6
# A broad name is far from some of its own documents too, but not from so many that hang together.
_TELLING_SHARE = 0.135


@dataclass(frozen=True)
class UnnamedSubjects:
    weights: Array
    """On the grid."""
    least: float

    @classmethod
    def fit(cls, data: ClassSample, is_unnamed: Array) -> "UnnamedSubjects":
        """Marks as many of the sample as were found."""
        vectors = meaning_vectors(data.vectors)
        weights = grid_regression(vectors, is_unnamed - is_unnamed[data.is_readable].mean())
        scores = vectors[data.is_readable].astype(np.float64) @ weights
        return cls(weights, float(np.sort(scores)[-np.count_nonzero(is_unnamed)]))

    def marks(self, vectors: Array) -> Array:
        return vectors.astype(np.float64) @ self.weights >= self.least


UNNAMED_SUBJECTS = record(UnnamedSubjects, weights=("weights", ARRAY), least=("least", SCALAR))


def unnamed_subjects(
    data: ClassSample,
    supervision: Supervision,
    names: Array,
    shares: Array,
    examples: Array,
    progress: Progress,
) -> UnnamedSubjects | None:
    """None without clear signs that subjects are left out, unless the user has declared it.

    `names` are the classes' word vectors, and `shares` each document's probabilities.
    """
    if not supervision.is_from_names or data.language != ENGLISH:
        if supervision.has_rest:
            progress.note(
                f"Leaving out {OTHER!r}: with no examples it works only among classes that have English "
                "names or descriptions. Nearly every document gets one of the others. Give it some examples."
            )
        elif supervision.is_from_names:
            progress.note(
                "Nearly every document gets one of these names. If subjects are left out, name them."
            )
        return None
    likeness = _likeness_to_name(data, names, shares.argmax(axis=1))
    if supervision.has_rest:
        progress.note(f"Documents that would be {OTHER!r} get no label.")
    else:
        far = np.count_nonzero((likeness < _FAR) & _hangs_together(data, shares))
        if far <= _TELLING_SHARE * np.count_nonzero(data.is_readable):
            progress.note(
                "These names seem to span the collection, so nearly every document gets one. "
                f"If they leave subjects out, name those, or add the class {OTHER!r} with no description."
            )
            return None
        progress.note("These names seem to leave subjects out. Documents about those get no label.")
    is_in_none = supervision.rejected.all(axis=1) & data.is_readable
    is_unnamed = ((likeness < _UNLIKE) | is_in_none) & ~examples.any(axis=1)
    return UnnamedSubjects.fit(data, is_unnamed) if is_unnamed.any() else None


def _likeness_to_name(data: ClassSample, names: Array, label: Array) -> Array:
    """Of each document and its neighbours, as a share of what the core of its class has."""
    # Word vectors say nothing of other languages.
    is_judged = data.is_readable & (data.languages == ENGLISH)
    cosines = around(data.features.general @ names.T * is_judged[:, None], data.neighbours)
    cosines = cosines[np.arange(len(data)), label] / np.maximum(around(is_judged, data.neighbours), _TINY)
    likeness = np.ones(len(data))
    for own in (is_judged & (label == one) for one in np.unique(label[is_judged])):
        if (core := np.quantile(cosines[own], _CORE_QUANTILE)) > _LEAST_CORE:
            likeness[own] = cosines[own] / core
    return likeness


def _hangs_together(data: ClassSample, shares: Array) -> Array:
    """Whether a document's neighbours are alike and surely placed, as those of a subject are."""
    tightness = lengths(around(data.meaning, data.neighbours, steps=2))
    is_tight = tightness > np.median(tightness[data.is_readable])
    return is_tight & (around(shares.max(axis=1), data.neighbours) > _SURE)
