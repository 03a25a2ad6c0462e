"""The second pass over a collection: what can only be gathered once its statistics are known."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, find
from ..core.counts import CountTable
from ..methods import tp
from ..terminology.reduction import count_usage
from ..text.analysis import Analysis
from ..text.occurrences import Pairs, SpanMark
from .corpus import sampled_documents
from .domain_model import count_cooccurrences, find_nesting
from .statistics import Statistics
from .surface_forms import Votes


@dataclass(frozen=True)
class Survey:
    votes: Votes
    """On the forms of the model's terms, and of the meanings of acronyms."""
    acronyms: Array
    """A row for each definition: the keys of the acronym and of its meaning."""
    nesting: Array
    windows: CountTable
    usage: CountTable
    """Of nouns, for the default vocabulary."""
    kept_votes: Votes

    @classmethod
    def total(cls, parts: list["Survey"]) -> "Survey":
        return cls(
            Votes.total(part.votes for part in parts),
            np.concatenate([part.acronyms for part in parts]),
            np.unique(np.concatenate([part.nesting for part in parts])),
            CountTable.total(part.windows for part in parts),
            CountTable.total(part.usage for part in parts),
            Votes.total(part.kept_votes for part in parts),
        )


@dataclass(frozen=True)
class Surveyor:
    statistics: Statistics
    context: Array
    sample_share: float
    width: float

    def __call__(self, analysis: Analysis) -> Survey:
        terms, words = self.statistics.terms.keys, self.statistics.words
        phrases, defined = analysis.phrases, analysis.definitions
        spelled = (find(terms, phrases.keys) >= 0) | (find(np.sort(defined.meaning), phrases.keys) >= 0)
        whole = phrases.where(spelled[phrases.term] & phrases.has(SpanMark.WHOLE))

        nouns = Pairs(analysis.nouns, analysis.passages)
        weights = tp.weights(nouns.document, nouns.count, self.width)
        return Survey(
            Votes.cast(analysis, words, whole),
            np.column_stack([defined.acronym, defined.meaning]),
            find_nesting(analysis, whole, terms),
            count_cooccurrences(
                analysis, terms, self.context, sampled_documents(analysis, self.sample_share)
            ),
            count_usage(nouns, weights),
            Votes.cast(analysis, words, analysis.nouns.where(weights[nouns.pair] > 0)),
        )
