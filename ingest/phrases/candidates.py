"""The phrases that each document of a batch could be given, with their variants merged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, find, lookup
from ..counts import DOCUMENTS
from ..statistics import Statistics
from ..text.analysis import Analysis
from ..text.boilerplate import EdgePassages
from ..text.occurrences import Mark, Occurrences, Pairs
from .acronyms import Acronyms
from .curation import Curator

_UNIT_SHARE = 0.55
_UNIT_EVIDENCE = 10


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
            "whole": pairs.total(occurrences.has(Mark.WHOLE)),
            "titled": pairs.total(self.analysis.passages.in_title[occurrences.start]),
        }

    @cached_property
    def overall(self) -> dict[str, Array]:
        """The columns of `statistics.terms`. A term that the model never saw is known by this document."""
        terms = self.statistics.terms
        return {name: np.maximum(lookup(terms[name], self.row), own) for name, own in self.own.items()}


def find_candidates(
    analysis: Analysis, statistics: Statistics, acronyms: Acronyms, curator: Curator, wanted: Array
) -> Candidates:
    """The candidates of the documents marked `wanted`."""
    passages = analysis.passages
    usable = wanted[passages.document] & ~EdgePassages(passages).boilerplate(statistics.passages)
    phrases = analysis.phrases
    is_amount = _units(analysis, statistics)[passages.word[phrases.start]]
    phrases = curator.with_matches(phrases.where(~phrases.has(Mark.VAGUE) & ~is_amount), passages)
    phrases = phrases.where(usable[phrases.start])
    phrases = _merged(analysis, phrases, acronyms, curator)

    # A fragment is no value: a term must stand alone here or somewhere in the collection.
    pairs = Pairs(phrases, passages)
    stands_alone = pairs.total(phrases.has(Mark.WHOLE)) > 0
    stands_alone |= (find(statistics.terms.keys, phrases.keys) >= 0)[pairs.term]
    return Candidates(analysis, statistics, Pairs(phrases.where(stands_alone[pairs.pair]), passages))


def _units(analysis: Analysis, statistics: Statistics) -> Array:
    """Marks the distinct words that mostly follow a number."""
    usage = statistics.words.at(analysis.passages.word_keys)
    return (usage["measured"] >= _UNIT_EVIDENCE) & (usage["measured"] > _UNIT_SHARE * usage["count"])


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
