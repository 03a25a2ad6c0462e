"""Everything that can be said of a batch of documents without knowing the rest of the collection."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from ...mappings.document import Document
from ..core.arrays import Array, Groups, stable_order
from ..core.layout import ARRAY, SCALAR, record
from ..core.packing import shipped
from .boilerplate import EdgePassages
from .codes import find_codes
from .collocations import tentative_spans
from .definitions import Definitions, find_definitions
from .english import ENGLISH
from .language import Language
from .names import with_whole_names
from .noun_phrases import noun_phrase_spans
from .occurrences import Occurrences, Pairs, SpanMark, span_keys
from .other_languages import other_language, tagging_model
from .passages import Passages, read_passages
from .recogniser import people
from .statement_spans import StatementSpans
from .statements import find_statements
from .tagger import Tag, Tagger
from .teacher import spacy_tags
from .words import Kind


@dataclass(frozen=True)
class Analysis:
    documents: Sequence[Document]
    passages: Passages
    tags: Array
    words: Occurrences
    """Each content word. Inflections and spellings of a word are one term."""
    phrases: Occurrences
    definitions: Definitions
    statements: StatementSpans
    codes: Array
    """The tokens that look like booking codes."""
    nouns_are_capitalised: bool

    @cached_property
    def word_pairs(self) -> Pairs:
        return Pairs(self.words, self.passages)

    @cached_property
    def phrase_pairs(self) -> Pairs:
        return Pairs(self.phrases, self.passages)

    @cached_property
    def edges(self) -> EdgePassages:
        return EdgePassages(self.passages)

    @cached_property
    def nouns(self) -> Occurrences:
        return self.words.where(self.tags.take(self.words.start) <= Tag.NAME)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


@dataclass(frozen=True, eq=False)
class Analyser:
    """The defaults are for English, whose word lists and tagger ship with the package."""

    code: str = "en"
    function_words: str = ""
    vague_words: str = ""
    tagger: Array = field(default_factory=lambda: np.zeros(0, np.uint8))
    """A packed `Tagger`. Another language without one is tagged by spaCy itself."""
    hides_people: bool = False

    @cached_property
    def identity(self) -> str:
        """Analysers with the same identity give the same analyses."""
        return f"{self.code}-{crc32(self.tagger.tobytes())}{'-anonymous' * self.hides_people}"

    @property
    def language(self) -> Language:
        return (
            ENGLISH if self.code == "en" else other_language(self.code, self.function_words, self.vague_words)
        )

    def read(self, documents: Sequence[Document]) -> Passages:
        return read_passages(documents, self.language)

    def analyse(self, documents: Sequence[Document], fields: Sequence[str] | None = None) -> Analysis:
        """`fields` are the `cleaned_fields`, if they are at hand."""
        passages = read_passages(documents, self.language, fields)
        passages, tags = with_whole_names(passages, self._tags(passages), self.language)
        if self.hides_people:
            hidden = people(passages, tags, self.code)
            passages.kind[hidden], tags[hidden] = Kind.NOISE, Tag.OTHER
        codes = find_codes(passages, tags)
        defined = find_definitions(passages)
        stated = StatementSpans.of(
            find_statements(passages, tags, codes) if self.code == "en" else [], passages
        )
        # What an acronym stands for is a phrase, whatever its tags.
        spans = [
            _whole(stated.start, stated.length, SpanMark.STATEMENT),
            _whole(defined.start, defined.length),
            noun_phrase_spans(passages, tags, codes, self.language),
            _whole(*tentative_spans(passages, tags), SpanMark.TENTATIVE),
        ]
        start, length, marks = map(np.concatenate, zip(*spans, strict=True))
        keys = span_keys(passages, start, length)
        keys[: len(stated.key)] = stated.key
        return Analysis(
            documents,
            passages,
            tags,
            _words(passages),
            Occurrences.of(keys, start, length, marks),
            defined,
            stated,
            np.flatnonzero(codes),
            self.language.capitalises_nouns,
        )

    def _tags(self, passages: Passages) -> Array:
        if not len(passages):
            return np.zeros(0, np.uint8)
        if self.code == "en":
            return _english_tagger().tag(passages)
        if len(self.tagger):
            return _unpacked_tagger(self.tagger.tobytes()).tag(passages)
        return spacy_tags(passages, tagging_model(self.code))


ANALYSER = record(
    Analyser,
    code=("code", SCALAR),
    function_words=("function_words", SCALAR),
    vague_words=("vague_words", SCALAR),
    tagger=("tagger", ARRAY),
    hides_people=("hides_people", SCALAR),
)


def _whole(start: Array, length: Array, mark: np.uint8 = SpanMark.WHOLE) -> tuple[Array, Array, Array]:
    return start, length, np.full(len(start), SpanMark.WHOLE | SpanMark.TAIL | mark)


def _words(passages: Passages) -> Occurrences:
    distinct = Groups(passages.word_keys)
    start = np.flatnonzero(passages.kind == Kind.CONTENT).astype(np.int32)
    term = distinct.index.astype(np.int32).take(passages.word.take(start))
    order, ones = stable_order(term), np.ones(len(start), np.uint8)
    return Occurrences(distinct.keys, term.take(order), start.take(order), ones, ones * SpanMark.WHOLE)


@cache
def _english_tagger() -> Tagger:
    return Tagger.from_bytes(shipped("tagger-en.npz"))


_unpacked_tagger = lru_cache(4)(Tagger.from_bytes)
