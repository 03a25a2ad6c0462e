"""Fits a model to a collection."""

from dataclasses import replace
from itertools import chain

import numpy as np

from ..errors import InputError
from ..mappings.settings import Settings
from ..progress import SILENT, Progress
from .corpus import Corpus
from .domain import context_keys, fit_domain
from .model import Learned, Model, Vocabulary
from .phrases.acronyms import Acronyms
from .phrases.adapting import adapted_ranker
from .phrases.labels import Labels
from .phrases.ranker import shipped_ranker
from .statistics import count_statistics
from .survey import Survey, Surveyor
from .text.fitting import fit_analyser
from .text.language import language
from .topics.topics import NO_TOPICS, fit_topics

MOST_KEYPHRASES = 100
_COMPANY_SAMPLE = 500_000  # Content words.


def check(settings: Settings) -> None:
    """Raises `InputError` for settings that cannot work, before any text is read."""
    language(settings.language)
    if not 1 <= settings.top <= MOST_KEYPHRASES:
        raise InputError(f"--top must be from 1 to {MOST_KEYPHRASES}, not {settings.top}.")
    if not 0 < settings.curation.ceiling <= 1:
        raise InputError(f"--ceiling must be above 0 and at most 1, not {settings.curation.ceiling}.")
    if settings.curation.thesaurus_only and not settings.curation.thesaurus:
        raise InputError("--thesaurus-only would allow no phrase at all. Give a --thesaurus too.")


def needs_fit(old: Settings, new: Settings) -> bool:
    """Whether a model fitted with the old settings cannot serve the new ones."""
    return replace(new, top=old.top, curation=old.curation) != old


def adjust(model: Model, settings: Settings) -> Model:
    """The model under settings that need no new fit."""
    check(settings)
    return replace(model, settings=settings)


def fit(
    corpus: Corpus, settings: Settings, previous: Model | None = None, progress: Progress = SILENT
) -> Model:
    """Learns a collection. Terms that the `previous` model knew keep their labels."""
    check(settings)
    analyser = fit_analyser(corpus, settings.language, previous and previous.analyser, progress)
    statistics = count_statistics(corpus, analyser)

    surveyor = Surveyor(statistics, context_keys(statistics)[0], _COMPANY_SAMPLE / max(statistics.tokens, 1))
    surveys = (survey for part in corpus.gather(analyser, surveyor) for survey in part)
    survey = Survey.total(chain([surveyor.survey(analyser.analyse([]))], surveys))
    labels, kept_labels = survey.votes.winners(), survey.kept_votes.winners()
    if previous is not None:
        earlier = previous.learned
        labels = labels.keeping(earlier.labels)
        kept_labels = kept_labels.keeping(Labels(earlier.vocabulary.kept.keys, earlier.vocabulary.labels))

    lengths = np.array([label.count(" ") + 1 for label in labels.at(statistics.terms.keys)], np.int64)
    learned = Learned(
        analyser,
        statistics,
        labels,
        Acronyms.settle(survey.acronyms[:, 0], survey.acronyms[:, 1], statistics.terms, labels),
        fit_domain(statistics, lengths, survey.nesting, survey.company),
        Vocabulary(survey.kept, kept_labels.texts),
        shipped_ranker(),
        NO_TOPICS,
    )
    model = Model(settings, learned)
    if settings.learn_from:
        progress.start(f"Learning from {settings.learn_from}")
        model = Model(settings, replace(learned, ranker=adapted_ranker(model, corpus)))
    return Model(settings, replace(model.learned, topics=fit_topics(model, corpus, previous)))
