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
from ..text.words import Kind, Shape, Trait
from .candidates import Candidates
from .priors import Priors, lifts, roles

Evidence = Iterator[tuple[str, Array]]

_LARGEST_INPUT = 8


@dataclass(frozen=True)
class Features:
    values: Array
    """A row for each feature, the priors last, and a column for each candidate."""
    groups: list[str]
    """What each feature is evidence of."""


def features(candidates: Candidates, domain: DomainModel, priors: Priors) -> Features:
    words = _Words(candidates)
    evidence = [
        ("", np.ones(len(candidates), np.float32)),
        *_counts(candidates, words),
        *_position(candidates),
        *_form(candidates, words),
        *_collection(candidates, words, domain),
        *zip(("wording", "wording", "wording", "keyword"), lifts(priors, roles(candidates)), strict=True),
    ]
    values = np.empty((len(evidence), len(candidates)), np.float32)
    for row, (_, column) in zip(values, evidence, strict=True):
        row[:] = column
    values *= np.float32(1 / INPUT_STEP)
    np.rint(values, out=values).clip(-_LARGEST_INPUT / INPUT_STEP, _LARGEST_INPUT / INPUT_STEP, out=values)
    values *= np.float32(INPUT_STEP)
    return Features(values, [group for group, _ in evidence])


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

    def ends_and_mean(self, group: str, of_tokens: Array) -> Evidence:
        for values in (of_tokens[self.first], of_tokens[self.last], self.mean(of_tokens)):
            yield group, values


def _counts(candidates: Candidates, words: _Words) -> Evidence:
    pairs, own = candidates.pairs, candidates.own
    documents = len(candidates.analysis.documents)
    count = pairs.count.astype(np.float32)
    highest = np.ones(documents, np.int64)
    np.maximum.at(highest, words.pairs.document, words.pairs.count)
    word_count = words.by_token(words.pairs.count.astype(np.float32))

    yield "frequency", np.log(count)
    yield "frequency", np.log(count) - _log(highest)[pairs.document] + 1
    yield "frequency", pairs.count == 1
    yield "completeness", _log(own["whole"])
    yield "completeness", own["whole"] / count
    yield "completeness", pairs.total(pairs.occurrences.has(SpanMark.TAIL)) / count
    yield "completeness", count / np.maximum(word_count[words.first], count)
    yield "completeness", count / np.maximum(word_count[words.last], count)
    relative = _log(words.pairs.count) / _log(highest)[words.pairs.document]
    yield from words.ends_and_mean("words", words.by_token(2 * relative))

    point = tp.transition_points(words.pairs.document, words.pairs.count, documents)
    closeness = tp.closeness(words.pairs.count, point[words.pairs.document])
    yield "transition", words.mean(words.by_token(closeness.astype(np.float32)))

    in_title = words.pairs.total(words.passages.in_title[words.pairs.occurrences.start]) > 0
    yield "title", own["titled"] > 0
    yield "title", words.mean(words.by_token(in_title))


def _position(candidates: Candidates) -> Evidence:
    passages, pairs = candidates.analysis.passages, candidates.pairs
    opening = passages.document_start[pairs.document]
    size = np.diff(passages.document_start).astype(np.float32)[pairs.document]
    last = pairs.occurrences.start[pairs.first + pairs.count - 1]
    passage = passages.passage[candidates.start] - passages.passage[opening]
    yield "position", _log(candidates.start - opening) / 2 - 2
    yield "position", 2 * (candidates.start - opening) / size - 1
    yield "position", passage == 0
    yield "position", passage == 1
    yield "spread", 2 * (last - candidates.start) / size


def _form(candidates: Candidates, words: _Words) -> Evidence:
    analysis, pairs = candidates.analysis, candidates.pairs
    passages, occurrences = analysis.passages, pairs.occurrences
    first, last, length = words.first, words.last, words.length
    for size in (1, 2, 3):
        yield "form", words.size == size
    yield "form", words.size > 4
    yield "form", _log(passages.end[last] - passages.start[last]) - 2
    yield "form", occurrences.has(SpanMark.LINKED)[pairs.first]
    traits = passages.of_words("traits")
    for trait in (Trait.COMPOUND, Trait.NUMBERED):
        yield "form", span_sums(traits & trait > 0, first, length) > 0
    yield "form", traits[first] & Trait.VAGUE > 0
    yield "form", traits[last] & Trait.VAGUE > 0
    yield "form", traits[last] & Trait.VERBAL > 0
    for tag in (Tag.NAME, Tag.ADJECTIVE, Tag.PARTICIPLE, Tag.VERB):
        yield "form", analysis.tags[first] == tag
    yield "form", analysis.tags[last] == Tag.NAME

    shape = passages.shape[occurrences.start]
    is_name = (analysis.tags[occurrences.start] != Tag.NOUN) | (not analysis.nouns_are_capitalised)
    yield "name", pairs.total((shape == Shape.CAPITALISED) & is_name) / pairs.count
    yield "name", pairs.total((shape == Shape.CAPITALS) | (shape == Shape.MIXED)) / pairs.count

    before, after = first - 1, np.minimum(last + 1, len(passages) - 1)
    has_before, has_after = ~passages.opens[first], ~passages.opens[after] & (after > last)
    yield "context", pairs.total(passages.in_table[occurrences.start]) / pairs.count
    yield "context", ~has_before
    yield "context", has_before & (analysis.tags[before] <= Tag.NAME)
    yield "context", has_before & (analysis.tags[before] == Tag.ADJECTIVE)
    yield "context", has_before & (passages.kind[before] == Kind.LINK)
    yield "context", has_before & (passages.kind[before] >= Kind.NUMBER)
    for kind in (Kind.LINK, Kind.MARK, Kind.SENTENCE_END, Kind.OPENING):
        yield "context", has_after & (passages.kind[after] == kind)


def _collection(candidates: Candidates, words: _Words, domain: DomainModel) -> Evidence:
    statistics, passages = candidates.statistics, words.passages
    own, overall = candidates.own, candidates.overall
    collection = np.log(np.float32(statistics.documents + 1))
    others = overall[DOCUMENTS] - 1
    elsewhere = overall["count"] - own["count"]
    yield "rarity", (collection - _log(others)) / 2 - 2
    yield "collection", _log(others) / 2
    yield "collection", others == 0
    yield "collection", 2 * (overall["whole"] - own["whole"] + 0.5) / (elsewhere + 1) - 1
    yield "collection", np.log((overall["titled"] - own["titled"] + 0.3) / (others + 3)) + 2
    yield "collection", np.log((elsewhere + 3) / (others + 2))
    yield "coherence", np.log1p(np.maximum(lookup(domain.coherence, candidates.row), 0)) / 2

    usage = statistics.words.at(passages.word_keys, DOCUMENTS, "count")
    documents, count = np.maximum(usage[DOCUMENTS], 1), np.maximum(usage["count"], 1)
    zipf = passages.words["zipf"] * np.float32(0.1)
    yield from words.ends_and_mean("rarity", ((collection - _log(documents)) / 2 - 1)[passages.word])
    yield from words.ends_and_mean("rarity", (zipf - 4)[passages.word])
    burstiness = np.log((count + 3) / (documents + 2)).astype(np.float32)
    yield from words.ends_and_mean("collection", 2 * burstiness[passages.word])
    for end in (words.first, words.last):
        yield "collection", np.log((overall["count"] + 1) / (count[passages.word[end]] + 3)) / 2 + 1
