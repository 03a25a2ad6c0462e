"""The figures behind the page's pictures of a collection."""

import numpy as np

from ...mappings import Json
from ..core.arrays import find
from ..corpus.statistics import Statistics
from ..corpus.surface_forms import SurfaceForms
from .reduction import Vocabulary

_POINTS = 300


def overview(statistics: Statistics, forms: SurfaceForms, vocabulary: Vocabulary) -> Json:
    """The rank-frequency curve of the collection's nouns, at ranks evenly spaced on a log scale."""
    words, kept = statistics.words, vocabulary.words
    is_kept = find(kept.keys, words.keys) >= 0
    nouns = np.flatnonzero(is_kept | (find(forms.keys, words.keys) >= 0))
    ranked = nouns[np.argsort(-words["count"][nouns], kind="stable")]
    ranks = np.unique(np.geomspace(1, len(ranked), _POINTS).astype(int)) if len(ranked) else ranked
    rows = ranked[ranks - 1]
    points = zip(ranks, rows, forms.at(words.keys[rows]), kept.at(words.keys[rows]), strict=True)
    curve = [
        {"rank": int(rank), "count": int(words["count"][row]), "word": form or word, "kept": bool(word)}
        for rank, row, form, word in points
    ]
    size = {
        "documents": statistics.documents,
        "words": vocabulary.terms,
        "vocabulary": len(vocabulary.kept),
    }
    return size | {"curve": curve}
