"""The kinds of term that the papers work on, as spans of a batch."""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Array, find, ranges
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, SpanMark, span_sums
from ..text.tagger import Tag
from ..text.words import Kind

Finder = Callable[[Analysis], Occurrences]


def words(analysis: Analysis) -> Occurrences:
    return analysis.words


def nouns(analysis: Analysis) -> Occurrences:
    return analysis.nouns


def noun_phrases(analysis: Analysis) -> Occurrences:
    """Every match of the noun phrase pattern, also inside a longer one."""
    phrases, tags = analysis.phrases, analysis.tags
    is_stray = (tags > Tag.PARTICIPLE) & (analysis.passages.kind == Kind.CONTENT)
    matches = span_sums(is_stray, phrases.start, phrases.length) == 0
    matches &= tags[phrases.start + phrases.length - 1] <= Tag.NAME
    return phrases.where(
        (matches | phrases.has(SpanMark.WHOLE))
        & ~phrases.has(SpanMark.VAGUE | SpanMark.TENTATIVE | SpanMark.STATEMENT)
    )


def title_words(analysis: Analysis) -> Occurrences:
    return analysis.words.where(analysis.passages.in_title[analysis.words.start])


def first_sentence_words(analysis: Analysis) -> Occurrences:
    """Those of the first sentence after the title that has any."""
    passages = analysis.passages
    in_body = np.flatnonzero((passages.kind == Kind.CONTENT) & ~passages.in_title)
    first = np.append(passages.passage[in_body], -1)[np.searchsorted(in_body, passages.body_start)]
    start = analysis.words.start
    return analysis.words.where(passages.passage[start] == first[passages.document[start]])


def plus_words(analysis: Analysis, phrases: Occurrences) -> Occurrences:
    """1+NP: the phrases, and each of their words."""
    is_inside = np.zeros(len(analysis.passages), bool)
    is_inside[ranges(phrases.start, phrases.length.astype(np.int64))] = True
    inside = analysis.words.where(is_inside[analysis.words.start])
    return phrases.after(inside.key, inside.start, inside.length, inside.marks)


def among(keys: Array, spans: Occurrences) -> Occurrences:
    """The spans of the terms with these sorted keys."""
    return spans.where((find(keys, spans.keys) >= 0)[spans.term])


def words_before(analysis: Analysis) -> Array:
    """For each token and for the batch's end, how many words come before it."""
    return np.append(0, np.cumsum(analysis.passages.kind <= Kind.NUMBER))


def document_words(analysis: Analysis) -> Array:
    return np.diff(words_before(analysis)[analysis.passages.document_start])
