"""The stages that fill no field: the analyser, the statistics, the curator and the collection's terms."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...mappings import parts
from ...mappings.settings import Settings
from ..core.arrays import Array, find
from ..core.counts import CountTable
from ..core.layout import record
from ..corpus.acronyms import ACRONYMS, Acronyms
from ..corpus.analyser_fitting import fit_analyser
from ..corpus.curator import Curator
from ..corpus.domain_model import (
    DOMAIN_MODEL,
    CountedContexts,
    DomainModel,
    context_words,
    count_cooccurrences,
    find_nesting,
    fit_domain,
)
from ..corpus.passes import Passes
from ..corpus.statistics import STATISTICS, Statistics, count_statistics
from ..corpus.surface_forms import NO_FORMS, SURFACE_FORMS, SurfaceForms, Votes
from ..corpus.term_table import TermTable
from ..text.analysis import ANALYSER, Analyser
from ..text.occurrences import SpanMark
from .stage import Batch, Fitting, SharedPass, Stage

_COOCCURRENCE_SAMPLE = 500_000  # Content words.


@dataclass(frozen=True, eq=False)
class AnalyserStage(Stage[Analyser, Analyser]):
    name, part, layout = "analyser", parts.ANALYSER, ANALYSER

    settings: Settings

    def fit(self, fitting: Fitting, previous: Analyser | None) -> Analyser:
        return fit_analyser(fitting.corpus, self.settings, fitting.progress)


@dataclass(frozen=True, eq=False)
class StatisticsStage(Stage[Statistics, Statistics]):
    name, part, layout = "statistics", parts.STATISTICS, STATISTICS

    analyser: Analyser

    def fit(self, fitting: Fitting, previous: Statistics | None) -> Statistics:
        return count_statistics(fitting.corpus, self.analyser)


@dataclass(frozen=True, eq=False)
class CuratorStage(Stage[None, Curator]):
    name = "curator"

    settings: Settings
    analyser: Analyser
    statistics: Statistics

    def product(self, learned: None) -> Curator:
        return Curator(self.settings.curation, self.analyser, self.statistics)


@dataclass(frozen=True)
class CollectionTerms:
    """How a collection spells and abbreviates its terms, and how each fits its domain."""

    forms: SurfaceForms
    acronyms: Acronyms
    domain: DomainModel


@dataclass(frozen=True)
class _Usage:
    votes: Votes
    """On the forms of the model's terms, and of the meanings of acronyms."""
    acronyms: Array
    """A row for each definition: the keys of the acronym and of its meaning."""
    nesting: Array
    windows: CountTable

    @classmethod
    def total(cls, parts: list["_Usage"]) -> "_Usage":
        return cls(
            Votes.total(part.votes for part in parts),
            np.concatenate([part.acronyms for part in parts]),
            np.unique(np.concatenate([part.nesting for part in parts])),
            CountTable.total(part.windows for part in parts),
        )


@dataclass(frozen=True, eq=False)
class TermsStage(Stage[CollectionTerms, CollectionTerms]):
    name, part = "terms", parts.TERMS
    layout = record(
        CollectionTerms,
        forms=("forms", SURFACE_FORMS),
        acronyms=("acronyms", ACRONYMS),
        domain=("domain", DOMAIN_MODEL),
    )

    statistics: Statistics

    def shared_pass(
        self, fitting: Fitting, previous: CollectionTerms | None
    ) -> SharedPass[_Usage, CollectionTerms]:
        fitting.progress.start("Fitting")
        read = partial(self._read, context_words(self.statistics).keys)
        return SharedPass(read, _Usage.total, partial(self._finish, previous.forms if previous else NO_FORMS))

    def _read(self, context: Array, batch: Batch) -> _Usage:
        analysis, terms = batch.analysis, self.statistics.terms.keys
        phrases, defined = analysis.phrases, analysis.definitions
        is_wanted = (find(terms, phrases.keys) >= 0) | (find(np.sort(defined.meaning), phrases.keys) >= 0)
        whole = phrases.where(is_wanted[phrases.term] & phrases.has(SpanMark.WHOLE))
        sample = batch.sample(_COOCCURRENCE_SAMPLE / max(self.statistics.tokens, 1))
        return _Usage(
            Votes.cast(analysis, self.statistics.words, whole),
            np.column_stack([defined.acronym, defined.meaning]),
            find_nesting(analysis, whole, terms),
            count_cooccurrences(sample.analysis, terms, context),
        )

    def _finish(self, earlier: SurfaceForms, usage: _Usage) -> CollectionTerms:
        forms = usage.votes.winners().keeping(earlier)
        return CollectionTerms(
            forms,
            Acronyms.settle(usage.acronyms[:, 0], usage.acronyms[:, 1], self.statistics.terms, forms),
            fit_domain(CountedContexts(self.statistics, forms, usage.nesting, usage.windows)),
        )


def term_table(
    fitting: Fitting, analyser: Analyser, statistics: Statistics, terms: CollectionTerms
) -> TermTable:
    """The papers' candidate terms, counted once for all the stages that ask."""
    passes = Passes(fitting.corpus, analyser, statistics, terms.forms)
    return fitting.once(TermTable, lambda: TermTable(passes))
