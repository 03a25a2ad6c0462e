"""The collection's domain model, and each term's coherence with it."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, find, ranges
from ..core.counts import DOCUMENTS, CountTable
from ..methods import coherence
from ..methods.basic import basic
from ..methods.evidence import Cooccurrences
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, span_keys
from ..text.tagger import Tag
from .statistics import Statistics

MOST_CONTEXT_WORDS = 2000
_COLUMNS = MOST_CONTEXT_WORDS + 1
_ALONE = MOST_CONTEXT_WORDS


@dataclass(frozen=True)
class DomainModel:
    words: Array
    """The keys of the domain model's words, best first."""
    share: float
    """The least share of documents that such a word had to be in."""
    basic: Array
    """b(t) for each row of `Statistics.terms`."""
    coherence: Array
    """DC(t) for each row of `Statistics.terms`."""


def context_keys(statistics: Statistics) -> tuple[Array, float]:
    """The words that may enter the domain model, sorted, and the share of documents they reach."""
    words = statistics.words.pruned(1, MOST_CONTEXT_WORDS)
    rows, share = coherence.context_words(words[DOCUMENTS], statistics.documents)
    return words.keys[rows], share


def count_cooccurrences(analysis: Analysis, terms: Array, context: Array, sampled: Array) -> CountTable:
    """How often each of `terms` has each `context` word within the window, in the sampled documents.

    A key is a cell of a sparse matrix: a row a term, a column a context word. The last column and an extra
    last row hold the counts of each alone.
    """
    passages, phrases = analysis.passages, analysis.phrases
    in_sample = sampled[passages.document]
    column = np.where(analysis.tags <= Tag.VERB, find(context, passages.word_keys)[passages.word], -1)
    near = np.flatnonzero((column >= 0) & in_sample)

    row = find(terms, phrases.keys)[phrases.term]
    chosen = np.flatnonzero((row >= 0) & in_sample[phrases.start])
    row, start = row[chosen], phrases.start[chosen]
    end, document = start + phrases.length[chosen], passages.document[start]
    before = np.maximum(start - coherence.WINDOW, passages.document_start[document])
    after = np.minimum(end + coherence.WINDOW, passages.document_start[document + 1])
    passed = np.append(0, np.cumsum((column >= 0) & in_sample))

    cells = [row * _COLUMNS + _ALONE, len(terms) * _COLUMNS + column[near]]
    cells.append(np.full(np.count_nonzero(in_sample), len(terms) * _COLUMNS + _ALONE))
    for first, last in ((passed[before], passed[start]), (passed[end], passed[after])):
        cells.append(np.repeat(row, last - first) * _COLUMNS + column[near[ranges(first, last - first)]])
    keys, together = np.unique(np.concatenate(cells), return_counts=True)
    return CountTable(keys, {"together": together})


def cooccurrences(windows: CountTable, terms: int) -> Cooccurrences:
    """Reads the total of `count_cooccurrences` for this many terms."""
    term, word = np.divmod(windows.keys, _COLUMNS)
    met = (term < terms) & (word != _ALONE)
    term, word, together = term[met], word[met], windows["together"][met]
    term_count = windows.at(np.arange(terms) * _COLUMNS + _ALONE)["together"][term]
    alone = windows.at(terms * _COLUMNS + np.arange(_COLUMNS))["together"]
    return Cooccurrences(
        term, word, together, coherence.pmi(together, term_count, alone[word], alone[_ALONE])
    )


def find_nesting(analysis: Analysis, spans: Occurrences, terms: Array) -> Array:
    """Each multi-word term inside each of the spans, as inner row · len(terms) + outer row."""
    outer = find(terms, spans.keys)[spans.term]
    nested = [np.zeros(0, np.int64)]
    for size in range(2, int(spans.length.max(initial=0))):
        longer = np.flatnonzero((spans.length > size) & (outer >= 0))
        fits = spans.length[longer].astype(np.int64) - size + 1
        start = ranges(spans.start[longer], fits)
        inner = find(terms, span_keys(analysis.passages, start, np.full(len(start), size)))
        nested.append((inner * len(terms) + np.repeat(outer[longer], fits))[inner >= 0])
    return np.unique(np.concatenate(nested))


def fit_domain(statistics: Statistics, lengths: Array, nesting: Array, windows: CountTable) -> DomainModel:
    terms = len(statistics.terms)
    context, share = context_keys(statistics)
    containers = np.bincount(nesting // max(terms, 1), minlength=terms)
    scores = basic(lengths, statistics.terms["count"], containers)
    is_top = np.zeros(terms, bool)
    is_top[coherence.top_terms(scores, lengths, coherence.TOP_TERMS)] = True
    term, word, _, pmi = cooccurrences(windows, terms)
    model = coherence.domain_model(word, pmi * is_top[term], len(context))
    fits = coherence.domain_coherence(term, pmi * np.isin(word, model), terms)
    return DomainModel(context[model], share, scores.astype(np.float32), fits.astype(np.float32))
