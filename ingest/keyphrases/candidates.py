"""The phrases that each document of a batch could be given, with their variants merged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array, find, lookup
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.acronyms import Acronyms
from ..corpus.curator import Curator, phrase_keys
from ..corpus.statistics import Statistics
from ..text.analysis import Analyser, Analysis
from ..text.occurrences import Occurrences, Pairs, SpanMark, span_sums
from ..text.passages import Passages
from ..text.words import Kind, Trait, is_ordinary

_WHOLE_SHARE = 0.1
_LISTED = 3
_MEASURED_SHARE = 0.55
_UNIT_SHARE = 0.8
_AMOUNT_EVIDENCE = 10


@dataclass(frozen=True)
class Candidates:
    """Arrays have one row for each of `pairs`."""

    analysis: Analysis
    statistics: Statistics
    pairs: Pairs

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def start(self) -> Array:
        """The first token of the first occurrence."""
        return self.pairs.occurrences.start[self.pairs.first].astype(np.int64)

    @cached_property
    def length(self) -> Array:
        return self.pairs.occurrences.length[self.pairs.first].astype(np.int64)

    @cached_property
    def row(self) -> Array:
        """The term's row in `statistics.terms`, or -1."""
        return find(self.statistics.terms.keys, self.pairs.occurrences.keys)[self.pairs.term]

    @cached_property
    def own(self) -> dict[str, Array]:
        """The columns of `statistics.terms`, for this document alone."""
        pairs, occurrences = self.pairs, self.pairs.occurrences
        return {
            DOCUMENTS: np.ones(len(pairs), np.int64),
            "count": pairs.count,
            "whole": pairs.total(occurrences.has(SpanMark.WHOLE)),
            "titled": pairs.total(self.analysis.passages.in_title[occurrences.start]),
        }

    @cached_property
    def overall(self) -> dict[str, Array]:
        """The columns of `statistics.terms`. A term that the model never saw is known by this document."""
        terms = self.statistics.terms
        return {name: np.maximum(lookup(terms[name], self.row), own) for name, own in self.own.items()}


@dataclass(frozen=True)
class CandidateFinder:
    analyser: Analyser
    statistics: Statistics
    acronyms: Acronyms
    curator: Curator

    def find(self, analysis: Analysis, wanted: Array | bool = True) -> Candidates:
        """The candidates of the documents marked `wanted`. One in another language has none."""
        wanted = wanted & ~analysis.passages.foreign
        return _candidates(analysis, self.statistics, self.acronyms, self.curator, wanted)

    def keys(self, phrases: list[str]) -> Array:
        """The key that each phrase would have as a candidate."""
        keys, _ = phrase_keys(phrases, self.analyser)
        rows = find(self.acronyms.keys, keys)
        return self.curator.resolved(np.where(rows >= 0, lookup(self.acronyms.targets, rows), keys))


def _candidates(
    analysis: Analysis, statistics: Statistics, acronyms: Acronyms, curator: Curator, wanted: Array
) -> Candidates:
    passages = analysis.passages
    usable = wanted[passages.document] & ~analysis.edges.boilerplate(statistics.passages)
    phrases = analysis.phrases
    usage = statistics.terms.at(phrases.keys, "count", "whole", "measured")
    # A fragment is no value: a term must stand alone here, or do so often enough in the collection.
    pairs = analysis.phrase_pairs
    is_listed = pairs.total(phrases.has(SpanMark.ADRIFT)) >= _LISTED
    stands_alone = ((pairs.total(phrases.has(SpanMark.WHOLE)) > 0) | is_listed)[pairs.pair]
    stands_alone |= (usage["whole"] > _WHOLE_SHARE * usage["count"])[phrases.term]
    phrases = phrases.where(stands_alone & ~phrases.has(SpanMark.VAGUE) & usable[phrases.start])
    phrases = phrases.where(~_amounts(phrases, usage, passages, statistics.words))
    phrases = _merged(analysis, curator.with_matches(phrases, passages, usable), acronyms, curator)
    return Candidates(analysis, statistics, Pairs(phrases, passages))


def _mostly_measured(usage: dict[str, Array], share: float) -> Array:
    return (usage["measured"] >= _AMOUNT_EVIDENCE) & (usage["measured"] > share * usage["count"])


def _amounts(phrases: Occurrences, usage: dict[str, Array], passages: Passages, words: CountTable) -> Array:
    """Marks what holds a unit or only labels figures. Two everyday words may do that and be a subject too."""

    def holds(marked_words: Array) -> Array:
        return span_sums(marked_words.take(passages.word), phrases.start, phrases.length) > 0

    word_usage = words.at(passages.word_keys, "count", "measured")
    is_specific = (passages.words["traits"] & Trait.VAGUE == 0) & (passages.words["kind"] == Kind.CONTENT)
    labels_figures = _mostly_measured(usage, _MEASURED_SHARE)[phrases.term]
    labels_figures |= ~holds(is_specific & ~_mostly_measured(word_usage, _MEASURED_SHARE))
    is_everyday = (phrases.length > 1) & ~holds(~(is_specific & is_ordinary(passages.words)))
    return (labels_figures | holds(_mostly_measured(word_usage, _UNIT_SHARE))) & ~is_everyday


def _merged(analysis: Analysis, phrases: Occurrences, acronyms: Acronyms, curator: Curator) -> Occurrences:
    """Each phrase under the key of the value it is written as, without those that the user blocked."""
    written = phrases.key
    keys = acronyms.applied(analysis, phrases)
    if len(curator.keys):
        keys = curator.resolved(np.where(find(curator.keys, written) >= 0, written, keys))
    if len(curator.blocked):
        allowed = ~curator.is_blocked(written) & ~curator.is_blocked(keys)
        phrases, written, keys = phrases.where(allowed), written[allowed], keys[allowed]
    if np.array_equal(keys, written):
        return phrases
    return Occurrences.of(keys, phrases.start, phrases.length, phrases.marks)
