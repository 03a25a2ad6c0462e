"""Fits a model to a collection."""

from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..concepts.topics import NO_TOPICS, fit_topics
from ..corpus.acronyms import Acronyms
from ..corpus.analyser_fitting import fit_analyser
from ..corpus.corpus import Corpus
from ..corpus.domain_model import context_keys, fit_domain
from ..corpus.passes import Passes
from ..corpus.second_pass import Survey, Surveyor
from ..corpus.statistics import count_statistics
from ..corpus.surface_forms import NO_FORMS
from ..corpus.term_table import TermTable
from ..extra_fields.fields import fetch_resources, fit_fields
from ..keyphrases.adapting import adapted_ranker
from ..keyphrases.ranker import shipped_ranker
from ..keyphrases.termhood import NO_TERMHOOD, fit_termhood
from ..methods.choices import check_enrichment
from ..methods.parameters import Parameters
from ..methods.registry import VOCABULARIES
from ..resources import check_language
from ..terminology.reduction import Reduction, Vocabulary
from .model import Learned, Model

MOST_KEYPHRASES = 100
_COOCCURRENCE_SAMPLE = 500_000  # Content words.


def check(settings: Settings) -> None:
    """Raises `InputError` for settings that cannot work, before any text is read."""
    check_language(settings.language)
    if not 1 <= settings.top <= MOST_KEYPHRASES:
        raise InputError(f"--top must be from 1 to {MOST_KEYPHRASES}, not {settings.top}.")
    if not 0 < settings.curation.ceiling <= 1:
        raise InputError(f"--ceiling must be above 0 and at most 1, not {settings.curation.ceiling}.")
    if settings.curation.thesaurus_only and not settings.curation.thesaurus:
        raise InputError("--thesaurus-only would allow no phrase at all. Give a --thesaurus too.")
    check_enrichment(settings)


def needs_fit(old: Settings, new: Settings) -> bool:
    """Whether a model fitted with the old settings cannot serve the new ones."""
    return replace(new, top=old.top, curation=old.curation) != old


def adjust(model: Model, settings: Settings) -> Model:
    """The model under settings that need no new fit."""
    check(settings)
    return replace(model, settings=settings)


def fit(
    corpus: Corpus,
    settings: Settings,
    previous: Model | None = None,
    progress: Progress = SILENT,
    *,
    topics: bool = True,
) -> Model:
    """Learns a collection, without its concept tree unless `topics`. Terms keep their `previous` forms."""
    check(settings)
    fetch_resources(settings, progress)
    analyser = fit_analyser(corpus, settings.language, progress)
    passes = Passes(corpus, analyser, count_statistics(corpus, analyser))
    progress.start("Fitting")
    model = Model(settings, _surveyed(passes, settings, previous))
    if settings.learn_from:
        progress.start(f"Learning from {settings.learn_from}")
        model = Model(settings, replace(model.learned, ranker=adapted_ranker(model, corpus)))

    learned, table = model.learned, TermTable(replace(passes, known=model.learned.forms))
    if topics:
        learned = replace(learned, topics=fit_topics(model, corpus))
    if settings.keyphrases != Settings.keyphrases:
        learned = replace(learned, termhood=fit_termhood(table, settings))
    fields = fit_fields(table, settings, previous.learned.fields if previous else {}, progress)
    return Model(settings, replace(learned, fields=fields))


def _surveyed(passes: Passes, settings: Settings, previous: Model | None) -> Learned:
    statistics, parameters = passes.statistics, Parameters.of(settings.parameters)
    share = _COOCCURRENCE_SAMPLE / max(statistics.tokens, 1)
    survey = passes.gather(
        Surveyor(statistics, context_keys(statistics)[0], share, parameters.width), Survey.total
    )
    forms = survey.votes.winners().keeping(previous.learned.forms if previous else NO_FORMS)

    earlier_words = previous.learned.vocabulary.named if previous else NO_FORMS
    if settings.vocabulary == Settings.vocabulary:
        vocabulary = Vocabulary.of(survey.usage, survey.kept_votes.winners().keeping(earlier_words))
    else:
        method = VOCABULARIES[settings.vocabulary]
        vocabulary = Reduction(replace(passes, known=earlier_words), method, parameters).vocabulary()

    lengths = np.array([form.count(" ") + 1 for form in forms.at(statistics.terms.keys)], np.int64)
    return Learned(
        passes.analyser,
        statistics,
        forms,
        Acronyms.settle(survey.acronyms[:, 0], survey.acronyms[:, 1], statistics.terms, forms),
        fit_domain(statistics, lengths, survey.nesting, survey.windows),
        vocabulary,
        shipped_ranker(),
        NO_TOPICS,
        NO_TERMHOOD,
        {},
    )
