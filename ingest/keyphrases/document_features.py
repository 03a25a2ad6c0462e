"""How often a candidate occurs in its document, and where."""

import numpy as np

from ..methods import tp
from ..text.occurrences import SpanMark
from .candidates import Candidates
from .evidence import CandidateWords, Evidence, log1p

_WINDOWS = (14, 250, 1000)  # In tokens: about a title, an abstract and an introduction.
_COUNT_BITS = 24


def document_features(candidates: Candidates, words: CandidateWords) -> Evidence:
    yield from _counts(candidates, words)
    yield from _position(candidates)
    yield from _mentions(candidates, words)
    yield from _nesting(candidates)
    yield from _genre(candidates)


def _counts(candidates: Candidates, words: CandidateWords) -> Evidence:
    pairs, own = candidates.pairs, candidates.own
    documents = len(candidates.analysis.documents)
    count = pairs.count.astype(np.float32)
    highest = np.ones(documents, np.int64)
    np.maximum.at(highest, words.pairs.document, words.pairs.count)
    word_count = words.count

    yield "frequency", "count", np.log(count)
    yield "frequency", "count against highest", np.log(count) - log1p(highest)[pairs.document] + 1
    yield "frequency", "occurs once", pairs.count == 1
    yield "completeness", "times whole", log1p(own["whole"])
    yield "completeness", "share whole", own["whole"] / count
    yield "completeness", "share as tail", pairs.total(pairs.occurrences.has(SpanMark.TAIL)) / count
    yield "completeness", "share of first word", count / np.maximum(word_count[words.first], count)
    yield "completeness", "share of last word", count / np.maximum(word_count[words.last], count)
    relative = log1p(words.pairs.count) / log1p(highest)[words.pairs.document]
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
    yield "position", "first position", log1p(candidates.start - opening) / 2 - 2
    yield "position", "relative position", 2 * (candidates.start - opening) / size - 1
    yield "position", "in first passage", passage == 0
    yield "position", "in second passage", passage == 1
    yield "spread", "spread", 2 * (last - candidates.start) / size


def _mentions(candidates: Candidates, words: CandidateWords) -> Evidence:
    """Where the later occurrences are, and where its words first come."""
    passages, pairs = candidates.analysis.passages, candidates.pairs
    start, opening = pairs.occurrences.start, passages.document_start[pairs.document]
    offset = start - opening[pairs.pair]
    for window in _WINDOWS:
        yield "position", f"count in first {window} tokens", log1p(pairs.total(offset < window))
    second = offset[pairs.first + (pairs.count > 1)]
    yield "spread", "second position", log1p(second) / 2 - 2
    body = passages.body_start[pairs.document][pairs.pair]
    in_lead = (start >= body) & (passages.passage[start] == passages.passage[np.minimum(body, start)])
    yield "position", "in first sentence", pairs.total(in_lead) > 0
    yield "context", "share opening a passage", pairs.total(passages.opens[start]) / pairs.count
    first_use = (
        words.pairs.occurrences.start[words.pairs.first] - passages.document_start[words.pairs.document]
    )
    yield "position", "words' mean first position", words.mean(words.by_token(log1p(first_use) / 2))


def _nesting(candidates: Candidates) -> Evidence:
    """How it compares with the longest and the shortest candidate that begin or end where it does."""
    pairs, spans = candidates.pairs, candidates.pairs.occurrences
    length, count = spans.length.astype(np.int32), np.minimum(pairs.count, 2**_COUNT_BITS - 1)
    packed = length << _COUNT_BITS | count.astype(np.int32)[pairs.pair]
    for name, edge in {"start": spans.start, "end": spans.start + length - 1}.items():
        longest = np.zeros(len(candidates.analysis.passages), np.int32)
        np.maximum.at(longest, edge, packed)
        shortest = longest.copy()
        np.minimum.at(shortest, edge, packed)
        outer, inner = longest[edge], shortest[edge[pairs.first]]
        is_nested = outer > packed
        outer_count = np.maximum.reduceat((outer & 2**_COUNT_BITS - 1) * is_nested, pairs.first)
        inner_count = (inner & 2**_COUNT_BITS - 1) * (inner < packed[pairs.first])
        yield "completeness", f"share sharing its {name} with a longer one", pairs.total(is_nested) / count
        yield "completeness", f"count of a longer one with its {name}", outer_count / count
        yield "completeness", f"count of a shorter one with its {name}", log1p(inner_count / count)


def _genre(candidates: Candidates) -> Evidence:
    """Alike for a document's candidates. People pick other phrases from a note than from a paper."""
    passages, pairs = candidates.analysis.passages, candidates.pairs
    documents = len(passages.body_start)
    size = np.maximum(np.bincount(pairs.document, minlength=documents), 1)
    title = passages.body_start - passages.document_start[:-1]
    by_document = {
        "document's length": log1p(np.diff(passages.document_start)) / 2 - 2,
        "document's candidates": log1p(size) / 2 - 2,
        "title's length": log1p(title) - 2,
        "share repeated": 2 * np.bincount(pairs.document, pairs.count > 1, documents) / size - 1,
        "share of several words": 2 * np.bincount(pairs.document, candidates.length > 1, documents) / size
        - 1,
    }
    for name, values in by_document.items():
        yield "", name, values.astype(np.float32)[pairs.document]
