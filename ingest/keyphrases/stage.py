"""The stages from candidates to `about.keyphrases`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...mappings import parts
from ...mappings.settings import RANKER, Settings
from ..corpus.curator import Curator
from ..corpus.statistics import Statistics
from ..stages.foundation import CollectionTerms, term_table
from ..stages.stage import Batch, Columns, Fitting, Learned, Stage
from ..text.analysis import Analyser
from .adapting import adapted_ranker
from .candidates import CandidateFinder
from .extractors import Extractor, MethodExtractor, RankerExtractor
from .ranker import RANKER_LAYOUT, Ranker, shipped_ranker
from .termhood import TERMHOOD, Termhood, fit_termhood
from .unwanted import without_unwanted


@dataclass(frozen=True, eq=False)
class CandidateStage(Stage[None, CandidateFinder]):
    name = "candidates"

    analyser: Analyser
    statistics: Statistics
    terms: CollectionTerms
    curator: Curator

    def product(self, learned: None) -> CandidateFinder:
        return CandidateFinder(self.analyser, self.statistics, self.terms.acronyms, self.curator)


@dataclass(frozen=True, eq=False)
class RankerStage(Stage[Ranker, RankerExtractor]):
    """Even shipped weights are stored, so that a release with new ones changes no field before a refit."""

    name, part, layout = "ranker", parts.RANKER_WEIGHTS, RANKER_LAYOUT

    settings: Settings
    terms: CollectionTerms
    candidates: CandidateFinder

    def fit(self, fitting: Fitting, previous: Ranker | None) -> Ranker:
        ranker = shipped_ranker(self.settings.language)
        field, corrected = (
            self.settings.learn_from,
            [one for one in fitting.corrected if one.of("keyphrases")],
        )
        if not field and not corrected:
            return ranker
        fitting.progress.start(f"Learning from {field or 'corrected keyphrases'}")
        ranker = adapted_ranker(ranker, self.candidates, self.terms.domain, fitting.corpus, field, corrected)
        return without_unwanted(self.product(ranker), corrected)

    def product(self, learned: Ranker) -> RankerExtractor:
        return RankerExtractor(self.settings, self.candidates, self.terms, learned)


class KeyphraseStage(Stage[Learned, Extractor]):
    name, fields = "keyphrases", ("keyphrases", "keyphrase_scores")

    def fill(self, product: Extractor, batch: Batch) -> Columns:
        def columns() -> Columns:
            keyphrases = product.of(batch)
            return {
                "keyphrases": keyphrases.by_document(product.forms(keyphrases)),
                "keyphrase_scores": keyphrases.by_document(keyphrases.score.round(2).tolist()),
            }

        return batch.precompute(self.name, columns)


@dataclass(frozen=True, eq=False)
class _ByRanker(KeyphraseStage[None]):
    ranker: RankerExtractor

    def product(self, learned: None) -> Extractor:
        return self.ranker

    def early_work(self) -> Sequence[Callable[[Batch], object]]:
        return [partial(self.fill, self.ranker)]


@dataclass(frozen=True, eq=False)
class _ByMethod(KeyphraseStage[Termhood]):
    part, layout = parts.TERMHOOD, TERMHOOD

    settings: Settings
    analyser: Analyser
    statistics: Statistics
    terms: CollectionTerms
    candidates: CandidateFinder

    def fit(self, fitting: Fitting, previous: Termhood | None) -> Termhood:
        return fit_termhood(term_table(fitting, self.analyser, self.statistics, self.terms), self.settings)

    def product(self, learned: Termhood) -> Extractor:
        return MethodExtractor(self.settings, self.candidates, self.terms, learned)


def keyphrase_stage(settings: Settings) -> type[KeyphraseStage[Any]]:
    return _ByRanker if settings.keyphrases == RANKER else _ByMethod
