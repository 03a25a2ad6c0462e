"""The figures behind the page's pictures of a collection."""

import numpy as np

from ...mappings import Json
from ..core.arrays import find, lookup
from ..corpus.curator import Curator
from ..corpus.statistics import Statistics
from ..corpus.surface_forms import SurfaceForms
from .reduction import Vocabulary

_POINTS = 300
# A word is counted in all its uses, but spelled as in its uses as a noun: a few "outs" must not name "out".
_NOUN_SHARE = 0.6


def overview(statistics: Statistics, forms: SurfaceForms, vocabulary: Vocabulary, curator: Curator) -> Json:
    """The rank-frequency curve of the collection's nouns, at ranks evenly spaced on a log scale."""
    words, kept = statistics.words, vocabulary.words
    is_spelled = (find(kept.keys, words.keys) >= 0) | (find(forms.keys, words.keys) >= 0)
    as_noun = lookup(statistics.terms["count"], find(statistics.terms.keys, words.keys))
    is_noun = as_noun >= _NOUN_SHARE * words["count"]
    nouns = np.flatnonzero(is_spelled & is_noun & ~curator.is_blocked(words.keys))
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
