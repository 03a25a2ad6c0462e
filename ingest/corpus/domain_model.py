"""The collection's domain model, and each term's coherence with it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array, find, ranges
from ..core.counts import DOCUMENTS, CountTable
from ..core.layout import ARRAY, record
from ..methods import coherence
from ..methods.evidence import Cooccurrences
from ..methods.parameters import Parameters
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, span_keys
from ..text.tagger import Tag
from .statistics import Statistics
from .surface_forms import SurfaceForms

MOST_CONTEXT_WORDS = 2000
_COLUMNS = MOST_CONTEXT_WORDS + 1
_ALONE = MOST_CONTEXT_WORDS


@dataclass(frozen=True)
class DomainModel:
    words: Array
    """The keys of the domain model's words, best first."""
    coherence: Array
    """DC(t) for each row of `Statistics.terms`."""


DOMAIN_MODEL = record(DomainModel, words=("words", ARRAY), coherence=("coherence", ARRAY))


def context_words(statistics: Statistics) -> CountTable:
    """The words that may enter the domain model."""
    words = statistics.words.pruned(1, MOST_CONTEXT_WORDS)
    return words.where(coherence.context_words(words[DOCUMENTS], statistics.documents)[0])


def count_cooccurrences(analysis: Analysis, terms: Array, context: Array) -> CountTable:
    """How often each of `terms` has each `context` word within the window.

    A key is a cell of a sparse matrix: a row a term, a column a context word. The last column and an extra
    last row hold the counts of each alone.
    """
    passages, phrases = analysis.passages, analysis.phrases
    column = np.where(analysis.tags <= Tag.VERB, find(context, passages.word_keys)[passages.word], -1)
    near = np.flatnonzero(column >= 0)

    row = find(terms, phrases.keys)[phrases.term]
    chosen = np.flatnonzero(row >= 0)
    row, start = row[chosen], phrases.start[chosen]
    end, document = start + phrases.length[chosen], passages.document[start]
    before = np.maximum(start - coherence.WINDOW, passages.document_start[document])
    after = np.minimum(end + coherence.WINDOW, passages.document_start[document + 1])
    passed = np.append(0, np.cumsum(column >= 0))

    cells = [row * _COLUMNS + _ALONE, len(terms) * _COLUMNS + column[near]]
    cells.append(np.full(len(passages), len(terms) * _COLUMNS + _ALONE))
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


@dataclass(frozen=True)
class CountedContexts:
    """`TermContexts` for `Statistics.terms`, from what one pass has counted."""

    statistics: Statistics
    forms: SurfaceForms
    nested: Array
    """The total of `find_nesting`."""
    windows: CountTable
    """The total of `count_cooccurrences`, with the `context_words`."""

    @property
    def frequency(self) -> Array:
        return self.statistics.terms["count"]

    @cached_property
    def length(self) -> Array:
        return np.array([form.count(" ") + 1 for form in self.forms.at(self.statistics.terms.keys)], np.int64)

    @cached_property
    def nesting(self) -> tuple[Array, Array]:
        return np.divmod(self.nested, max(len(self.length), 1))

    @property
    def word_documents(self) -> Array:
        return context_words(self.statistics)[DOCUMENTS]

    @property
    def documents(self) -> int:
        return self.statistics.documents

    @cached_property
    def _all(self) -> Cooccurrences:
        return cooccurrences(self.windows, len(self.length))

    def cooccurrences(self, terms: Array, words: Array) -> Cooccurrences:
        wanted = np.isin(self._all.term, terms, kind="table") & np.isin(self._all.word, words, kind="table")
        return Cooccurrences(*(column[wanted] for column in self._all))


def fit_domain(terms: CountedContexts) -> DomainModel:
    """With the paper's parameters, which the ranker was trained on, whatever the user sets."""
    model = coherence.fit_model(terms, Parameters())
    fits = coherence.coherence_with(model, terms)
    return DomainModel(context_words(terms.statistics).keys[model.words], fits.astype(np.float32))
