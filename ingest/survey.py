"""The second pass over a collection: what can only be gathered once its statistics are known."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from .arrays import Array, find
from .corpus import sampled_documents
from .counts import DOCUMENTS, Counts
from .domain import count_company, find_nesting
from .methods import tp
from .phrases.labels import Votes
from .statistics import Statistics
from .text.analysis import Analysis
from .text.occurrences import Mark, Pairs

_PARTS_AT_ONCE = 16


@dataclass(frozen=True)
class Survey:
    votes: Votes
    """On the labels of the model's terms, and of the meanings of acronyms."""
    acronyms: Array
    """A row for each definition: the keys of the acronym and of its meaning."""
    nesting: Array
    company: Counts
    kept: Counts
    """The reduced vocabulary: the `documents` that keep each word, and its summed `weight` in thousandths."""
    kept_votes: Votes

    @classmethod
    def total(cls, surveys: Iterable["Survey"]) -> "Survey":
        parts: list[Survey] = []
        for survey in surveys:
            parts.append(survey)
            if len(parts) == _PARTS_AT_ONCE:
                parts = [cls._merged(parts)]
        return cls._merged(parts)

    @classmethod
    def _merged(cls, parts: list["Survey"]) -> "Survey":
        return cls(
            Votes.total(part.votes for part in parts),
            np.concatenate([part.acronyms for part in parts]),
            np.unique(np.concatenate([part.nesting for part in parts])),
            Counts.total(part.company for part in parts),
            Counts.total(part.kept for part in parts),
            Votes.total(part.kept_votes for part in parts),
        )


@dataclass(frozen=True)
class Surveyor:
    statistics: Statistics
    context: Array
    sample_share: float

    def __call__(self, analyses: Iterable[Analysis]) -> list[Survey]:
        """A list, since a part of a collection may hold no documents."""
        surveys = iter(map(self.survey, analyses))
        return [Survey.total(chain([first], surveys)) for first in surveys]

    def survey(self, analysis: Analysis) -> Survey:
        terms, words = self.statistics.terms.keys, self.statistics.words
        phrases, defined = analysis.phrases, analysis.definitions
        labelled = (find(terms, phrases.keys) >= 0) | (find(np.sort(defined.meaning), phrases.keys) >= 0)
        whole = phrases.where(labelled[phrases.term] & phrases.has(Mark.WHOLE))

        nouns = Pairs(analysis.nouns, analysis.passages)
        weights = tp.weights(nouns.document, nouns.count)
        kept = weights > 0
        columns = {
            DOCUMENTS: np.ones(kept.sum(), np.int64),
            "weight": (1000 * weights[kept]).astype(np.int64),
        }
        return Survey(
            Votes.cast(analysis, words, whole),
            np.column_stack([defined.acronym, defined.meaning]),
            find_nesting(analysis, whole, terms),
            count_company(analysis, terms, self.context, sampled_documents(analysis, self.sample_share)),
            Counts.of(nouns.key[kept], columns),
            Votes.cast(analysis, words, analysis.nouns.where(kept[nouns.pair])),
        )
