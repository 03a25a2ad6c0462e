"""The documents to learn from, labelled or not, as words and as vectors of their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...errors import InputError
from ...mappings.document import Document
from ...progress import SILENT, Progress
from ..bag_of_words.terms import TermCounts
from ..core.arrays import Array
from ..core.mapper import Mapper
from ..corpus.corpus import batches, sample_rank
from ..meaning.features import TextFeatures
from ..meaning.grouping import k_means
from ..meaning.space import DocumentVectors, SemanticSpace
from ..meaning.vectors import Sparse
from .reading import FeatureReader
from .vectors import meaning_vectors, neighbourhood, without_language
from .wording import WordUse

_MOST_GROUPS, _GROUP_SIZE = 100, 15


@dataclass(frozen=True)
class ClassSample:
    """Arrays have a row for each document."""

    documents: Sequence[Document]
    reader: FeatureReader
    counted: list[TermCounts]
    features: TextFeatures
    languages: Array
    mapper: Mapper = map
    """For the slow steps of learning from it."""

    @classmethod
    def read(
        cls,
        documents: Sequence[Document],
        reader: FeatureReader,
        progress: Progress = SILENT,
        mapper: Mapper = map,
    ) -> "ClassSample":
        progress.start("Analysing", len(documents))
        counted, parts, languages = [], [], []
        for terms, features, codes in mapper(reader.read, list(batches(documents))):
            counted.append(terms)
            parts.append(features)
            languages.append(codes)
            progress.advance(len(features))
        if not any(part.has_words.any() for part in parts):
            raise InputError("No document has words to learn from. Check the fields with `aboutness status`.")
        return cls(documents, reader, counted, TextFeatures.total(parts), np.concatenate(languages), mapper)

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def language(self) -> str:
        return self.reader.analyser.code

    @cached_property
    def is_readable(self) -> Array:
        """Whether it has words, in a language that the model knows."""
        return self.features.has_words

    @cached_property
    def space(self) -> SemanticSpace:
        fair = np.argsort([sample_rank(document.id) for document in self.documents], kind="stable")
        return SemanticSpace.fit(self.features.where(fair[self.is_readable[fair]]), self.language)

    @cached_property
    def vectors(self) -> DocumentVectors:
        return self.space.embed(self.features)

    @cached_property
    def meaning(self) -> Array:
        """Of length 1, or zeros."""
        return without_language(meaning_vectors(self.vectors), self.languages, self.language_means)

    @cached_property
    def language_means(self) -> dict[str, Array]:
        """None for one language, or with an encoder that has one space for all."""
        encoder = self.reader.encoder
        if len(self.rows_by_language) == 1 or (encoder and encoder.is_multilingual):
            return {}
        meaning = meaning_vectors(self.vectors)
        return {code: meaning[rows].mean(axis=0) for code, rows in self.rows_by_language.items()}

    @cached_property
    def rows_by_language(self) -> dict[str, Array]:
        """The readable ones."""
        codes = np.unique(self.languages[self.is_readable]).tolist()
        return {code: np.flatnonzero(self.is_readable & (self.languages == code)) for code in codes}

    @cached_property
    def word_use(self) -> WordUse:
        return WordUse.of(self.counted)

    @cached_property
    def group(self) -> Array:
        """Small groups of like documents. An unreadable one is in -1."""
        placed, group = self.vectors.smoothed[self.is_readable], np.full(len(self), -1)
        group[self.is_readable] = k_means(placed, min(_MOST_GROUPS, 2 + len(placed) // _GROUP_SIZE))
        return group

    @cached_property
    def neighbours(self) -> Sparse:
        return neighbourhood(self.meaning, self.mapper)
