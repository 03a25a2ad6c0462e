"""The evidence that the ranker weighs. Nothing here depends on what else is in the batch."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, lookup
from ..core.counts import DOCUMENTS
from ..core.network import INPUT_STEP
from ..corpus.domain_model import DomainModel
from ..methods import tp
from ..text.occurrences import SpanMark, span_sums
from ..text.tagger import Tag
from ..text.words import ZIPF_STEPS, Kind, Shape, Trait
from .candidates import Candidates
from .priors import ROLES, Priors, lifts, roles

Evidence = Iterator[tuple[str, str, Array]]
"""Each feature's group, name and values. Weights are stored by name, so a new meaning needs a new name."""

PRIOR_FEATURES = [f"{role} prior" for role in ROLES]

_LARGEST_INPUT = 8
_OPENING_TAGS = {"name": Tag.NAME, "adjective": Tag.ADJECTIVE, "participle": Tag.PARTICIPLE, "verb": Tag.VERB}
_FOLLOWING_KINDS = {
    "link": Kind.LINK,
    "mark": Kind.MARK,
    "sentence end": Kind.SENTENCE_END,
    "opening": Kind.OPENING,
}
_SIZES, _LONG_PHRASE = (1, 2, 3), 4  # In words.
_ORDINARY_ZIPF = 4
# Added to the counts of a ratio, so that a rare term gets a usual value.
_PRIOR_WHOLE, _PRIOR_TITLED, _PRIOR_COUNT = 0.5, 0.3, 3


@dataclass(frozen=True)
class Features:
    values: Array
    """A row for each feature, and a column for each candidate."""
    names: list[str]
    groups: list[str]
    """What each feature is evidence of."""


def features(candidates: Candidates, domain: DomainModel, priors: Priors) -> Features:
    words = _Words(candidates)
    evidence = [
        ("", "bias", np.ones(len(candidates), np.float32)),
        *_counts(candidates, words),
        *_position(candidates),
        *_form(candidates, words),
        *_collection(candidates, words, domain),
        *zip(
            ("wording", "wording", "wording", "keyword"),
            PRIOR_FEATURES,
            lifts(priors, roles(candidates)),
            strict=True,
        ),
    ]
    values = np.empty((len(evidence), len(candidates)), np.float32)
    for row, (_, _, column) in zip(values, evidence, strict=True):
        row[:] = column
    values *= np.float32(1 / INPUT_STEP)
    np.rint(values, out=values).clip(-_LARGEST_INPUT / INPUT_STEP, _LARGEST_INPUT / INPUT_STEP, out=values)
    values *= np.float32(INPUT_STEP)
    return Features(values, [name for _, name, _ in evidence], [group for group, _, _ in evidence])


def _log(values: Array) -> Array:
    return np.log1p(values.astype(np.float32))


class _Words:
    """Carries figures from the words of a batch over to the candidates made of them."""

    def __init__(self, candidates: Candidates) -> None:
        analysis = candidates.analysis
        self.passages = analysis.passages
        self.pairs = analysis.word_pairs
        self.first, self.length = candidates.start, candidates.length
        self.last = self.first + self.length - 1
        self._content = self.passages.kind == Kind.CONTENT
        self.size = np.maximum(span_sums(self._content, self.first, self.length), 1).astype(np.float32)

    def by_token(self, of_pairs: Array) -> Array:
        values = np.zeros(len(self.passages), of_pairs.dtype)
        values[self.pairs.occurrences.start] = of_pairs[self.pairs.pair]
        return values

    def mean(self, of_tokens: Array) -> Array:
        steps = (of_tokens * np.float32(1 / INPUT_STEP)).astype(np.int32) * self._content
        return span_sums(steps, self.first, self.length) * np.float32(INPUT_STEP) / self.size

    def ends_and_mean(self, group: str, name: str, of_tokens: Array) -> Evidence:
        yield group, f"first word's {name}", of_tokens[self.first]
        yield group, f"last word's {name}", of_tokens[self.last]
        yield group, f"words' mean {name}", self.mean(of_tokens)


def _counts(candidates: Candidates, words: _Words) -> Evidence:
    pairs, own = candidates.pairs, candidates.own
    documents = len(candidates.analysis.documents)
    count = pairs.count.astype(np.float32)
    highest = np.ones(documents, np.int64)
    np.maximum.at(highest, words.pairs.document, words.pairs.count)
    word_count = words.by_token(words.pairs.count.astype(np.float32))

    yield "frequency", "count", np.log(count)
    yield "frequency", "count against highest", np.log(count) - _log(highest)[pairs.document] + 1
    yield "frequency", "occurs once", pairs.count == 1
    yield "completeness", "times whole", _log(own["whole"])
    yield "completeness", "share whole", own["whole"] / count
    yield "completeness", "share as tail", pairs.total(pairs.occurrences.has(SpanMark.TAIL)) / count
    yield "completeness", "share of first word", count / np.maximum(word_count[words.first], count)
    yield "completeness", "share of last word", count / np.maximum(word_count[words.last], count)
    relative = _log(words.pairs.count) / _log(highest)[words.pairs.document]
    yield from words.ends_and_mean("words", "count in document", words.by_token(2 * relative))

    point = tp.transition_points(words.pairs.document, words.pairs.count, documents)
    closeness = tp.closeness(words.pairs.count, point[words.pairs.document])
    yield "transition", "transition closeness", words.mean(words.by_token(closeness.astype(np.float32)))

    in_title = words.pairs.total(words.passages.in_title[words.pairs.occurrences.start]) > 0
    yield "title", "in title", own["titled"] > 0
    yield "title", "words in title", words.mean(words.by_token(in_title))


