"""Gives a batch its keyphrases: by the ranker, or by a published method."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from ...mappings.settings import Settings
from ..stages.foundation import CollectionTerms
from ..stages.stage import Batch
from ..text.analysis import Analysis
from . import termhood
from .candidates import CandidateFinder
from .explanation import Keyphrase, explained, ranker_reasons
from .keyphrases import Keyphrases, written_forms
from .ranker import Ranker
from .selection import select

_SAMPLE_WORDS = 600_000


@dataclass(frozen=True, eq=False)
class Extractor(ABC):
    settings: Settings
    finder: CandidateFinder
    terms: CollectionTerms

    @abstractmethod
    def keyphrases(self, analysis: Analysis) -> Keyphrases: ...

    @abstractmethod
    def forms(self, keyphrases: Keyphrases) -> list[str]:
        """The string that each is written as."""

    @abstractmethod
    def reasons(self, keyphrases: Keyphrases) -> list[list[str]]: ...

    def of(self, batch: Batch) -> Keyphrases:
        return batch.once(self, lambda: self.keyphrases(batch.analysis))

    def phrases(self, analysis: Analysis) -> list[list[str]]:
        """Each document's keyphrases, best first."""
        keyphrases = self.keyphrases(analysis)
        return keyphrases.by_document(self.forms(keyphrases))

    def explain(self, analysis: Analysis) -> list[list[Keyphrase]]:
        keyphrases = self.keyphrases(analysis)
        return explained(keyphrases, self.forms(keyphrases), self.reasons(keyphrases))


@dataclass(frozen=True, eq=False)
class RankerExtractor(Extractor):
    """Concepts and coherence rest on its choice, whichever method gives the keyphrases that are written."""

    ranker: Ranker

    def keyphrases(self, analysis: Analysis) -> Keyphrases:
        candidates = self.finder.find(analysis)
        scores = self.ranker.scores(candidates, self.terms.domain)
        return Keyphrases(candidates, scores, select(candidates, scores, self.settings, self.finder.curator))

    def forms(self, keyphrases: Keyphrases) -> list[str]:
        return written_forms(keyphrases, self.finder.curator.forms, self.terms.forms)

    def reasons(self, keyphrases: Keyphrases) -> list[list[str]]:
        return ranker_reasons(keyphrases, self.ranker, self.terms.domain)

    @property
    def sample_share(self) -> float:
        return self.finder.statistics.sample_share(_SAMPLE_WORDS)

    def of_sample(self, batch: Batch) -> Keyphrases:
        """Of the documents in the sample that later stages are fitted on."""
        return self.of(batch.sample(self.sample_share))


@dataclass(frozen=True, eq=False)
class MethodExtractor(Extractor):
    learned: termhood.Termhood

    def keyphrases(self, analysis: Analysis) -> Keyphrases:
        candidates = self.finder.find(termhood.with_every_match(analysis, self.settings))
        return termhood.choose(candidates, self.learned, self.settings, self.finder.curator)

    def forms(self, keyphrases: Keyphrases) -> list[str]:
        return written_forms(keyphrases, self.finder.curator.forms, self.terms.forms, self.learned.forms)

    def reasons(self, keyphrases: Keyphrases) -> list[list[str]]:
        return termhood.reasons(keyphrases, self.learned, self.settings)
