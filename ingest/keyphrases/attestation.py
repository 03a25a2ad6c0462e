"""Lets the document and the collection decide on spans that one sentence cannot: odd names, and codes."""

import numpy as np

from ..core.arrays import Array, find
from ..core.counts import DOCUMENTS
from ..corpus.statistics import Statistics
from ..text.analysis import Analysis
from ..text.occurrences import SpanMark, span_sums
from ..text.words import Kind, Shape, Trait

# The least share of a word's uses that a name must account for.
_SHARE_IN_DOCUMENT, _SHARE_IN_COLLECTION = 0.5, 0.2
_LETTERED_SHARE = 0.1
_SHARED_CODE_DOCUMENTS = 5  # An error code that many report is a subject.


def attested(analysis: Analysis, statistics: Statistics) -> Array:
    """Marks `analysis.phrases`, but not names without evidence, pieces of those with, or private codes."""
    passages, phrases = analysis.passages, analysis.phrases
    tentative = np.flatnonzero(phrases.has(SpanMark.TENTATIVE))
    (here, of_word), (overall, rivals) = _uses(analysis, statistics, tentative)
    recurs = (here > 1) & (here >= _SHARE_IN_DOCUMENT * of_word)
    recurs |= (overall > 1) & (overall >= _SHARE_IN_COLLECTION * rivals)
    names = tentative[recurs]

    # A phrase may not end or begin in the middle of a name.
    is_cut = np.zeros(len(passages) + 1, bool)
    start, last = phrases.start[names], phrases.start[names] + phrases.length[names] - 1
    is_cut[np.where(passages.kind[last] == Kind.CONTENT, start + 1, last)] = True
    is_cut[_letters_of_names(analysis, statistics)] = True
    marked = ~is_cut[phrases.start] & ~is_cut[phrases.start + phrases.length]
    is_predicate = np.zeros(len(passages), bool)
    is_predicate[analysis.statements.predicate] = True
    marked &= ~is_predicate[phrases.start + phrases.length - 1]
    marked |= phrases.has(SpanMark.STATEMENT)
    marked[tentative] = recurs

    if len(codes := analysis.codes):
        holders = statistics.words.at(passages.word_keys[passages.word[codes]], DOCUMENTS)[DOCUMENTS]
        is_private = np.zeros(len(passages), bool)
        is_private[codes] = holders < _SHARED_CODE_DOCUMENTS
        marked &= span_sums(is_private, phrases.start, phrases.length) == 0
    return marked


def _letters_of_names(analysis: Analysis, statistics: Statistics) -> Array:
    """The letters that a noun seldom goes without: "vitamin C", but not "graph G"."""
    passages, phrases = analysis.passages, analysis.phrases
    rows = np.flatnonzero((phrases.length == 2) & ~phrases.has(SpanMark.VAGUE | SpanMark.STATEMENT))
    letter = phrases.start[rows] + 1
    is_letter = (passages.traits[letter] & Trait.LETTER > 0) & (passages.shape[letter] != Shape.LOWER)
    rows = rows[
        is_letter & (passages.kind[letter] == Kind.CONTENT) & (passages.kind[letter - 1] == Kind.CONTENT)
    ]
    (here, of_word), (overall, rivals) = _uses(analysis, statistics, rows)
    is_usual = np.maximum(overall, here) >= _LETTERED_SHARE * rivals
    return phrases.start[rows[(here == of_word) & is_usual]] + 1


def _uses(analysis: Analysis, statistics: Statistics, rows: Array) -> tuple[tuple[Array, Array], ...]:
    """How often each span and the word that it extends are used: in the document, and in the collection."""
    passages, phrases, words = analysis.passages, analysis.phrases, analysis.word_pairs
    start = phrases.start[rows]
    last = start + phrases.length[rows] - 1
    anchor = np.where(passages.kind[start] == Kind.CONTENT, last - 1, last)
    key = passages.word_keys[passages.word[anchor]]

    documents = len(analysis.documents)
    pair = find(
        words.term * documents + words.document,
        find(analysis.words.keys, key) * documents + passages.document[anchor],
    )
    here = analysis.phrase_pairs.count[analysis.phrase_pairs.pair[rows]]
    usage = statistics.words.at(key, "count", "told", "capitalised", "capitals")
    # Only the capitalised uses of "Easter" can speak against "Easter Monday".
    in_lower_case = usage["told"] - usage["capitalised"] - usage["capitals"]
    rivals = usage["count"] - in_lower_case * (passages.shape[anchor] == Shape.CAPITALISED)
    overall = statistics.terms.at(phrases.keys[phrases.term[rows]], "count")["count"]
    return (here, words.count[pair]), (overall, rivals)
