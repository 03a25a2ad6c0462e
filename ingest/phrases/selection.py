"""Chooses each document's keyphrases from its scored candidates."""

import numpy as np

from ...mappings.settings import Settings
from ..arrays import Array, Groups, find, places, stable_order
from ..counts import DOCUMENTS
from ..text.tagger import Tag
from ..text.words import Kind
from .candidates import Candidates
from .curation import Curator

_LEAST_FOR_CEILING = 50
_PREFERENCE = 5  # A phrase of the thesaurus has its score multiplied by this, for the order alone.
_SHORTLIST = 4


def select(candidates: Candidates, scores: Array, settings: Settings, curator: Curator) -> Array:
    """The rows of the keyphrases, by document and best first. A score of 0 or less rules a candidate out."""
    pairs, curation = candidates.pairs, settings.curation
    preferred = (find(curator.preferred, pairs.occurrences.keys) >= 0)[pairs.term]
    allowed = (scores > 0) & (preferred | (not curation.thesaurus_only))
    allowed &= preferred | ~_too_common(candidates, curation.ceiling)
    rows = best_first(pairs.document, scores * np.where(preferred, _PREFERENCE, 1), np.flatnonzero(allowed))
    rows = rows[places(pairs.document[rows]) < _SHORTLIST * settings.top]
    rows = rows[_first_of_family(candidates, rows) | preferred[rows]]
    return rows[places(pairs.document[rows]) < settings.top]


def best_first(document: Array, scores: Array, rows: Array) -> Array:
    """The rows by document, then by falling positive score. Ties keep their order, which is that of keys."""
    # Positive floats sort as their bits do.
    falling = 2**31 - 1 - scores[rows].astype(np.float32).view(np.int32)
    rows = rows[stable_order(falling)]
    return rows[stable_order(document[rows])]


def _too_common(candidates: Candidates, ceiling: float) -> Array:
    """Phrases above the ceiling, in documents that have something else to offer."""
    collection, document = candidates.statistics.documents, candidates.pairs.document
    common = (candidates.overall[DOCUMENTS] > ceiling * collection) & (collection >= _LEAST_FOR_CEILING)
    return common & (np.bincount(document, ~common) > 0)[document]


def _first_of_family(candidates: Candidates, rows: Array) -> Array:
    """Parts of one noun phrase that always occur together are one idea, and only the best of them stays."""
    passages = candidates.analysis.passages
    member = (candidates.analysis.tags <= Tag.PARTICIPLE) | (passages.kind == Kind.NUMBER)
    noun_phrase = np.cumsum(~member | passages.opens, dtype=np.int32)
    last = candidates.start[rows] + candidates.length[rows] - 1
    families = Groups(noun_phrase[last].astype(np.int64) << 32 | candidates.pairs.count[rows])
    place = np.arange(len(rows))
    return families.min(place)[families.index] == place
