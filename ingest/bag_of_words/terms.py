"""Counts the words of documents, and their representative words, as hashed terms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ...mappings import Json
from ...mappings.document import Document
from ...prose.edits import STOP
from ...prose.reader import clean
from ...prose.tags import is_html
from ..core.arrays import Array, Groups
from ..text.english import ENGLISH
from ..text.lexicon import describe_words
from ..text.other_languages import other_language
from ..text.tokens import PADDING, tokenise
from ..text.words import Kind

Sparse = Any
"""A scipy sparse array."""

READ_CHARACTERS = 30_000
"""What a document is about shows in this much of its text."""

OPENING_WORDS = 30
_TITLE_COUNT = 4
_TITLE, _TEXT, _PHRASES, _VOCABULARY = _PARTS = range(4)  # As `_parts` gives them.
_EIGHTHS, _LATE_EIGHTHS, _EARLY_EIGHTHS = 8, 4, 16
_HALVING_POSITION = 20


class Zone:
    """The same word is a different term in each zone. A term's zone is the low bits of its key."""

    WORDS, PAIRS, TITLE, OPENING, PHRASES, VOCABULARY = range(6)
    WEIGHTS = np.array([1, 0.6, 0.3, 0.3, 0.2, 0.1])
    BITS = np.uint64(7)

    @staticmethod
    def of(keys: Array) -> Array:
        return (keys & Zone.BITS).astype(np.intp)

    @staticmethod
    def keys(hashes: Array, zone: int) -> Array:
        return hashes & ~Zone.BITS | np.uint64(zone)


@dataclass(frozen=True)
class TermCounts:
    """The terms of a batch of documents."""

    keys: Array
    counts: Sparse
    """A row for each document and a column for each key."""
    spellings: list[str]
    words: Array
    """For each key, the rows in `spellings` of its word and of the word that followed it."""

    def text(self, column: int) -> str:
        length = 2 if Zone.of(self.keys[column]) == Zone.PAIRS else 1
        return " ".join(self.spellings[word] for word in self.words[column, :length]).lower()


def opening_text(document: Document) -> str:
    """Quotes and signatures stay, unlike in keyphrase extraction: they tell much about a class."""
    texts = (clean(text) if is_html(text) else text for text in document.texts)
    return STOP.join(texts)[:READ_CHARACTERS]


def count_terms(documents: Sequence[Document], abouts: Sequence[Json], language: str) -> TermCounts:
    """`abouts` are the fields that enriching gives the documents."""
    parts = [part for pair in zip(documents, abouts, strict=True) for part in _parts(*pair)]
    spellings, words, word, part = _words(parts, language)
    document, kind_of_part = np.divmod(part, len(_PARTS))
    position = np.arange(len(part)) - np.searchsorted(part, np.arange(len(parts)))[part]
    hashes = words["hash"].copy()[word]
    is_title, is_text = kind_of_part == _TITLE, kind_of_part == _TEXT
    pairable = (kind_of_part <= _TEXT) & (words["kind"] != Kind.NUMBER)[word]
    zones = [
        np.flatnonzero(kind_of_part <= _TEXT),
        np.flatnonzero(pairable[:-1] & pairable[1:] & (part[:-1] == part[1:])),
        np.flatnonzero(is_title),
        np.flatnonzero(is_text & (position < OPENING_WORDS)),
        np.flatnonzero(kind_of_part == _PHRASES),
        np.flatnonzero(kind_of_part == _VOCABULARY),
    ]
    plain, pairs = zones[Zone.WORDS], zones[Zone.PAIRS]
    zone_hashes = [hashes[tokens] for tokens in zones]
    zone_hashes[Zone.PAIRS] += words["scale"].copy()[word[pairs]] * hashes[pairs + 1]
    distinct = Groups(np.concatenate([Zone.keys(found, zone) for zone, found in enumerate(zone_hashes)]))

    tokens = np.concatenate(zones)
    weights = np.ones(len(tokens), np.float32)
    weights[: len(plain)] = np.where(is_title[plain], _TITLE_COUNT, _earliness(position[plain]))
    counts = sparse.csr_array((weights, (document[tokens], distinct.index)), (len(documents), len(distinct)))
    first = tokens[distinct.member]
    return TermCounts(distinct.keys, counts, spellings, word.take(np.c_[first, first + 1], mode="clip"))


def word_keys(phrases: Iterable[str], language: str) -> Array:
    """The key that each word of these phrases has among the plain words, once."""
    _, words, word, _ = _words(list(phrases), language)
    return np.unique(Zone.keys(words["hash"][word], Zone.WORDS))


def name_keys(label: str, language: str) -> Array:
    """The words of a class's name: "palm-oil" and "sport/hockey" have two."""
    return word_keys(re.findall(r"[^\W\d_]{2,}", label), language)


def _parts(document: Document, about: Json) -> tuple[str, str, str, str]:
    phrases = [*(about.get("keyphrases") or ()), *(about.get("concepts") or ())]
    vocabulary = about.get("vocabulary") or ()
    return document.title[:READ_CHARACTERS], opening_text(document), STOP.join(phrases), STOP.join(vocabulary)


def _words(texts: Sequence[str], language: str) -> tuple[list[str], Array, Array, Array]:
    """The distinct spellings and their records; then for each word, its spelling and its text."""
    # Function words count like any other, so no list of them, and no tagger, has to be loaded.
    rules = ENGLISH if language == "en" else other_language(language, "", "")
    joined = PADDING + STOP.join(texts) + PADDING
    tokens = tokenise(joined, rules.elides, rules.segment(joined) if rules.segment else ())
    words = describe_words(tokens, rules)
    kept = np.flatnonzero((words["kind"] < Kind.MARK)[tokens.spelling])
    ends = len(PADDING) + np.cumsum([len(text) + 1 for text in texts], dtype=np.int64)
    lengths = np.diff(np.searchsorted(tokens.start[kept], ends), prepend=0)
    text = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    return tokens.spellings, words, tokens.spelling[kept].astype(np.int32), text


def _earliness(position: Array) -> Array:
    """From 2.5 for the first word down to 0.5, in eighths so that sums are exact in any order."""
    return (_LATE_EIGHTHS + _EARLY_EIGHTHS * _HALVING_POSITION // (_HALVING_POSITION + position)) / _EIGHTHS
