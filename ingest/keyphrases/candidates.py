"""The phrases that each document of a batch could be given, with their variants merged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array, find, lookup, ranges
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.acronyms import Acronyms
from ..corpus.curator import Curator
from ..corpus.statistics import Statistics
from ..text.analysis import Analyser, Analysis
from ..text.occurrences import Occurrences, Pairs, SpanMark, span_sums
from ..text.passages import Passages
from ..text.tagger import Tag
from ..text.window import Window
from ..text.words import Kind, Shape, Trait, is_ordinary
from .attestation import attested

_WHOLE_SHARE = 0.1
_NAME_SHAPES = Shape.CAPITALISED, Shape.NAMED
LARGE_COLLECTION = 50
"""The documents that it takes for a collection's counts to tell."""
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
    def is_statement(self) -> Array:
        """Whether it says what went wrong."""
        return self.pairs.total(self.pairs.occurrences.has(SpanMark.STATEMENT)) > 0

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

    def find(self, analysis: Analysis) -> Candidates:
        return _candidates(analysis, self)

    def keys(self, phrases: list[str]) -> Array:
        """The key that each phrase would have as a candidate."""
        keys = self.curator.keys_of(phrases)
        rows = find(self.acronyms.keys, keys)
        return self.curator.resolved(np.where(rows >= 0, lookup(self.acronyms.targets, rows), keys))


def _candidates(analysis: Analysis, finder: CandidateFinder) -> Candidates:
    passages, statistics, curator = analysis.passages, finder.statistics, finder.curator
    usable = ~analysis.edges.boilerplate(statistics.passages)
    phrases = analysis.phrases
    usage = statistics.terms.at(phrases.keys, "count", "whole", "measured")
    # A fragment is no value: a term must stand alone here, or do so often enough in the collection.
    pairs = analysis.phrase_pairs
    is_listed = pairs.total(phrases.has(SpanMark.ADRIFT)) >= _LISTED
    stands_alone = ((pairs.total(phrases.has(SpanMark.WHOLE)) > 0) | is_listed)[pairs.pair]
    rows = np.flatnonzero((usage["whole"] > _WHOLE_SHARE * usage["count"])[phrases.term] & ~stands_alone)
    stands_alone[rows] = ~_cuts_a_name(analysis, phrases.where(rows))
    # Where adjectives follow, the end of a phrase lacks its head.
    if statistics.documents >= LARGE_COLLECTION and not finder.analyser.language.adjectives_follow:
        stands_alone |= _sound_parts(analysis, usage["whole"] > 0)
    stands_alone &= attested(analysis, statistics)
    # Many messages open with the same complaint, which is no letterhead.
    is_usable = usable[phrases.start]
    stated = np.flatnonzero(phrases.has(SpanMark.STATEMENT))
    document = passages.document[phrases.start[stated]]
    opening = passages.passage[np.minimum(passages.body_start[document], len(passages) - 1)]
    is_usable[stated] |= passages.passage[phrases.start[stated]] == opening
    phrases = phrases.where(stands_alone & ~phrases.has(SpanMark.VAGUE) & is_usable)
    phrases = phrases.where(~_amounts(phrases, usage, passages, statistics.words))
    phrases = _merged(analysis, curator.with_matches(phrases, passages, usable), finder.acronyms, curator)
    return Candidates(analysis, statistics, Pairs(phrases, passages))


def _cuts_a_name(analysis: Analysis, parts: Occurrences) -> Array:
    """A text on the "New York Mercantile Exchange" is not about "New York", though other texts are."""
    passages = analysis.passages
    is_name = (analysis.tags == Tag.NAME) & (passages.shape != Shape.LOWER)
    continues = np.zeros(len(passages) + 1, bool)
    continues[1:-1] = is_name[:-1] & (is_name & ~passages.opens & (passages.shape != Shape.UNTOLD))[1:]
    return continues[parts.start] | continues[parts.start + parts.length]


def _sound_parts(analysis: Analysis, is_ever_whole: Array) -> Array:
    """Marks the parts of several words that make sense alone.

    They lack only an adjective, as "cosine transform" does, or a vague noun such as "method", or they are
    whole somewhere in the collection. None cuts a name, or what an acronym stands for.
    """
    passages, phrases, tags = analysis.passages, analysis.phrases, analysis.tags
    rows = np.flatnonzero((phrases.length > 1) & ~phrases.has(SpanMark.WHOLE))
    parts = phrases.where(rows)
    first, last = (
        Window(passages, tags).at(parts.start),
        Window(passages, tags).at(parts.start + parts.length - 1),
    )
    in_name = first.is_capitalised & (first.shape != Shape.UNTOLD) & (first.before.shape != Shape.LOWER)
    in_name |= first.before.has(Trait.AND) | (last.after.is_noun & np.isin(last.after.shape, _NAME_SHAPES))
    is_sound = parts.has(SpanMark.TAIL) & np.isin(first.before.tag, (Tag.ADJECTIVE, Tag.PARTICIPLE))
    is_sound |= (last.after.is_noun & last.after.has(Trait.VAGUE)) | is_ever_whole[parts.term]
    defined = np.zeros(len(passages), bool)
    defined[ranges(analysis.definitions.start, analysis.definitions.length)] = True
    is_sound &= ~defined[parts.start]
    marked = np.zeros(len(phrases), bool)
    marked[rows] = is_sound & last.is_noun & (first.tag <= Tag.PARTICIPLE) & ~in_name
    return marked


def _mostly_measured(usage: dict[str, Array], share: float) -> Array:
    return (usage["measured"] >= _AMOUNT_EVIDENCE) & (usage["measured"] > share * usage["count"])


def _amounts(phrases: Occurrences, usage: dict[str, Array], passages: Passages, words: CountTable) -> Array:
    """Marks what holds a unit or only labels figures. Two everyday words may do that and be a subject too."""

    def holds(marked_words: Array) -> Array:
        return span_sums(marked_words.take(passages.word), phrases.start, phrases.length) > 0

    word_usage = words.at(passages.word_keys, "count", "measured")
    is_content = np.bincount(passages.word[passages.kind == Kind.CONTENT], minlength=len(passages.words)) > 0
    is_specific = (passages.words["traits"] & Trait.VAGUE == 0) & is_content
    labels_figures = _mostly_measured(usage, _MEASURED_SHARE)[phrases.term]
    labels_figures |= ~holds(is_specific & ~_mostly_measured(word_usage, _MEASURED_SHARE))
    is_everyday = (phrases.length > 1) & ~holds(~(is_specific & is_ordinary(passages.words)))
    return (
        (labels_figures | holds(_mostly_measured(word_usage, _UNIT_SHARE)))
        & ~is_everyday
        & ~phrases.has(SpanMark.STATEMENT)
    )


def _merged(analysis: Analysis, phrases: Occurrences, acronyms: Acronyms, curator: Curator) -> Occurrences:
    """Each phrase under the key of the value it is written as, without those that the user blocked."""
    written = phrases.key
    keys = acronyms.applied(analysis, phrases)
    if len(curator.keys):
        keys = curator.values(phrases, keys, analysis.passages)
    if len(curator.blocked):
        allowed = ~curator.is_blocked(written) & ~curator.is_blocked(keys)
        phrases, written, keys = phrases.where(allowed), written[allowed], keys[allowed]
    if np.array_equal(keys, written):
        return phrases
    return Occurrences.of(keys, phrases.start, phrases.length, phrases.marks)
