"""What a candidate looks like, and what stands beside it."""

import numpy as np

from ..core.arrays import find
from ..text.occurrences import SpanMark, span_sums
from ..text.tagger import Tag
from ..text.words import Kind, Shape, Trait
from .candidates import Candidates
from .evidence import CandidateWords, Evidence, log1p

_OPENING_TAGS = {"name": Tag.NAME, "adjective": Tag.ADJECTIVE, "participle": Tag.PARTICIPLE, "verb": Tag.VERB}
_SIZES, _LONG_PHRASE = (1, 2, 3), 4  # In words.
_FOLLOWING_KINDS = {
    "link": Kind.LINK,
    "mark": Kind.MARK,
    "sentence end": Kind.SENTENCE_END,
    "opening": Kind.OPENING,
}


def form_features(candidates: Candidates, words: CandidateWords) -> Evidence:
    yield from _form(candidates, words)
    yield from _usage(candidates, words)


def _form(candidates: Candidates, words: CandidateWords) -> Evidence:
    analysis, pairs = candidates.analysis, candidates.pairs
    passages, occurrences = analysis.passages, pairs.occurrences
    first, last, length = words.first, words.last, words.length
    for size in _SIZES:
        yield "form", f"{size} words", words.size == size
    yield "form", "over 4 words", words.size > _LONG_PHRASE
    yield "form", "last word's length", log1p(passages.end[last] - passages.start[last]) - 2
    yield "form", "linked", occurrences.has(SpanMark.LINKED)[pairs.first]
    traits = passages.traits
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


def _usage(candidates: Candidates, words: CandidateWords) -> Evidence:
    analysis, pairs = candidates.analysis, candidates.pairs
    passages, traits, defined = analysis.passages, analysis.passages.traits, analysis.definitions
    start = pairs.occurrences.start
    end = start + pairs.occurrences.length - 1
    yield "form", "first word weak", traits[words.first] & Trait.WEAK > 0
    yield "form", "first word gradable", traits[words.first] & Trait.GRADABLE > 0
    yield "form", "last word no noun", analysis.tags[words.last] > Tag.NAME
    yield "form", "share plural", pairs.total(traits[end] & Trait.PLURAL > 0) / pairs.count

    shape = passages.shape[end]
    has_capital = (passages.words["shape"] == Shape.CAPITALISED)[passages.word[end]]
    yield "name", "times in a heading", log1p(pairs.total(has_capital & (shape == Shape.UNTOLD)))
    yield "name", "ever in lower case", pairs.total(shape == Shape.LOWER) > 0
    meanings = np.sort(defined.meaning ^ passages.document[defined.start])
    yield "name", "has an acronym", find(meanings, pairs.key ^ pairs.document) >= 0

    has_before = ~passages.opens[start]
    after_mark = has_before & (passages.kind[start - 1] == Kind.MARK)
    is_determined = has_before & (traits[start - 1] & Trait.DETERMINER > 0)
    yield "context", "share after a mark", pairs.total(after_mark) / pairs.count
    yield "context", "share after a determiner", pairs.total(is_determined) / pairs.count
