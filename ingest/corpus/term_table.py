"""A collection's candidate terms, with what the methods ask about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from ..core.counts import DOCUMENTS, CountTable
from ..methods.evidence import Cooccurrences
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, Pairs, span_sums
from ..text.tagger import Tag
from ..text.words import ZIPF_STEPS, Kind
from .corpus import Corpus, sampled
from .domain_model import MOST_CONTEXT_WORDS, cooccurrences, count_cooccurrences, find_nesting
from .passes import FIXED_POINT, Passes, fixed
from .spans import among, document_words, noun_phrases

_COOCCURRENCE_SAMPLE = 10_000_000  # Content words.
_ZIPF_OF_CERTAINTY = 90  # In tenths, as words hold it.
_NONE = np.zeros(1, np.int64)


@dataclass(frozen=True)
class TermTable:
    """`methods.evidence.TermEvidence` for the noun phrases that occur at least twice."""

    passes: Passes
    contrasts: Sequence[Corpus] = ()
    """With none, the contrast is the language at large."""

    @cached_property
    def _tables(self) -> dict[str, CountTable]:
        return self.passes.count(_tally, terms=2, words=2)

    @property
    def keys(self) -> Array:
        return self._tables["terms"].keys

    @property
    def frequency(self) -> Array:
        return self._tables["terms"][DOCUMENTS]

    @property
    def holders(self) -> Array:
        """How many documents have each term."""
        return self._tables["terms"]["holders"]

    @cached_property
    def length(self) -> Array:
        """The mean, rounded: "data base" and "database" are one term."""
        return (self._tables["terms"]["length"] / self.frequency).round().astype(np.int64)

    @property
    def documents(self) -> int:
        return self.passes.statistics.documents

    @property
    def count_log_count(self) -> Array:
        return self._of_words["count_log_count"] / FIXED_POINT

    @property
    def word_frequency(self) -> Array:
        return np.maximum(self._of_words["word_frequency"] / self.frequency, self.frequency)

    @cached_property
    def probabilities(self) -> tuple[Array, Array]:
        here = self.frequency / max(int(self._tables["total"][DOCUMENTS].sum()), 1)
        if self.contrasts:
            return here, np.max([self._probability_in(corpus) for corpus in self.contrasts], axis=0)
        # The language's frequencies are of single words, so a phrase's words are taken as independent.
        rarity = np.minimum(self._of_words["rarity"] / self.frequency, _ZIPF_OF_CERTAINTY)
        return here, 10 ** (-rarity / ZIPF_STEPS)

    @cached_property
    def nesting(self) -> tuple[Array, Array]:
        keys = self.keys
        nested = self.passes.gather(
            lambda analysis: find_nesting(analysis, noun_phrases(analysis), keys),
            lambda parts: np.unique(np.concatenate(parts)),
        )
        return np.divmod(nested, max(len(keys), 1))

    @cached_property
    def context(self) -> CountTable:
        """The nouns, verbs and adjectives that most documents have."""
        words = self._tables["words"]
        commonest = np.argsort(-words["holders"], kind="stable")[:MOST_CONTEXT_WORDS]
        return words.where(np.sort(commonest[words["holders"][commonest] > 0]))

    @property
    def word_documents(self) -> Array:
        return self.context["holders"]

    def cooccurrences(self, terms: Array, words: Array) -> Cooccurrences:
        keys, context = self.keys[terms], self.context.keys[words]
        share = _COOCCURRENCE_SAMPLE / max(self.passes.statistics.tokens, 1)

        def read(analysis: Analysis) -> CountTable:
            sample = sampled(analysis, share)
            return count_cooccurrences(replace(sample, phrases=noun_phrases(sample)), keys, context)

        met = cooccurrences(self.passes.gather(read, CountTable.total), len(keys))
        return met._replace(term=terms[met.term], word=words[met.word])

    @cached_property
    def _of_words(self) -> dict[str, Array]:
        """Sums over each term's occurrences."""
        keys, words = self.keys, self._tables["words"]

        def read(analysis: Analysis) -> CountTable:
            passages, spans = analysis.passages, among(keys, noun_phrases(analysis))
            pairs = Pairs(spans, passages)
            frequency = words.at(passages.word_keys)[DOCUMENTS][passages.word] * (
                passages.kind == Kind.CONTENT
            )
            running = np.append(0, np.cumsum(frequency))
            rarity = _ZIPF_OF_CERTAINTY - passages.of_words("zipf").astype(np.int32)
            columns = {
                "count_log_count": fixed(np.log(pairs.count))[pairs.pair],
                "word_frequency": running[spans.start + spans.length] - running[spans.start],
                "rarity": span_sums(rarity, spans.start, spans.length),
            }
            return CountTable.of(spans.key, columns)

        return self.passes.gather(read, CountTable.total).at(keys)

    def _probability_in(self, corpus: Corpus) -> Array:
        """A term that the other collection lacks counts as if it occurred once."""
        tables = corpus.count(self.passes.analyser, _tally, {"terms": 2, "words": 2})
        words = max(int(tables["total"][DOCUMENTS].sum()), 1)
        return np.maximum(tables["terms"].at(self.keys)[DOCUMENTS], 1) / words


def _tally(analysis: Analysis) -> dict[str, CountTable]:
    """Tables are pruned by their `documents` column, so here it holds occurrences."""
    phrases, words = noun_phrases(analysis), analysis.words
    return {
        "terms": _occurring(analysis, phrases, phrases, length=phrases.length),
        "words": _occurring(analysis, words, words.where(analysis.tags[words.start] <= Tag.VERB)),
        "total": CountTable(_NONE, {DOCUMENTS: _NONE + document_words(analysis).sum()}).pruned(1, 1),
    }


def _occurring(analysis: Analysis, spans: Occurrences, held: Occurrences, **summed: Array) -> CountTable:
    size = len(spans.keys)
    columns = {
        DOCUMENTS: np.bincount(spans.term, minlength=size),
        "holders": np.bincount(Pairs(held, analysis.passages).term, minlength=size),
        **{name: np.bincount(spans.term, values, size).astype(np.int64) for name, values in summed.items()},
    }
    return CountTable(spans.keys, columns).where(columns[DOCUMENTS] > 0)
