"""The stage that fills `about.vocabulary`."""

from dataclasses import dataclass
from functools import cached_property, partial

import orjson

from ...mappings import parts
from ...mappings.settings import Settings
from ..core.counts import CountTable
from ..corpus import spans
from ..corpus.curator import Curator
from ..corpus.passes import Passes
from ..corpus.statistics import Statistics
from ..corpus.surface_forms import NO_FORMS, SurfaceForms, Votes
from ..corpus.word_list import TermField, WordList, curated
from ..methods.parameters import Parameters
from ..methods.registry import VOCABULARIES, Method
from ..stages.foundation import CollectionTerms
from ..stages.stage import Batch, Columns, Fitting, SharedPass, Stage
from ..text.analysis import Analyser
from .overview import overview
from .reduction import VOCABULARY, Reduction, Vocabulary, Weigher, count_usage

_Kept = tuple[CountTable, Votes]
"""The total of `count_usage`, and how the documents that keep a term spell it."""


@dataclass(frozen=True)
class IndexedVocabulary:
    vocabulary: Vocabulary
    method: Method
    curator: Curator

    @cached_property
    def field(self) -> TermField:
        finder = spans.nouns if self.method.reads == "nouns" else spans.words
        return TermField(finder, WordList(curated(self.vocabulary.words, self.curator)))


@dataclass(frozen=True, eq=False)
class VocabularyStage(Stage[Vocabulary, IndexedVocabulary]):
    name, part, layout = "vocabulary", parts.VOCABULARY, VOCABULARY
    fields = ("vocabulary",)

    settings: Settings
    analyser: Analyser
    statistics: Statistics
    terms: CollectionTerms
    curator: Curator

    def shared_pass(
        self, fitting: Fitting, previous: Vocabulary | None
    ) -> SharedPass[_Kept, Vocabulary] | None:
        if self._method.counts != "each document":
            return None
        reduction = self._reduction(fitting, previous)
        read = partial(_read, reduction.weigher(), self.statistics.words)
        return SharedPass(read, _total, partial(_finish, reduction.passes.known))

    def fit(self, fitting: Fitting, previous: Vocabulary | None) -> Vocabulary:
        return self._reduction(fitting, previous).vocabulary()

    def product(self, learned: Vocabulary) -> IndexedVocabulary:
        return IndexedVocabulary(learned, self._method, self.curator)

    def exports(self, product: IndexedVocabulary) -> dict[str, bytes]:
        figures = overview(self.statistics, self.terms.forms, product.vocabulary, self.curator)
        return {parts.OVERVIEW: orjson.dumps(figures)}

    def fill(self, product: IndexedVocabulary, batch: Batch) -> Columns:
        return {"vocabulary": product.field.values(batch.analysis)}

    @property
    def _method(self) -> Method:
        return VOCABULARIES[self.settings.vocabulary]

    def _reduction(self, fitting: Fitting, previous: Vocabulary | None) -> Reduction:
        passes = Passes(
            fitting.corpus, self.analyser, self.statistics, previous.named if previous else NO_FORMS
        )
        return Reduction(passes, self._method, Parameters.of(self.settings.parameters))


def _read(weigh: Weigher, words: CountTable, batch: Batch) -> _Kept:
    pairs, weights = weigh(batch.analysis)
    kept = pairs.occurrences.where(weights[pairs.pair] > 0)
    return count_usage(pairs, weights), Votes.cast(batch.analysis, words, kept)


def _total(parts: list[_Kept]) -> _Kept:
    return CountTable.total(usage for usage, _ in parts), Votes.total(votes for _, votes in parts)


def _finish(earlier: SurfaceForms, kept: _Kept) -> Vocabulary:
    usage, votes = kept
    return Vocabulary.of(usage, votes.winners().keeping(earlier))
