"""Fits a model to a collection, stage by stage."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...errors import InputError
from ...mappings.analysis import dependencies
from ...mappings.languages import ENGLISH
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..core.blas import one_blas_thread
from ..corpus.corpus import Corpus
from ..corpus.judged import JudgedDocument
from ..corpus.passes import gather
from ..methods.choices import check_enrichment
from ..resources import check_code, check_language
from ..stages.stage import Batch, Fitting, Precomputed, SharedPass
from ..text.analysis import Analyser, Analysis
from .model import Model
from .stage_list import AnyStage, Assembly, stages

MOST_KEYPHRASES = 100
KEYPHRASES_ONLY = ("ranker", "keyphrases")
"""For `fit`: the stages that keyphrases and ranked terms need."""


def check(settings: Settings) -> None:
    """Raises `InputError` for settings that cannot work, before any text is read."""
    for code in settings.named_languages:
        check_code(code)
    # One of several languages may fail, and the others still be enriched.
    if len(settings.named_languages) != 1:
        settings = replace(settings, language=ENGLISH)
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
    return replace(new, top=old.top, curation=old.curation, edits=old.edits) != old


def adjust(model: Model, settings: Settings) -> Model:
    """The model under settings that need no new fit."""
    check(settings)
    return replace(model, settings=settings.for_language(model.settings.language))


def fit(
    corpus: Corpus,
    settings: Settings,
    previous: Model | None = None,
    progress: Progress = SILENT,
    *,
    only: Collection[str] | None = None,
    corrected: Sequence[JudgedDocument] = (),
) -> Model:
    """Fits every stage, or `only` the named ones and what they need. Terms keep their `previous` forms.

    All documents are taken to be in one language: the first that the settings name, or else English.
    """
    check(settings)
    settings = settings.for_language((*settings.named_languages, ENGLISH)[0])
    fitting = Fitting(corpus, progress, corrected=corrected)
    return fit_in_step([LanguageFit(fitting, settings, previous)], only)[0]


class LanguageFit:
    """One language's model while it is being fitted."""

    def __init__(self, fitting: Fitting, settings: Settings, previous: Model | None) -> None:
        self.fitting = fitting
        self.settings = settings
        self.earlier = previous.learned if previous else {}
        self.learned: dict[str, Any] = {}
        self._assembly = Assembly(settings, self.learned)
        self._waiting: dict[str, SharedPass[Any, Any]] = {}

    def stage(self, kind: type[AnyStage]) -> AnyStage:
        if self._waiting.keys() & kind.needs():
            self.catch_up()
        return self._assembly.stage(kind.name)

    def learn(self, kind: type[AnyStage]) -> None:
        stage, earlier = self.stage(kind), self.earlier.get(kind.name)
        if shared := stage.shared_pass(self.fitting, earlier):
            self._waiting[kind.name] = shared
        else:
            self.catch_up()
            self.learned[kind.name] = stage.fit(self.fitting, earlier)

    def catch_up(self) -> None:
        if not self._waiting:
            return
        corpus, analyser = self.fitting.corpus, self._assembly.product("analyser")
        gathered = _in_one_pass(corpus, analyser, list(self._waiting.values()))
        begun = self.learned.keys() | self._waiting.keys()
        filling = [kind.name for kind in stages(self.settings) if kind.fields and kind.name in begun]
        if steps := [step for name in filling for step in self._assembly.stage(name).early_work()]:
            corpus.precompute(analyser, partial(_precomputed, steps))
        for (name, shared), total in zip(self._waiting.items(), gathered, strict=True):
            self.learned[name] = shared.finish(total)
        self._waiting.clear()


@one_blas_thread()
def fit_in_step(fits: Sequence[LanguageFit], only: Collection[str] | None) -> list[Model]:
    """Stage by stage, so that one which spans the languages has all that comes before it in each."""
    main = fits[0]
    kinds = _to_fit(main.settings, only)
    for one in fits:
        one.fitting.languages = [other.settings.language for other in fits]
        for kind in kinds:
            kind.prepare(one.settings, one.fitting.progress)
    for kind in kinds:
        if kind.part and not main.stage(kind).spans_languages():
            for one in fits:
                one.learn(kind)
            continue
        if kind.part:
            main.learn(kind)
            main.catch_up()
        for one in fits:
            one.learned[kind.name] = main.learned.get(kind.name)
    for one in fits:
        one.catch_up()
    return [Model(one.settings, one.learned, dependencies(one.settings)) for one in fits]


def _to_fit(settings: Settings, only: Collection[str] | None) -> list[type[AnyStage]]:
    kinds = [kind for kind in stages(settings) if not kind.command]
    if only is None:
        return kinds
    wanted = set(only)
    for kind in reversed(kinds):
        if kind.name in wanted:
            wanted.update(kind.needs())
    return [kind for kind in kinds if kind.name in wanted]


def _in_one_pass(corpus: Corpus, analyser: Analyser, shared: Sequence[SharedPass[Any, Any]]) -> list[Any]:
    reads, totals = [one.read for one in shared], [one.total for one in shared]

    def read_all(analysis: Analysis) -> list[Any]:
        batch = Batch(analysis)
        return [read(batch) for read in reads]

    def total_all(parts: list[list[Any]]) -> list[Any]:
        return [total([part[n] for part in parts]) for n, total in enumerate(totals)]

    return gather(corpus, analyser, read_all, total_all)


def _precomputed(steps: Sequence[Callable[[Batch], object]], analysis: Analysis) -> Precomputed:
    batch = Batch(analysis)
    for step in steps:
        step(batch)
    return batch.precomputed
