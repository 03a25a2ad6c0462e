"""Spells spans as their text does, but in their usual case where a heading or a sentence's start hides it."""

import unicodedata

import numpy as np

from ..core.arrays import Array, Groups, code_points, ranges
from ..core.counts import CountTable
from ..text.analysis import Analysis
from ..text.tagger import TAGS, Tag
from ..text.tokens import substrings
from ..text.words import Kind, Shape, Trait

_LONGEST_ACRONYM = 5
_UNFAMILIAR_ZIPF = 30
_PROPER_IF_TAGGED, _PROPER_IF_NOT = 0.3, 0.7  # The share of capitals that a name needs, and another word.


def spell(analysis: Analysis, words: CountTable, start: Array, length: Array) -> list[str]:
    """Each span as a string. `words` are the collection's word statistics."""
    passages = analysis.passages
    tokens = ranges(start, length.astype(np.int64))
    begin, end = passages.start[tokens], passages.end[tokens]
    size = (end - begin).astype(np.int64)
    spaced = np.append(begin[1:] > end[:-1], True)
    last = np.cumsum(length, dtype=np.int64) - 1
    spaced[last] = True

    codes = code_points(passages.text)
    untold = np.flatnonzero(passages.shape[tokens] >= Shape.UNTOLD)
    distinct = Groups(passages.word[tokens[untold]] * (TAGS + 1) + case_cues(analysis, tokens[untold]))
    recased = _recased(analysis, words, codes, tokens[untold[distinct.member]])
    sizes = np.array([len(word) for word in recased], np.int64)
    begin[untold] = len(codes) + (np.cumsum(sizes) - sizes)[distinct.index]
    size[untold] = sizes[distinct.index]

    size += spaced[: len(size)]
    joined = np.concatenate([codes, code_points("".join(recased) + " ")])[ranges(begin, size)]
    ends = np.cumsum(size) - 1
    joined[ends[spaced[: len(size)]]] = ord(" ")
    joined[ends[last]] = 0
    return unicodedata.normalize("NFC", joined.tobytes().decode("utf-32-le")).split("\0")[:-1]


def case_cues(analysis: Analysis, tokens: Array) -> Array:
    """All that the case of an untold token depends on, beside its word: a number up to `TAGS`."""
    return np.where(analysis.passages.shape[tokens] == Shape.NAMED, TAGS, analysis.tags[tokens])


def _recased(analysis: Analysis, words: CountTable, codes: Array, tokens: Array) -> list[str]:
    passages = analysis.passages
    word = passages.word[tokens]
    usage = words.at(passages.word_keys[word], "told", "capitalised", "capitals")
    told, capitalised, capitals = usage["told"], usage["capitalised"], usage["capitals"]
    tags = analysis.tags[tokens]
    is_name = (tags == Tag.NAME) | ((tags == Tag.NOUN) & analysis.nouns_are_capitalised)
    is_short = passages.end[tokens] - passages.start[tokens] <= _LONGEST_ACRONYM
    is_unfamiliar = passages.words["zipf"][word] < _UNFAMILIAR_ZIPF
    is_shouted = (passages.words["shape"][word] == Shape.CAPITALS) & (passages.kind[tokens] == Kind.CONTENT)

    is_numbered = passages.words["traits"][word] & Trait.NUMBERED > 0

    stays = is_shouted & np.where(told > 0, 2 * capitals > told, is_numbered | (is_short & is_unfamiliar))
    share = (capitalised + capitals) / np.maximum(told, 1)
    is_proper = np.where(told > 0, share > np.where(is_name, _PROPER_IF_TAGGED, _PROPER_IF_NOT), is_name)
    is_proper |= passages.shape[tokens] == Shape.NAMED
    spellings = substrings(codes, passages.start[tokens], passages.end[tokens])
    return [
        spelling if stay else _capitalised(spelling) if proper else spelling.lower()
        for spelling, stay, proper in zip(spellings, stays.tolist(), is_proper.tolist(), strict=True)
    ]


def _capitalised(spelling: str) -> str:
    return spelling.title() if spelling.isupper() else spelling
