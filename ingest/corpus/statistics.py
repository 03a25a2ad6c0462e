"""The exact counts over the whole collection that every score rests on."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.counts import COUNT_TABLE, DOCUMENTS, CountTable
from ..core.layout import SCALAR, record
from ..text.analysis import Analyser, Analysis
from ..text.boilerplate import LEAST_REPEATS
from ..text.occurrences import Occurrences, Pairs, SpanMark
from ..text.passages import Passages
from ..text.tagger import Tag
from ..text.words import Kind, Shape
from .corpus import Corpus

# What only one document has is known from that document, so the model need not hold it.
_LEAST = {"terms": 2, "words": 2, "passages": LEAST_REPEATS}
_LEAST_SAMPLED, _MOST_SAMPLED = 500, 20_000  # Documents.
# The commonest keyphrases are on about this share of a collection, so a rarer term cannot flood it.
_WIDESPREAD_SHARE, _WIDESPREAD_DOCUMENTS = 0.02, 10


@dataclass(frozen=True)
class Statistics:
    documents: int
    """How many have any words."""
    tokens: int
    """Content words in all."""
    terms: CountTable
    """Phrases that stand alone somewhere: `documents`, `count`, times as a `whole` phrase, times `titled`,
    and times `measured`: after a number or in a row of figures."""
    words: CountTable
    """Content words: `documents`, `count`, times `measured`, and times in a place where
    case is `told`, of which `capitalised` or in `capitals`."""
    passages: CountTable
    """Sentences and lines that many `documents` begin or end with."""
    widespread: float
    """A term of more documents than this is too common to be preferred for heading a thesaurus's entries."""

    def is_widespread(self, keys: Array) -> Array:
        """A word that is too vague to be a term is counted among the words."""
        common = (table.keys[table[DOCUMENTS] > self.widespread] for table in (self.terms, self.words))
        return np.isin(keys, np.concatenate(list(common)))

    def sample_share(self, words: int) -> float:
        """The share of documents that has about so many words, unless they are very long or short."""
        documents = max(self.documents, 1)
        share = words / max(self.tokens, 1)
        return min(max(share, _LEAST_SAMPLED / documents), _MOST_SAMPLED / documents, 1)


STATISTICS = record(
    Statistics,
    documents=("documents", SCALAR),
    tokens=("tokens", SCALAR),
    terms=("terms", COUNT_TABLE),
    words=("words", COUNT_TABLE),
    passages=("passages", COUNT_TABLE),
    widespread=("widespread", SCALAR),
)


def count_statistics(corpus: Corpus, analyser: Analyser) -> Statistics:
    tables = corpus.count(analyser, tally, _LEAST)
    terms, totals = tables["terms"], tables["totals"]
    documents, tokens = int(totals[DOCUMENTS].sum()), int(totals["count"].sum())
    widespread = max(_WIDESPREAD_SHARE * documents, _WIDESPREAD_DOCUMENTS)
    terms = terms.where(terms["whole"] > 0)
    return Statistics(documents, tokens, terms, tables["words"], tables["passages"], widespread)


def tally(analysis: Analysis) -> dict[str, CountTable]:
    passages, words = analysis.passages, analysis.words
    phrases = analysis.phrases.where(~analysis.phrases.has(SpanMark.VAGUE))
    shape, measured = passages.shape[words.start], _measured(analysis)
    sizes = np.bincount(passages.document[words.start])
    sizes = sizes[sizes > 0]
    return {
        "terms": count_terms(
            phrases,
            passages,
            whole=phrases.has(SpanMark.WHOLE),
            titled=passages.in_title[phrases.start],
            measured=measured[phrases.start],
        ),
        "words": count_terms(
            words,
            passages,
            measured=measured[words.start],
            told=shape != Shape.UNTOLD,
            capitalised=shape == Shape.CAPITALISED,
            capitals=shape == Shape.CAPITALS,
        ),
        "passages": analysis.edges.counts(),
        "totals": CountTable.of(
            np.zeros(len(sizes), np.int64), {DOCUMENTS: np.ones_like(sizes), "count": sizes}
        ),
    }


def count_terms(occurrences: Occurrences, passages: Passages, **marked: Array) -> CountTable:
    """Each term's `documents` and `count`, and how many of its occurrences each mask marks."""
    counted = {DOCUMENTS: Pairs(occurrences, passages).term, "count": occurrences.term}
    counted |= {name: occurrences.term[mask] for name, mask in marked.items()}
    columns = {name: np.bincount(terms, minlength=len(occurrences.keys)) for name, terms in counted.items()}
    return CountTable(occurrences.keys, columns).where(np.flatnonzero(columns[DOCUMENTS]))


def _measured(analysis: Analysis) -> Array:
    """The words in rows of figures, and the one or two after a number: "5 million tonnes"."""
    passages = analysis.passages
    follows = (passages.kind == Kind.CONTENT) & (analysis.tags != Tag.VERB) & ~passages.opens
    measured = np.zeros(len(passages), bool)
    measured[1:] = follows[1:] & (passages.kind[:-1] == Kind.NUMBER)
    measured[1:] |= follows[1:] & measured[:-1]
    return measured | passages.in_table