def _position(candidates: Candidates) -> Evidence:
    passages, pairs = candidates.analysis.passages, candidates.pairs
    opening = passages.document_start[pairs.document]
    size = np.diff(passages.document_start).astype(np.float32)[pairs.document]
    last = pairs.occurrences.start[pairs.first + pairs.count - 1]
    passage = passages.passage[candidates.start] - passages.passage[opening]
    yield "position", "first position", _log(candidates.start - opening) / 2 - 2
    yield "position", "relative position", 2 * (candidates.start - opening) / size - 1
    yield "position", "in first passage", passage == 0
    yield "position", "in second passage", passage == 1
    yield "spread", "spread", 2 * (last - candidates.start) / size


def _form(candidates: Candidates, words: _Words) -> Evidence:
    analysis, pairs = candidates.analysis, candidates.pairs
    passages, occurrences = analysis.passages, pairs.occurrences
    first, last, length = words.first, words.last, words.length
    for size in _SIZES:
        yield "form", f"{size} words", words.size == size
    yield "form", "over 4 words", words.size > _LONG_PHRASE
    yield "form", "last word's length", _log(passages.end[last] - passages.start[last]) - 2
    yield "form", "linked", occurrences.has(SpanMark.LINKED)[pairs.first]
    traits = passages.of_words("traits")
    for name, trait in {"compound": Trait.COMPOUND, "numbered": Trait.NUMBERED}.items():
        yield "form", f"{name} word", span_sums(traits & trait > 0, first, length) > 0
    yield "form", "first word vague", traits[first] & Trait.VAGUE > 0
    yield "form", "last word vague", traits[last] & Trait.VAGUE > 0
    yield "form", "last word verbal", traits[last] & Trait.VERBAL > 0
    for name, tag in _OPENING_TAGS.items():
        yield "form", f"first word {name}", analysis.tags[first] == tag
    yield "form", "last word name", analysis.tags[last] == Tag.NAME

    shape = passages.shape[occurrences.start]
    is_name = (analysis.tags[occurrences.start] != Tag.NOUN) | (not analysis.nouns_are_capitalised)
    yield "name", "share capitalised", pairs.total((shape == Shape.CAPITALISED) & is_name) / pairs.count
    yield (
        "name",
        "share in capitals",
        pairs.total((shape == Shape.CAPITALS) | (shape == Shape.MIXED)) / pairs.count,
    )

    before, after = first - 1, np.minimum(last + 1, len(passages) - 1)
    has_before, has_after = ~passages.opens[first], ~passages.opens[after] & (after > last)
    yield "context", "share in tables", pairs.total(passages.in_table[occurrences.start]) / pairs.count
    yield "context", "opens passage", ~has_before
    yield "context", "after noun", has_before & (analysis.tags[before] <= Tag.NAME)
    yield "context", "after adjective", has_before & (analysis.tags[before] == Tag.ADJECTIVE)
    yield "context", "after link", has_before & (passages.kind[before] == Kind.LINK)
    yield "context", "after number or mark", has_before & (passages.kind[before] >= Kind.NUMBER)
    for name, kind in _FOLLOWING_KINDS.items():
        yield "context", f"before {name}", has_after & (passages.kind[after] == kind)


def _collection(candidates: Candidates, words: _Words, domain: DomainModel) -> Evidence:
    statistics, passages = candidates.statistics, words.passages
    own, overall = candidates.own, candidates.overall
    collection = np.log(np.float32(statistics.documents + 1))
    others = overall[DOCUMENTS] - 1
    elsewhere = overall["count"] - own["count"]
    yield "rarity", "idf", (collection - _log(others)) / 2 - 2
    yield "collection", "other documents", _log(others) / 2
    yield "collection", "in no other document", others == 0
    yield (
        "collection",
        "whole elsewhere",
        2 * (overall["whole"] - own["whole"] + _PRIOR_WHOLE) / (elsewhere + 1) - 1,
    )
    yield (
        "collection",
        "in titles elsewhere",
        np.log((overall["titled"] - own["titled"] + _PRIOR_TITLED) / (others + _PRIOR_COUNT)) + 2,
    )
    yield "collection", "repeated elsewhere", np.log((elsewhere + _PRIOR_COUNT) / (others + 2))
    yield (
        "coherence",
        "domain coherence",
        np.log1p(np.maximum(lookup(domain.coherence, candidates.row), 0)) / 2,
    )

    usage = statistics.words.at(passages.word_keys, DOCUMENTS, "count")
    documents, count = np.maximum(usage[DOCUMENTS], 1), np.maximum(usage["count"], 1)
    zipf = passages.words["zipf"] * np.float32(1 / ZIPF_STEPS)
    yield from words.ends_and_mean("rarity", "idf", ((collection - _log(documents)) / 2 - 1)[passages.word])
    yield from words.ends_and_mean("rarity", "zipf", (zipf - _ORDINARY_ZIPF)[passages.word])
    burstiness = np.log((count + _PRIOR_COUNT) / (documents + 2)).astype(np.float32)
    yield from words.ends_and_mean("collection", "burstiness", 2 * burstiness[passages.word])
    for name, end in {"first": words.first, "last": words.last}.items():
        yield (
            "collection",
            f"share of {name} word in collection",
            np.log((overall["count"] + 1) / (count[passages.word[end]] + _PRIOR_COUNT)) / 2 + 1,
        )
