"""Chooses each document's keyphrases from its scored candidates."""

import numpy as np

from ...mappings.settings import Settings
from ..arrays import Array, Groups, find, places, ranges, stable_order
from ..counts import DOCUMENTS
from ..text.tagger import Tag
from ..text.words import Kind, Shape, Trait
from .candidates import Candidates
from .curation import Curator

# In a smaller one, no value is too common or too plain to tell documents apart.
_LARGE_COLLECTION = 50
_PREFERENCE = 5  # A phrase of the thesaurus has its score multiplied by this, for the order alone.
_SHORTLIST = 4
_CLAUSE_WORDS = 5
# Shares of the document's best score. An empty slot is better than a value that nobody would click.
_LEAST_SHARE, _LEAST_SHARE_OF_EVERYDAY_WORD = 0.05, 0.4
_EVERYDAY_ZIPF = 47
_INSISTENT = 5  # Occurrences that earn a phrase a free slot whatever its score.


def select(candidates: Candidates, scores: Array, settings: Settings, curator: Curator) -> Array:
    """The rows of the keyphrases, by document and best first."""
    document, rows = candidates.pairs.document, allowed_best_first(candidates, scores, settings, curator)
    rows = rows[places(document[rows]) < _SHORTLIST * settings.top]
    worthy = _first_of_family(candidates, rows) & _strong_enough(candidates, scores, rows)
    worthy &= ~_joins_better_ones(candidates, rows)
    rows = rows[worthy | _preferred(candidates, curator)[rows]]
    rows = rows[~_surnames(candidates, rows, settings.top) | _preferred(candidates, curator)[rows]]
    return rows[places(document[rows]) < settings.top]


def allowed_best_first(candidates: Candidates, scores: Array, settings: Settings, curator: Curator) -> Array:
    """The rows with a positive score that the user's curation allows, by document and best first."""
    document, curation, preferred = (
        candidates.pairs.document,
        settings.curation,
        _preferred(candidates, curator),
    )
    allowed = (scores > 0) & (preferred | (not curation.thesaurus_only))
    allowed &= preferred | ~_too_common(candidates, curation.ceiling)
    return best_first(document, scores * np.where(preferred, _PREFERENCE, 1), np.flatnonzero(allowed))


def best_first(document: Array, scores: Array, rows: Array) -> Array:
    """The rows by document, then by falling positive score. Ties keep their order, which is that of keys."""
    # Positive floats sort as their bits do.
    falling = 2**31 - 1 - scores[rows].astype(np.float32).view(np.int32)
    rows = rows[stable_order(falling)]
    return rows[stable_order(document[rows])]


def _preferred(candidates: Candidates, curator: Curator) -> Array:
    return (find(curator.preferred, candidates.pairs.occurrences.keys) >= 0)[candidates.pairs.term]


def _too_common(candidates: Candidates, ceiling: float) -> Array:
    """Phrases above the ceiling, in documents that have something else to offer."""
    collection, document = candidates.statistics.documents, candidates.pairs.document
    common = (candidates.overall[DOCUMENTS] > ceiling * collection) & (collection >= _LARGE_COLLECTION)
    return common & (np.bincount(document, ~common) > 0)[document]


def _strong_enough(candidates: Candidates, scores: Array, rows: Array) -> Array:
    analysis, start = candidates.analysis, candidates.start[rows]
    everyday = analysis.passages.words["zipf"][analysis.passages.word[start]] >= _EVERYDAY_ZIPF
    everyday &= (candidates.length[rows] == 1) & (analysis.tags[start] != Tag.NAME)
    everyday &= candidates.statistics.documents >= _LARGE_COLLECTION
    best = scores[rows[np.arange(len(rows)) - places(candidates.pairs.document[rows])]]
    least = np.where(
        everyday, _LEAST_SHARE_OF_EVERYDAY_WORD, _LEAST_SHARE * (candidates.pairs.count[rows] < _INSISTENT)
    )
    return scores[rows] >= best * least


def _joins_better_ones(candidates: Candidates, rows: Array) -> Array:
    """A long phrase seen nowhere else that begins and ends with better ones is mostly a clause."""
    pairs, spans = candidates.pairs, candidates.pairs.occurrences
    place = np.arange(len(rows))
    at = ranges(pairs.first[rows], pairs.count[rows])
    best = np.full((2, len(candidates.analysis.passages)), len(rows))
    for edge, tokens in zip(best, (spans.start[at], spans.start[at] + spans.length[at] - 1), strict=True):
        np.minimum.at(edge, tokens, np.repeat(place, pairs.count[rows]))
    start, length = candidates.start[rows], candidates.length[rows]
    is_covered = (best[0][start] < place) & (best[1][start + length - 1] < place)
    return is_covered & (length >= _CLAUSE_WORDS) & (candidates.overall["count"][rows] == 1)


def _surnames(candidates: Candidates, rows: Array, top: int) -> Array:
    """A bare "Lawson" adds nothing to a list that has "Nigel Lawson"."""
    passages, tags = candidates.analysis.passages, candidates.analysis.tags
    start, length, document = candidates.start[rows], candidates.length[rows], candidates.pairs.document[rows]
    last = start + length - 1
    is_name = (tags[last] == Tag.NAME) & (passages.words["shape"][passages.word[last]] == Shape.CAPITALISED)
    is_full_name = is_name & (length == 2) & (tags[start] == Tag.NAME) & (places(document) < top)
    surname = passages.word_keys[passages.word[last]] ^ document
    return is_name & (length == 1) & (find(np.sort(surname[is_full_name]), surname) >= 0)


def _first_of_family(candidates: Candidates, rows: Array) -> Array:
    """Parts of one noun phrase that always occur together are one idea, and only the best of them stays."""
    passages = candidates.analysis.passages
    member = (candidates.analysis.tags <= Tag.PARTICIPLE) | (passages.kind == Kind.NUMBER)
    member |= passages.of_words("traits") & (Trait.BINDER | Trait.LETTER) > 0
    noun_phrase = np.cumsum(~member | passages.opens, dtype=np.int32)
    last = candidates.start[rows] + candidates.length[rows] - 1
    families = Groups(noun_phrase[last].astype(np.int64) << 32 | candidates.pairs.count[rows])
    place = np.arange(len(rows))
    return families.min(place)[families.index] == place
