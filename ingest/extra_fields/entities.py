"""Named entities, by spaCy's recogniser."""

import numpy as np

from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, SpanMark, span_keys, span_sums
from ..text.recogniser import recognised
from ..text.words import Kind

_LONGEST = 8


def entities(analysis: Analysis, language: str) -> Occurrences:
    """People, places, organisations and other names, without an article before them or a mark after."""
    passages = analysis.passages
    found = recognised(passages, language)
    content = np.append(np.flatnonzero(passages.kind == Kind.CONTENT), len(passages))
    named = np.flatnonzero((passages.kind == Kind.CONTENT) | (passages.kind == Kind.NUMBER))
    start = content[np.searchsorted(passages.end[content[:-1]], found[:, 0], "right")]
    length = np.append(-1, named)[np.searchsorted(passages.start[named], found[:, 1])] + 1 - start
    rows = np.flatnonzero((length > 0) & (length <= _LONGEST))
    start, length = start[rows], length[rows]
    is_broken = span_sums(passages.opens, start + 1, length - 1) + span_sums(
        passages.kind == Kind.NOISE, start, length
    )
    start, length = start[is_broken == 0], length[is_broken == 0]
    return Occurrences.of(
        span_keys(passages, start, length), start, length, np.full(len(start), SpanMark.WHOLE)
    )
