"""The steps of one run of `enrich`, in order."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...engine.read.field_choice import choose_settings, sample_hits
from ...engine.read.pager import Pager, RateLimiter, RawHit, points_in_time
from ...engine.read.seq_ranges import SeqRange, divided, measured, whole
from ...engine.read.shards import Shard
from ...engine.read.totals import RangeTotals, check_all_read
from ...engine.rest.indices import delete_index
from ...engine.rest.scan import count
from ...engine.state.edit_log import EditLog
from ...engine.state.enrichment import Enrichment
from ...engine.state.lease import Lease
from ...engine.state.store import Store
from ...engine.state.work_indices import FITTING, clear_work_indices
from ...engine.write.cautions import in_place_cautions
from ...engine.write.external_versions import check_version_sums
from ...engine.write.into import IdCollision
from ...errors import EngineError, InputError, NotEnrichedError, UnsafeError
from ...mappings.edits import Drop
from ...mappings.languages import language_name
from ...mappings.settings import Settings
from ...progress import Progress
from ..concepts.editing import waiting
from ..enricher import Enricher
from ..model.fit import check, needs_fit
from ..model.language_choice import fit_languages
from ..model.multilingual import MultilingualModel
from ..workers.index_corpus import IndexCorpus
from ..workers.pool import WorkerPool
from ..workers.reading import Reader
from .corrected import judged_documents
from .rounds import Rounds
from .summary import Summary
from .write_back import FittedRanges, WriteBack


class ConcurrentRun(UnsafeError):
    """Another run got in between this one's first look at the index and its taking the lease."""


