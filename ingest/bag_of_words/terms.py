"""Counts the words of documents, and their representative words, as hashed terms."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy import sparse

from ...mappings import Json
from ...mappings.document import Document
from ...prose.edits import STOP
from ...prose.reader import clean
from ...prose.tags import is_html
from ..core.arrays import Array, Groups, find, places, ranges
from ..meaning.vectors import Sparse
from ..text.analysis import Analysis
from ..text.english import ENGLISH
from ..text.lexicon import describe_words
from ..text.other_languages import other_language
from ..text.passages import Passages
from ..text.tokens import PADDING, tokenise
from ..text.words import Kind

READ_CHARACTERS = 30_000
"""What a document is about shows in this much of its text."""

OPENING_WORDS = 30
_TITLE_COUNT = 4
_TITLE, _TEXT, _PHRASES, _VOCABULARY = _PARTS = range(4)  # As `_parts` gives them.
_EIGHTHS, _LATE_EIGHTHS, _EARLY_EIGHTHS = 8, 4, 16
_HALVING_POSITION = 20
_WHOLE_ENOUGH = 0.95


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

    @classmethod
    def total(cls, parts: Sequence["TermCounts"]) -> "TermCounts":
        keys = np.unique(np.concatenate([part.keys for part in parts]))
        widened = [
            sparse.csr_array(
                (own.data, np.searchsorted(keys, part.keys)[own.indices], own.indptr),
                (own.shape[0], len(keys)),
            )
            for part in parts
            for own in [part.counts]
        ]
        return cls(keys, sparse.vstack(widened, format="csr"))

    def of_rows(self, rows: Array) -> "TermCounts":
        return TermCounts(self.keys, self.counts[rows])

    def of_zone(self, zone: int) -> "TermCounts":
        columns = np.flatnonzero(Zone.of(self.keys) == zone)
        return TermCounts(self.keys[columns], self.counts[:, columns])


@dataclass(frozen=True)
class _Words:
    """A row for each word of some texts. Those of one text are together, and in order."""

    hashes: Array
    scales: Array
    is_number: Array
    text: Array
    spelling: Callable[[int], str]

    @classmethod
    def of(cls, records: Array, word: Array, text: Array, spelling: Callable[[int], str]) -> "_Words":
        columns = records["hash"].copy(), records["scale"].copy(), records["kind"] == Kind.NUMBER
        hashes, scales, is_number = (column.take(word) for column in columns)
        return cls(hashes, scales, is_number, text, spelling)

    def joined(self, other: "_Words") -> "_Words":
        own = len(self.text)
        return _Words(
            np.concatenate([self.hashes, other.hashes]),
            np.concatenate([self.scales, other.scales]),
            np.concatenate([self.is_number, other.is_number]),
            np.concatenate([self.text, other.text]),
            lambda row: self.spelling(row) if row < own else other.spelling(row - own),
        )


class SpelledTerms:
    """Counted terms that can still be spelled out, at the price of keeping their text."""

    def __init__(self, words: _Words, documents: int, only_words: bool = False) -> None:
        document, part = np.divmod(words.text, len(_PARTS))
        position = places(words.text)
        is_title, is_text = part == _TITLE, part == _TEXT
        pairable = (part <= _TEXT) & ~words.is_number
        zones = [
            np.flatnonzero(part <= _TEXT),
            np.flatnonzero(pairable[:-1] & pairable[1:] & (words.text[:-1] == words.text[1:])),
            np.flatnonzero(is_title),
            np.flatnonzero(is_text & (position < OPENING_WORDS)),
            np.flatnonzero(part == _PHRASES),
            np.flatnonzero(part == _VOCABULARY),
        ]
        if only_words:
            zones = [rows if zone == Zone.WORDS else rows[:0] for zone, rows in enumerate(zones)]
        plain, pairs = zones[Zone.WORDS], zones[Zone.PAIRS]
        hashes = [words.hashes[rows] for rows in zones]
        hashes[Zone.PAIRS] += words.scales[pairs] * words.hashes[pairs + 1]
        distinct = Groups(np.concatenate([Zone.keys(found, zone) for zone, found in enumerate(hashes)]))

        rows = np.concatenate(zones)
        weights = np.ones(len(rows), np.float32)
        weights[: len(plain)] = np.where(is_title[plain], _TITLE_COUNT, _earliness(position[plain]))
        counts = sparse.csr_array((weights, (document[rows], distinct.index)), (documents, len(distinct)))
        self.counted = TermCounts(distinct.keys, counts)
        self._first, self._spelling = rows[distinct.member], words.spelling

    def texts(self, keys: Array) -> list[str]:
        first, is_pair = self._first[find(self.counted.keys, keys)], Zone.of(keys) == Zone.PAIRS
        spans = map(range, first.tolist(), (first + 1 + is_pair).tolist())
        return [" ".join(map(self._spelling, span)).lower() for span in spans]


def opening_text(document: Document) -> str:
    """Quotes and signatures stay, unlike in keyphrase extraction: they tell much about a class."""
    texts = (clean(text) if is_html(text) else text for text in document.texts)
    return STOP.join(texts)[:READ_CHARACTERS]


def analysed_terms(analysis: Analysis, only_words: bool = False) -> SpelledTerms:
    """From its tokens. Only a text of which it left out much, such as quotes, is read again."""
    documents, passages = analysis.documents, analysis.passages
    fields = np.cumsum([0] + [1 + len(document.texts) for document in documents])
    bounds = passages.field_start[np.column_stack([fields[:-1], fields[:-1] + 1, fields[1:]])]
    whole = np.array([sum(map(len, document.texts)) for document in documents])
    is_shortened = (bounds[:, 2] - bounds[:, 1] < _WHOLE_ENOUGH * whole) & _is_read(passages)
    is_shortened[is_shortened] = [not any(map(is_html, d.texts)) for d in compress(documents, is_shortened)]

    ends = np.minimum(bounds[:, 1:], bounds[:, :-1] + READ_CHARACTERS)
    ends[is_shortened, _TEXT] = bounds[is_shortened, _TEXT]
    first, last = np.searchsorted(passages.start, [bounds[:, :-1].ravel(), ends.ravel()])
    texts = (np.arange(len(documents), dtype=np.int32)[:, None] * len(_PARTS) + [_TITLE, _TEXT]).ravel()
    tokens, text = ranges(first, last - first), np.repeat(texts, last - first)
    is_word = (passages.words["kind"] < Kind.MARK).take(passages.word.take(tokens))
    tokens = tokens[is_word]
    words = _Words.of(
        passages.words, passages.word.take(tokens), text[is_word], lambda row: passages.spelling(tokens[row])
    )
    if is_shortened.any():
        again = _words(list(map(opening_text, compress(documents, is_shortened))), passages.language_code)
        words = words.joined(replace(again, text=texts[_TEXT::2][is_shortened][again.text]))
    return SpelledTerms(words, len(documents), only_words)


def retokenised_terms(analysis: Analysis, abouts: Sequence[Json], language: str) -> SpelledTerms:
    """As release 0.1.0 counted, but with none for a document that the model cannot read."""
    documents = zip(analysis.documents, _is_read(analysis.passages), strict=True)
    return _tokenised([one if is_read else Document("") for one, is_read in documents], abouts, language)


def count_terms(documents: Sequence[Document], abouts: Sequence[Json], language: str) -> TermCounts:
    """With no analysis. `abouts` are the fields that enriching gives the documents."""
    return _tokenised(documents, abouts, language).counted


def words_of(phrases: Sequence[str], language: str) -> tuple[Array, Array]:
    """The key that each word of these phrases has among the plain words, and which phrase it is of."""
    words = _words(phrases, language)
    return Zone.keys(words.hashes, Zone.WORDS), words.text


def word_keys(phrases: Iterable[str], language: str) -> Array:
    return np.unique(words_of(list(phrases), language)[0])


def name_keys(label: str, language: str) -> Array:
    """The words of a class's name: "palm-oil" and "sport/hockey" have two."""
    return word_keys(re.findall(r"[^\W\d_]{2,}", label), language)


