"""Everything that can be said of a batch of documents without knowing the rest of the collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...mappings.document import Document
from ..arrays import Array, Groups, stable_order
from ..packing import shipped
from .definitions import Definitions, find_definitions
from .language import Language, language
from .noun_phrases import noun_phrase_spans
from .occurrences import Mark, Occurrences, span_keys
from .passages import Passages, read_passages
from .tagger import Tag, Tagger
from .words import Kind


@dataclass(frozen=True)
class Analysis:
    documents: Sequence[Document]
    passages: Passages
    tags: Array
    phrases: Occurrences
    definitions: Definitions

    @cached_property
    def words(self) -> Occurrences:
        """Each content word. Inflections and spellings of a word are one term."""
        distinct = Groups(self.passages.word_keys)
        start = np.flatnonzero(self.passages.kind == Kind.CONTENT)
        term = distinct.index.astype(np.int32)[self.passages.word[start]]
        order = stable_order(term)
        ones = np.ones(len(start), np.uint8)
        return Occurrences(distinct.keys, term[order], start[order], ones, ones * Mark.WHOLE)

    @cached_property
    def nouns(self) -> Occurrences:
        return self.words.where(self.tags[self.words.start] <= Tag.NAME)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


@dataclass(frozen=True)
class Analyser:
    code: str = "en"

    @property
    def identity(self) -> str:
        """Analysers with the same identity give the same analyses."""
        return self.code

    @property
    def language(self) -> Language:
        return language(self.code)

    def read(self, documents: Sequence[Document]) -> Passages:
        return read_passages(documents, self.language)

    def analyse(self, documents: Sequence[Document]) -> Analysis:
        passages = self.read(documents)
        tags = _shipped_tagger(self.code).tag(passages)
        start, length, marks = noun_phrase_spans(passages, tags)
        defined = find_definitions(passages)
        # What an acronym stands for is a phrase, whatever its tags.
        start, length = np.concatenate([defined.start, start]), np.concatenate([defined.length, length])
        marks = np.concatenate([np.full(len(defined.start), Mark.WHOLE | Mark.TAIL), marks])
        phrases = Occurrences.of(span_keys(passages, start, length), start, length, marks)
        return Analysis(documents, passages, tags, phrases, defined)


@cache
def _shipped_tagger(code: str) -> Tagger:
    return Tagger.from_bytes(shipped(f"tagger-{code}.npz"))
