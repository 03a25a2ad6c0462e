"""Named entities: people, places, organisations and other names."""

import numpy as np

from ..core.arrays import Array
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, SpanMark, span_keys, span_sums
from ..text.passages import Passages
from ..text.recogniser import recognised
from ..text.words import Kind
from .entity_tagger import english_entity_tagger, is_nameable

_LONGEST = 8


def entities(analysis: Analysis, language: str) -> Occurrences:
    """By the shipped tagger in English, and otherwise by spaCy."""
    if language == "en":
        return _whole(analysis.passages, *english_entity_tagger().spans(analysis))
    return spacy_entities(analysis, language)


def spacy_entities(analysis: Analysis, language: str) -> Occurrences:
    return entities_at(analysis.passages, recognised(analysis.passages, language))


def entities_at(passages: Passages, places: Array) -> Occurrences:
    """Those that start and end at these places in the text, without an article before or a mark after."""
    content = np.append(np.flatnonzero(passages.kind == Kind.CONTENT), len(passages))
    named = np.flatnonzero(is_nameable(passages.kind))
    start = content[np.searchsorted(passages.end[content[:-1]], places[:, 0], "right")]
    end = np.append(-1, named)[np.searchsorted(passages.start[named], places[:, 1])] + 1
    return _whole(passages, start, end - start)


def _whole(passages: Passages, start: Array, length: Array) -> Occurrences:
    rows = np.flatnonzero((length > 0) & (length <= _LONGEST))
    start, length = start[rows], length[rows]
    is_broken = span_sums(passages.opens, start + 1, length - 1) + span_sums(
        passages.kind == Kind.NOISE, start, length
    )
    start, length = start[is_broken == 0], length[is_broken == 0]
    return Occurrences.of(
        span_keys(passages, start, length), start, length, np.full(len(start), SpanMark.WHOLE)
    )
