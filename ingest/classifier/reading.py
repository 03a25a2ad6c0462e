"""Reads documents for a classifier as the model analyses them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...mappings.document import Document
from ..bag_of_words.terms import TermCounts, analysed_terms
from ..core.arrays import Array
from ..corpus.statistics import Statistics
from ..encoder.encoder import Encoder
from ..meaning.features import TextFeatures
from ..text.analysis import Analyser, Analysis

Part = tuple[Sequence[int], Analysis, Statistics]
"""Some rows of a batch, and their analysis and statistics in their own language."""


@dataclass(frozen=True)
class FeatureReader:
    analyser: Analyser
    """Of the main language, like the statistics."""
    statistics: Statistics
    encoder: Encoder | None = None
    by_language: Callable[[Sequence[Document]], Iterable[Part]] | None = None

    def read(self, documents: Sequence[Document]) -> tuple[TermCounts, TextFeatures, Array]:
        """Also the language that each was read in."""
        if not self.by_language:
            return *self.read_in_main_language(documents), np.full(len(documents), self.analyser.code)
        parts = list(self.by_language(documents))
        terms, features = zip(*(self._read(analysis, counts) for _, analysis, counts in parts), strict=True)
        codes = np.array([one.passages.language_code for rows, one, _ in parts for _ in rows])
        if len(parts) == 1:
            return terms[0], features[0], codes
        order = np.argsort(np.concatenate([rows for rows, _, _ in parts]))
        return TermCounts.total(terms).of_rows(order), TextFeatures.total(features).where(order), codes[order]

    def read_in_main_language(self, documents: Sequence[Document]) -> tuple[TermCounts, TextFeatures]:
        return self._read(self.analyser.analyse(documents), self.statistics)

    def _read(self, analysis: Analysis, statistics: Statistics) -> tuple[TermCounts, TextFeatures]:
        terms = analysed_terms(analysis).counted
        return terms, TextFeatures.of(analysis, statistics, self.encoder)
