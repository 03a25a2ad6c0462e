"""Fits a model to a collection, stage by stage."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ...mappings.analysis import dependencies
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..corpus.corpus import Corpus
from ..corpus.passes import gather
from ..methods.choices import check_enrichment
from ..resources import check_language
from ..stages.stage import Batch, Fitting, SharedPass
from ..text.analysis import Analyser, Analysis
from .model import Model
from .stage_list import AnyStage, Assembly, stages

MOST_KEYPHRASES = 100
KEYPHRASES_ONLY = ("ranker", "keyphrases")
"""For `fit`: the stages that keyphrases and ranked terms need."""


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
    return replace(new, top=old.top, curation=old.curation, edits=old.edits) != old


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
    only: Collection[str] | None = None,
    keep_subjects: bool = False,
) -> Model:
    """Fits every stage, or `only` the named ones and what they need. Terms keep their `previous` forms."""
    check(settings)
    kinds = _to_fit(settings, only)
    for kind in kinds:
        kind.prepare(settings, progress)
    learned: dict[str, Any] = {}
    waiting: dict[str, SharedPass[Any, Any]] = {}
    fitting, assembly = Fitting(corpus, progress, keep_subjects), Assembly(settings, learned)

    def catch_up() -> None:
        if waiting:
            learned.update(_in_one_pass(corpus, assembly.product("analyser"), waiting))
            waiting.clear()

    for kind in kinds:
        if waiting.keys() & kind.needs():
            catch_up()
        if not kind.part:
            learned[kind.name] = None
            continue
        stage, earlier = assembly.stage(kind.name), previous.learned.get(kind.name) if previous else None
        if shared := stage.shared_pass(fitting, earlier):
            waiting[kind.name] = shared
        else:
            catch_up()
            learned[kind.name] = stage.fit(fitting, earlier)
    catch_up()
    return Model(settings, learned, dependencies(settings))


def _to_fit(settings: Settings, only: Collection[str] | None) -> list[type[AnyStage]]:
    kinds = [kind for kind in stages(settings) if not kind.command]
    if only is None:
        return kinds
    wanted = set(only)
    for kind in reversed(kinds):
        if kind.name in wanted:
            wanted.update(kind.needs())
    return [kind for kind in kinds if kind.name in wanted]


def _in_one_pass(
    corpus: Corpus, analyser: Analyser, shared: Mapping[str, SharedPass[Any, Any]]
) -> dict[str, Any]:
    reads, totals = [one.read for one in shared.values()], [one.total for one in shared.values()]

    def read_all(analysis: Analysis) -> list[Any]:
        batch = Batch(analysis)
        return [read(batch) for read in reads]

    def total_all(parts: list[list[Any]]) -> list[Any]:
        return [total([part[n] for part in parts]) for n, total in enumerate(totals)]

    gathered = gather(corpus, analyser, read_all, total_all)
    return {name: one.finish(total) for (name, one), total in zip(shared.items(), gathered, strict=True)}
