"""Chooses each document's keyphrases from its scored candidates."""

import numpy as np

from ...mappings.settings import Settings
from ..core.arrays import Array, find, places, stable_order
from ..core.counts import DOCUMENTS
from ..corpus.curator import Curator
from ..text.roles import Role
from ..text.tagger import Tag
from ..text.window import Window
from .candidates import LARGE_COLLECTION, Candidates
from .redundancy import established, first_of_family, joins_better_ones, surnames

_PREFERENCE = 5  # A phrase of the thesaurus has its score multiplied by this, for the order alone.
_SHORTLIST = 4
# Shares of the document's best score. An empty slot is better than a value that nobody would click.
_LEAST_SHARE, _LEAST_SHARE_OF_EVERYDAY_WORD = 0.05, 0.4
_EVERYDAY_ZIPF = 47
_WIDESPREAD, _UBIQUITOUS = 0.025, 0.12  # Shares of the collection's documents.
_LEAST_SPREAD, _REPEATED = 10, 2  # In documents, and in occurrences.
_INSISTENT = 5  # Occurrences that earn a phrase a free slot whatever its score.


def select(candidates: Candidates, scores: Array, settings: Settings, curator: Curator) -> Array:
    """The rows of the keyphrases, by document and best first."""
    document, rows = candidates.pairs.document, allowed_best_first(candidates, scores, settings, curator)
    rows = rows[places(document[rows]) < _SHORTLIST * settings.top]
    worthy = first_of_family(candidates, rows) | established(candidates, rows)
    worthy &= _strong_enough(candidates, scores, rows)
    worthy &= ~joins_better_ones(candidates, rows)
    preferred = _preferred(candidates, curator)
    rows = rows[worthy | preferred[rows] | candidates.is_statement[rows]]
    rows = rows[~surnames(candidates, rows, settings.top) | preferred[rows]]
    return rows[places(document[rows]) < settings.top]


def allowed_best_first(candidates: Candidates, scores: Array, settings: Settings, curator: Curator) -> Array:
    """The rows with a positive score that the user's curation allows, by document and best first."""
    document, curation = candidates.pairs.document, settings.curation
    preferred = _preferred(candidates, curator)
    allowed = scores > 0
    if curation.thesaurus_only:
        allowed &= _among(candidates, curator.preferred)
    allowed &= preferred | ~_too_common(candidates, curation.ceiling)
    return best_first(document, scores * np.where(preferred, _PREFERENCE, 1), np.flatnonzero(allowed))


def best_first(document: Array, scores: Array, rows: Array) -> Array:
    """The rows by document, then by falling positive score. Ties keep their order, which is that of keys."""
    # Positive floats sort as their bits do.
    falling = np.iinfo(np.int32).max - scores[rows].astype(np.float32).view(np.int32)
    rows = rows[stable_order(falling)]
    return rows[stable_order(document[rows])]


def _preferred(candidates: Candidates, curator: Curator) -> Array:
    return _among(candidates, curator.preferred) & ~_among(candidates, curator.headings)


def _among(candidates: Candidates, keys: Array) -> Array:
    return (find(keys, candidates.pairs.occurrences.keys) >= 0)[candidates.pairs.term]


def _too_common(candidates: Candidates, ceiling: float) -> Array:
    """Phrases above the ceiling, in documents that have something else to offer."""
    collection, document = candidates.statistics.documents, candidates.pairs.document
    common = (candidates.overall[DOCUMENTS] > ceiling * collection) & (collection >= LARGE_COLLECTION)
    if candidates.analysis.passages.language_code != "en":
        common |= _generic(candidates)
    return common & (np.bincount(document, ~common) > 0)[document]


def _generic(candidates: Candidates) -> Array:
    """Only the English ranker knows that "package" and "user" say little. Elsewhere their spread shows it."""
    share = candidates.overall[DOCUMENTS] / max(candidates.statistics.documents, 1)
    in_passing = (share > _WIDESPREAD) & (candidates.pairs.count < _REPEATED)
    # "Erzeugung von" and "Bearbeitung der" say nothing without what follows.
    spans = candidates.pairs.occurrences
    after = Window(candidates.analysis.passages, candidates.analysis.tags).at(spans.start).after
    is_relational = candidates.pairs.total(after.plays(Role.OF)) == candidates.pairs.count
    is_spread = in_passing | is_relational | (share > _UBIQUITOUS)
    is_spread &= candidates.overall[DOCUMENTS] >= _LEAST_SPREAD
    return is_spread & _common_nouns(candidates, slice(None))


def _common_nouns(candidates: Candidates, rows: Array | slice) -> Array:
    """Single words that are no names, in a collection that has enough else to offer."""
    is_common = (candidates.length[rows] == 1) & (
        candidates.analysis.tags[candidates.start[rows]] != Tag.NAME
    )
    return is_common & (candidates.statistics.documents >= LARGE_COLLECTION)


def _strong_enough(candidates: Candidates, scores: Array, rows: Array) -> Array:
    analysis, start = candidates.analysis, candidates.start[rows]
    everyday = analysis.passages.words["zipf"][analysis.passages.word[start]] >= _EVERYDAY_ZIPF
    everyday &= _common_nouns(candidates, rows)
    best = scores[rows[np.arange(len(rows)) - places(candidates.pairs.document[rows])]]
    least = np.where(
        everyday, _LEAST_SHARE_OF_EVERYDAY_WORD, _LEAST_SHARE * (candidates.pairs.count[rows] < _INSISTENT)
    )
    return scores[rows] >= best * least
