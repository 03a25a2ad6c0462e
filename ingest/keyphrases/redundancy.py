"""Phrases that add nothing to a document's better ones. `rows` are candidates by document, best first."""

import numpy as np

from ..core.arrays import Array, Groups, find, paired, places, ranges
from ..text.tagger import Tag
from ..text.words import Kind, Shape, Trait
from .candidates import Candidates

_CLAUSE_WORDS = 5
_ESTABLISHED = 4  # Uses as a whole phrase in other documents.


def joins_better_ones(candidates: Candidates, rows: Array) -> Array:
    """A long phrase seen nowhere else that begins and ends with better ones is mostly a clause."""
    pairs, spans = candidates.pairs, candidates.pairs.occurrences
    place = np.arange(len(rows))
    at = ranges(pairs.first[rows], pairs.count[rows])
    best = np.full((2, len(candidates.analysis.passages)), len(rows))
    for edge, tokens in zip(best, (spans.start[at], spans.start[at] + spans.length[at] - 1), strict=True):
        np.minimum.at(edge, tokens, np.repeat(place, pairs.count[rows]))
    start, length = candidates.start[rows], candidates.length[rows]
    is_joint = (best[0][start] < place) & (length >= _CLAUSE_WORDS)
    # The "plural" in "Brazil debates government bonds" is a verb.
    second = candidates.analysis.passages.traits[start + (length > 1)]
    is_joint |= (
        (length >= _CLAUSE_WORDS - 1)
        & (second & Trait.PLURAL > 0)
        & (candidates.analysis.tags[start] == Tag.NAME)
    )
    return is_joint & (best[1][start + length - 1] < place) & (candidates.overall["count"][rows] == 1)


def surnames(candidates: Candidates, rows: Array, top: int) -> Array:
    """A bare "Lawson" adds nothing to a list that has "Nigel Lawson"."""
    passages, tags = candidates.analysis.passages, candidates.analysis.tags
    start, length, document = candidates.start[rows], candidates.length[rows], candidates.pairs.document[rows]
    last = start + length - 1
    is_name = (tags[last] == Tag.NAME) & (passages.words["shape"][passages.word[last]] == Shape.CAPITALISED)
    is_full_name = is_name & (length == 2) & (tags[start] == Tag.NAME) & (places(document) < top)
    surname = passages.word_keys[passages.word[last]] ^ document
    return is_name & (length == 1) & (find(np.sort(surname[is_full_name]), surname) >= 0)


def established(candidates: Candidates, rows: Array) -> Array:
    """Terms in their own right. One word of a name is none: "Africa", in "South Africa"."""
    elsewhere = candidates.overall["whole"][rows] - candidates.own["whole"][rows]
    is_common = candidates.analysis.tags[candidates.start[rows]] == Tag.NOUN
    return (elsewhere >= _ESTABLISHED) & ((candidates.length[rows] > 1) | is_common)


def first_of_family(candidates: Candidates, rows: Array) -> Array:
    """Parts of one noun phrase that always occur together are one idea, and only the best of them stays."""
    passages = candidates.analysis.passages
    member = (candidates.analysis.tags <= Tag.PARTICIPLE) | (passages.kind == Kind.NUMBER)
    member |= passages.traits & (Trait.BINDER | Trait.LETTER) > 0
    noun_phrase = np.cumsum(~member | passages.opens, dtype=np.int32)
    last = candidates.start[rows] + candidates.length[rows] - 1
    family = paired(noun_phrase[last], candidates.pairs.count[rows])
    families = Groups(family * ~candidates.is_statement[rows])
    place = np.arange(len(rows))
    return families.min(place)[families.index] == place
