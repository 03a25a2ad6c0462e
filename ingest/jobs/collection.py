"""A collection opened for a report on its terms or its vocabulary. Nothing is written to it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from ...engine.connection import Engine
from ...engine.read.field_choice import choose_settings, sample_hits
from ...engine.read.pager import Pager, points_in_time
from ...engine.read.seq_ranges import SeqRange, divided, measured, whole
from ...engine.read.shards import resolve
from ...engine.read.totals import check_all_read
from ...engine.read.visibility import ShardPoller
from ...engine.state.store import Store
from ...engine.state.work_indices import READING
from ...engine.write.destination import check_sources
from ...mappings.languages import Languages, commonest_first
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..corpus.analyser_fitting import fit_analyser
from ..corpus.corpus import Corpus, MemoryCorpus, MixedCorpus
from ..corpus.curator import Curator
from ..corpus.passes import Passes
from ..corpus.statistics import count_statistics
from ..corpus.surface_forms import NO_FORMS
from ..enricher import Enricher
from ..methods.choices import check_methods, suits
from ..methods.registry import Method
from ..model.fit import KEYPHRASES_ONLY, adjust, check, fit
from ..model.language_choice import by_language, choose_languages, note_strays, progress_in
from ..model.model import Model
from ..model.multilingual import MultilingualModel
from ..text.analysis import Analyser
from ..workers.index_corpus import IndexCorpus
from ..workers.pool import WorkerPool
from ..workers.reading import Reader
from .stores import is_whole


class FirstLook(NamedTuple):
    ranges: list[SeqRange]
    stored: Settings | None
    settings: Settings
    """Those of the enrichment, or else chosen as `enrich` would. Given parameters replace all stored ones."""


@dataclass(frozen=True)
class AnalysedCollection:
    """The documents of one language."""

    corpus: Corpus
    settings: Settings
    """Its methods and their parameters are ignored."""
    stored: Model | None = None
    """The enrichment's model, if it read the same documents and text."""
    progress: Progress = SILENT
    within: "AnalysedCollection | None" = None
    """The collection that this is a part of."""

    @cached_property
    def analyser(self) -> Analyser:
        if prepared := self.stored or self.within:
            return prepared.analyser
        return fit_analyser(self.corpus, self.settings, self.progress)

    @cached_property
    def curator(self) -> Curator:
        return Curator(self.settings.curation, self.analyser)

    @cached_property
    def passes(self) -> Passes:
        stored = (self.within or self).stored
        known = stored.terms.forms if stored else NO_FORMS
        return Passes(self.corpus, self.analyser, count_statistics(self.corpus, self.analyser), known)

    def model(self) -> Model:
        if self.stored:
            return adjust(self.stored, replace(self.stored.settings, curation=self.settings.curation))
        return fit(self.corpus, plain(self.settings), progress=self.progress, only=KEYPHRASES_ONLY)


@dataclass(frozen=True)
class DividedCollection:
    languages: Languages
    parts: dict[str, AnalysedCollection]
    """By language, the main one first."""

    @classmethod
    def of(
        cls,
        corpus: MixedCorpus,
        settings: Settings,
        progress: Progress,
        stored: MultilingualModel | None = None,
    ) -> "DividedCollection":
        languages = stored.languages if stored else choose_languages(corpus, plain(settings), progress)
        note_strays(languages, settings, progress)
        parts = {
            code: AnalysedCollection(
                part,
                settings.for_language(code),
                stored and stored.models[code],
                progress_in(code, languages, progress),
            )
            for code, part in by_language(corpus, languages, progress).items()
        }
        return cls(languages, parts)

    def suited(
        self, method: str, table: Mapping[str, Method]
    ) -> Iterator[tuple[str | None, AnalysedCollection]]:
        """The parts that a method can work on, each with its language if there are several."""
        suited = [code for code in self.parts if suits(table[method], code)]
        if not suited:
            check_methods({method: table[method]}, self.parts[self.languages.main].settings, has_labels=True)
        for code, part in self.parts.items():
            if code in suited:
                yield code if len(self.parts) > 1 else None, part
            else:
                part.progress.note(f"Passed over, since {method} works on English only.")


def plain(settings: Settings) -> Settings:
    """Just what to read and the user's curation, checked."""
    read = settings.title_field, settings.text_fields, settings.label_field
    settings = Settings(
        *read,
        language=settings.language,
        language_field=settings.language_field,
        people=settings.people,
        curation=settings.curation,
    )
    check(settings)
    return settings


def settings_of(engine: Engine, index: str, overrides: Mapping[str, Any], progress: Progress) -> Settings:
    return look_at(engine, index, overrides, progress).settings


def look_at(engine: Engine, index: str, overrides: Mapping[str, Any], progress: Progress) -> FirstLook:
    """Neither refreshes the index nor reads more than a sample."""
    indices, store = resolve(engine, index, progress), Store(engine, index)
    check_sources(indices)
    ranges = measured(engine, whole(ShardPoller(engine, index, refreshing=False).poll(indices)))
    hits, stored = (
        (hit for _, hit in sample_hits(engine, ranges)),
        store.settings() if store.exists() else None,
    )
    return FirstLook(ranges, stored, choose_settings(index, indices, hits, stored, overrides, progress))


@contextmanager
def open_corpus(
    engine: Engine,
    index: str,
    settings: Settings,
    workers: int | None = None,
    progress: Progress = SILENT,
    share: float = 1,
) -> Iterator[MixedCorpus]:
    """An index as it stands now, or a sample of this share, for counting over. Nothing is written to it."""
    indices = resolve(engine, index, progress)
    check_sources(indices)
    positions = ShardPoller(engine, index).poll(indices)
    with WorkerPool(workers) as pool, points_in_time(engine, list(positions)) as pinned:
        ranges = measured(engine, whole(positions))
        pool.expect(ranges)
        pager = Pager(engine, points_in_time=pinned)
        ranges = divided(engine, ranges, len(pool)) + pager.late_changes(positions)
        check_totals = partial(check_all_read, engine, positions)
        reader = Reader(pager, settings, share=share)
        yield IndexCorpus(reader, pool, ranges, (index, READING), check_totals, progress)


@contextmanager
def open_collection(
    engine: Engine,
    index: str,
    settings: Settings,
    workers: int | None,
    progress: Progress,
    needed: Callable[[Model], float] = lambda _: 1,
) -> Iterator[DividedCollection]:
    """`needed` gives the share of the documents that the report needs beside a language's stored model."""
    store = Store(engine, index)
    stored = Enricher.of(store).model if store.describes_index() and is_whole(store) else None
    if stored and _text(stored.settings) != _text(settings):
        stored = None
    read = plain(settings)
    if not (share := max(map(needed, stored.models.values())) if stored else 1):
        yield DividedCollection.of(MemoryCorpus([]), settings, progress, stored)
        return
    with open_corpus(engine, index, read, workers, progress, share) as corpus:
        if stored:
            census = commonest_first(corpus.census(stored.prior))
            stored = replace(stored, languages=replace(stored.languages, documents=census))
        yield DividedCollection.of(corpus, settings, progress, stored)


def _text(settings: Settings) -> tuple[object, ...]:
    return (
        settings.title_field,
        settings.text_fields,
        settings.language,
        settings.language_field,
        settings.people,
    )