class Run:
    """Making one checks the index. Nothing of the owner's is written before the model is fitted."""

    def __init__(
        self, enrichment: Enrichment, pool: WorkerPool, rate: float | None, progress: Progress
    ) -> None:
        self.enrichment = enrichment
        self.engine = enrichment.engine
        self.store = enrichment.store
        self.pool = pool
        self.progress = progress
        self._first_version = self._version()
        self.rounds = Rounds(enrichment, rate, progress)
        self.destination = self.rounds.destination
        self.lease = Lease(self.store, progress)
        self._enricher: Enricher | None = None
        self._held: FittedRanges | None = None
        self._fits = False

    def perform(self, overrides: Mapping[str, Any], refit: bool, keep_subjects: bool = False) -> Summary:
        stored = self._stored_settings()
        if refit or stored is None:
            self.pool.expect(self._everything)
        has_adopted = bool(stored) and self._adopt_edits()
        origin = self.store if stored else self._predecessor or self.store
        settings = replace(self._choose_settings(stored, overrides), edits=EditLog(origin).tree_edits())
        self._fits = refit or stored is None or needs_fit(stored, settings)
        if self._fits:
            self._check_fit()
        self._caution()
        with self._leased():
            self._check_alone()
            clear_work_indices(self.engine, self.destination.name)
            if self._fits:
                self._check_destination()
                # Edits rest on the concepts of the model that they were made in.
                previous = self._previous(origin) if stored or settings.edits else None
                model = self._fit(settings, previous, keep_subjects, EditLog(origin))
                self._switch(model, is_first=stored is None)
                self._note_waiting_edits(model)
            elif settings != stored:
                model = (earlier := Enricher.of(self.store).model).adjusted(settings)
                self._switch(model, is_first=False, concepts=model.rewritten_since(earlier))
                if has_adopted or overrides:
                    self._note_waiting_edits(model)
            else:
                self.destination.prepare()
            self.enrichment.record_run(self.destination)
            return self._write()

    def _check_alone(self) -> None:
        if self.lease.waited or self._version() != self._first_version:
            raise ConcurrentRun(f"Another run has been working on {self.store.index}. Run this again.")

    @cached_property
    def _everything(self) -> list[SeqRange]:
        return measured(self.engine, whole(self.rounds.positions))

    @cached_property
    def _sample(self) -> list[tuple[Shard, RawHit]]:
        return list(sample_hits(self.engine, self._everything))

    def _version(self) -> str | None:
        with suppress(NotEnrichedError):
            return self.store.version()

    def _stored_settings(self) -> Settings | None:
        """None also when the store is what an earlier index of the same name left behind."""
        return self.store.settings() if self.enrichment.is_current(self.destination) else None

    def _previous(self, store: Store) -> MultilingualModel | None:
        """A refit is the cure for a model that cannot be read."""
        with suppress(InputError, NotEnrichedError):
            return Enricher.of(store).model

    @cached_property
    def _predecessor(self) -> Store | None:
        return self.enrichment.predecessor(hit for _, hit in self._sample)

    def _choose_settings(self, stored: Settings | None, overrides: Mapping[str, Any]) -> Settings:
        if stored and stored.changed(**overrides) == stored:
            return stored
        for shard, hit in self._sample:
            self.destination.ref(shard, hit)
        if predecessor := None if stored else self._predecessor:
            predecessor.check_format()
            stored = predecessor.settings()
            self.progress.note(
                f"Keeping the settings, edits, classes and clusters of {predecessor.destination}."
            )
        source, indices = self.enrichment.source, self.enrichment.indices
        settings = choose_settings(
            source,
            indices,
            (hit for _, hit in self._sample),
            stored,
            overrides,
            self.progress,
            is_inherited=bool(predecessor),
        )
        check(settings)
        return settings

    def _check_fit(self) -> None:
        if not self._everything and not count(self.engine, self.enrichment.source, ignore_unavailable=True):
            raise InputError(
                f"{self.enrichment.source} has no searchable documents. "
                "Index some, or refresh it, then run this again."
            )
        self.rounds.reserve_disk(self._everything)

    def _check_destination(self) -> None:
        if self.enrichment.into and not self.destination.is_marked() and self.store.exists():
            # The checkpoints are those of a copy that is gone. A killed run must not leave them to a new one.
            self.store.begin(self.enrichment.source, self.enrichment.into)
        self.destination.check_before_fit()

    def _caution(self) -> None:
        if self.enrichment.into is None and not self.destination.is_marked():
            hits = [hit for _, hit in self._sample]
            for caution in in_place_cautions(self.enrichment.source, self.destination.indices, hits):
                self.progress.note(caution)

    @contextmanager
    def _leased(self) -> Iterator[None]:
        """A first run that stores no model, or whose copy can never be finished, leaves nothing behind."""
        makes_copy = self.enrichment.into is not None and not self.destination.is_marked()
        with self.lease:
            try:
                yield
            except BaseException as error:
                is_useless = isinstance(error, IdCollision) or self._enricher is None
                with suppress(EngineError):
                    if makes_copy and is_useless and self.destination.is_marked() and self.lease.is_held():
                        if self._first_version is None:
                            self.store.forget()
                        delete_index(self.engine, self.destination.name)
                    if self.lease.is_held() and not self.store.exists():
                        self.lease.release()
                        delete_index(self.engine, self.store.name)
                raise

    def _fit(
        self, settings: Settings, previous: MultilingualModel | None, keep_subjects: bool, log: EditLog
    ) -> MultilingualModel:
        self.pool.expect(self._everything)
        with points_in_time(self.engine, list(self.rounds.positions)) as pinned:
            pieces = divided(self.engine, self._everything, len(self.pool))
            limiter = RateLimiter(self.rounds.worker_rate(self.pool))
            pager = Pager(self.engine, self.destination.source, limiter, pinned)
            reader = Reader(pager, settings, self.destination)
            work = (self.destination.name, FITTING)
            ranges = pieces + pager.late_changes(self.rounds.positions)
            corpus = IndexCorpus(
                reader, self.pool, ranges, work, self._check_totals, self.progress, self._check
            )
            self._held = FittedRanges(self._everything, pieces, corpus.id)
            corrected = judged_documents(self.enrichment, log, settings)
            return fit_languages(
                corpus, settings, previous, self.progress, keep_subjects=keep_subjects, corrected=corrected
            )

    def _begin(self) -> None:
        is_elsewhere = self._predecessor and self._predecessor.name != self.store.name
        inherited = self._predecessor.attachments() if self._predecessor and is_elsewhere else {}
        self.store.begin(self.enrichment.source, self.enrichment.into)
        # Before the model, which makes this store the one to inherit from.
        for part, data in inherited.items():
            self.store.attach(part, data)
        if self._predecessor and is_elsewhere:
            EditLog(self.store).adopt(EditLog(self._predecessor).since(0))

    def _switch(self, model: MultilingualModel, *, is_first: bool, concepts: set[str] | None = None) -> None:
        for code in filter(model.settings.curation.lacks, model.models):
            self.progress.note(f"The thesaurus has no labels in {language_name(code)}.")
        parts = model.to_parts()
        self.lease.check()
        if is_first:
            self._begin()
        self.destination.prepare()
        fitted_on = sum(seq_range.documents for seq_range in self._everything) if self._fits else None
        self.store.publish(model.settings, parts, fitted_on, concepts)
        version = self.store.version()
        self._enricher = Enricher(parts | self.store.attachments(), version)

    def _adopt_edits(self) -> bool:
        """An index may be enriched before an alias moves to it, while editors go on with the old one."""
        has_adopted = False
        for store in self.enrichment.left_behind():
            if EditLog(self.store).adopt(EditLog(store).since(0)):
                self.progress.note(f"Taking over the edits of {store.destination}.")
                has_adopted = True
        return has_adopted

    def _note_waiting_edits(self, model: MultilingualModel) -> None:
        if not (edits := model.settings.edits):
            return
        editors = (one.concept_tree.editor(edits) for one in model.models.values())
        # A concept that is not there is as good as dropped.
        if idle := sum(not isinstance(edit, Drop) for edit in waiting(edits, editors)):
            self.progress.note(
                f"The new tree lacks the concepts of {idle:,} of your edits, which do nothing until those "
                f"return. Check it with `aboutness concepts {self.destination.name}`."
            )

    def _write(self) -> Summary:
        back = WriteBack(self.rounds, self.pool, self.lease, self.progress, self._enricher, self._held)
        return back.perform()

    def _check_totals(self, totals: Mapping[SeqRange, RangeTotals]) -> None:
        check_all_read(self.engine, self.rounds.positions, totals)
        if self.enrichment.into is None:
            check_version_sums(self.destination.indices, self.rounds.positions, totals)

    def _check(self) -> None:
        self.lease.check()
        self.rounds.check_disk()