def _is_read(passages: Passages) -> Array:
    """A document in a language that the model lacks has no tokens."""
    return np.diff(passages.document_start) > 0


def _tokenised(documents: Sequence[Document], abouts: Sequence[Json], language: str) -> SpelledTerms:
    parts = [part for pair in zip(documents, abouts, strict=True) for part in _parts(*pair)]
    return SpelledTerms(_words(parts, language), len(documents))


def _parts(document: Document, about: Json) -> tuple[str, str, str, str]:
    phrases = [*(about.get("keyphrases") or ()), *(about.get("concepts") or ())]
    vocabulary = about.get("vocabulary") or ()
    return document.title[:READ_CHARACTERS], opening_text(document), STOP.join(phrases), STOP.join(vocabulary)


def _words(texts: Sequence[str], language: str) -> _Words:
    # Function words count like any other, so no list of them, and no tagger, has to be loaded.
    rules = ENGLISH if language == "en" else other_language(language, "", "")
    joined = PADDING + STOP.join(texts) + PADDING
    tokens = tokenise(joined, rules.elides, rules.segment(joined) if rules.segment else ())
    records = describe_words(tokens, rules)
    kept = np.flatnonzero((records["kind"] < Kind.MARK)[tokens.spelling])
    ends = len(PADDING) + np.cumsum([len(text) + 1 for text in texts], dtype=np.int64)
    lengths = np.diff(np.searchsorted(tokens.start[kept], ends), prepend=0)
    text, word = np.repeat(np.arange(len(texts), dtype=np.int32), lengths), tokens.spelling[kept]
    return _Words.of(records, word, text, lambda row: tokens.spellings[word[row]])


def _earliness(position: Array) -> Array:
    """From 2.5 for the first word down to 0.5, in eighths so that sums are exact in any order."""
    return (_LATE_EIGHTHS + _EARLY_EIGHTHS * _HALVING_POSITION // (_HALVING_POSITION + position)) / _EIGHTHS
