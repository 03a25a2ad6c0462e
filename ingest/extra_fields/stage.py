"""A stage for each field that is written on request, with `--with`."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from ...mappings import parts
from ...mappings.settings import Settings
from ...progress import Progress
from ..core.arrays import Array, find, split, stable_order
from ..core.counts import CountTable
from ..corpus import spans
from ..corpus.curator import Curator
from ..corpus.passes import Passes
from ..corpus.statistics import Statistics
from ..corpus.surface_forms import NO_FORMS, SURFACE_FORMS, SurfaceForms
from ..corpus.term_table import TermTable
from ..corpus.truecasing import spell
from ..corpus.word_list import TermField, WordList, curated
from ..methods.choices import requested_fields
from ..methods.parameters import Parameters
from ..methods.registry import TERMS
from ..stages.foundation import CollectionTerms, term_table
from ..stages.stage import Batch, Columns, Fitting, Stage
from ..terminology.domain_terms import rank_terms
from ..text.analysis import Analyser, Analysis
from ..text.occurrences import Pairs
from ..text.recogniser import recogniser
from .categories import categorised, category_table, nouns_and_verbs
from .entities import entities


@dataclass(frozen=True, eq=False)
class ExtraFieldStage(Stage[SurfaceForms, TermField]):
    """It learns the terms that its field may hold."""

    layout = SURFACE_FORMS
    is_open: ClassVar[bool] = True
    """Whether, with no cut-off, it takes any term, even one that the model never saw."""

    settings: Settings
    analyser: Analyser
    statistics: Statistics
    terms: CollectionTerms
    curator: Curator

    def fit(self, fitting: Fitting, previous: SurfaceForms | None) -> SurfaceForms:
        fitting.progress.start(f"Collecting {self.name}")
        table = term_table(fitting, self.analyser, self.statistics, self.terms)
        return self._collect(table, previous or NO_FORMS)

    def product(self, learned: SurfaceForms) -> TermField:
        finder, terms = self._finder(learned.keys), WordList(curated(learned, self.curator))
        if not self.is_open or self._parameters.cutoff > 1:
            return TermField(finder, terms)
        return TermField(
            finder, terms, partial(_own_spellings, learned.keys, self.curator, self.statistics.words)
        )

    def fill(self, product: TermField, batch: Batch) -> Columns:
        return {self.name: product.values(batch.analysis)}

    def _finder(self, keys: Array) -> spans.Finder:
        """Finds its kind of term. `keys` are those that it has chosen, if any."""
        raise NotImplementedError

    def _collect(self, table: TermTable, earlier: SurfaceForms) -> SurfaceForms:
        return self._frequent(replace(table.passes, known=NO_FORMS)).keeping(earlier)

    def _frequent(self, passes: Passes) -> SurfaceForms:
        """An open field need not store what occurs once, since its document spells it."""
        forms, counts = passes.census(self._finder(NO_FORMS.keys))
        return forms.where(counts >= max(self._parameters.cutoff, 2 if self.is_open else 1))

    def _plus_words(self, finder: spans.Finder) -> spans.Finder:
        if not self._parameters.plus_words:
            return finder
        return lambda analysis: spans.plus_words(analysis, finder(analysis))

    @property
    def _parameters(self) -> Parameters:
        return Parameters.of(self.settings.parameters)


class _TitleWords(ExtraFieldStage):
    name, part, fields = "title_words", parts.TITLE_WORDS, ("title_words",)

    def _finder(self, keys: Array) -> spans.Finder:
        return spans.title_words


class _FirstSentenceWords(ExtraFieldStage):
    name, part, fields = "first_sentence_words", parts.FIRST_SENTENCE_WORDS, ("first_sentence_words",)

    def _finder(self, keys: Array) -> spans.Finder:
        return spans.first_sentence_words


class _DomainTerms(ExtraFieldStage):
    name, part, fields = "domain_terms", parts.DOMAIN_TERMS, ("domain_terms",)
    is_open = False

    def _finder(self, keys: Array) -> spans.Finder:
        return self._plus_words(lambda analysis: spans.among(keys, spans.noun_phrases(analysis)))

    def _collect(self, table: TermTable, earlier: SurfaceForms) -> SurfaceForms:
        ranking = rank_terms(table, TERMS[requested_fields(self.settings)[self.name]], self._parameters)
        keys = np.unique(ranking.first(self._parameters.domain_terms).keys)
        return table.passes.census(self._finder(keys))[0]


class _Entities(ExtraFieldStage):
    name, part, fields = "entities", parts.ENTITIES, ("entities",)

    @classmethod
    def prepare(cls, settings: Settings, progress: Progress) -> None:
        if settings.language != "en":
            recogniser(settings.language, progress)

    def _finder(self, keys: Array) -> spans.Finder:
        return self._plus_words(partial(entities, language=self.settings.language))

    def _collect(self, table: TermTable, earlier: SurfaceForms) -> SurfaceForms:
        return self._frequent(table.passes).keeping(earlier)


class _Categories(ExtraFieldStage):
    name, part, fields = "categories", parts.CATEGORIES, ("categories",)
    is_open = False

    @classmethod
    def prepare(cls, settings: Settings, progress: Progress) -> None:
        category_table(progress)

    def product(self, learned: SurfaceForms) -> TermField:
        """The user's curation is of phrases, not of categories."""
        return TermField(nouns_and_verbs, WordList(learned))

    def _finder(self, keys: Array) -> spans.Finder:
        return nouns_and_verbs

    def _collect(self, table: TermTable, earlier: SurfaceForms) -> SurfaceForms:
        return categorised(super()._collect(table, NO_FORMS))


_STAGES = {
    stage.name: stage for stage in (_TitleWords, _FirstSentenceWords, _DomainTerms, _Entities, _Categories)
}


def extra_field_stages(settings: Settings) -> list[type[ExtraFieldStage]]:
    return [_STAGES[name] for name in requested_fields(settings)]


def _own_spellings(
    known: Array, curator: Curator, words: CountTable, analysis: Analysis, pairs: Pairs
) -> list[list[str]]:
    """Each document's terms that are not `known`, as it first spells them."""
    rows = np.flatnonzero((find(known, pairs.key) < 0) & ~curator.is_blocked(pairs.key))
    rows = rows[stable_order(pairs.document[rows])]
    first = pairs.first[rows]
    spelled = spell(analysis, words, pairs.occurrences.start[first], pairs.occurrences.length[first])
    theirs = curator.forms.at(curator.resolved(curator.by_case(pairs.key[rows], spelled)))
    texts = [alias or text for alias, text in zip(theirs, spelled, strict=True)]
    return split(texts, pairs.document[rows], len(analysis.documents))
