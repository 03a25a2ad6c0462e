"""The last pass: scoring a range's documents and writing their fields."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from ...engine.connection import Engine
from ...engine.read.pager import Pager, RateLimiter, RawHit
from ...engine.read.seq_ranges import SeqRange
from ...engine.read.shards import Shard
from ...engine.state.checkpoints import Reusable
from ...engine.state.corrections import CurrentCorrections
from ...engine.write.destination import Change, Destination, DocumentRef, reread
from ...engine.write.outcome import Outcome
from ...errors import UnsafeError
from ...mappings import Json
from ...mappings.corrections import Correction
from ..encoder.steadiness import steadied
from ..enricher import Enricher
from ..model.multilingual import Routed
from .cache import WorkerCache
from .reading import AnalysedHits, MixedHits, Reader, prefetched, salvaged

NO_TEXT = "it has no text"
FOREIGN = "it is in another language"
_REREADS = 3
_REWRITES = 20


@dataclass
class Writer:
    """The task that a worker runs for each range. It is all that keeping an index enriched takes."""

    engine: Engine
    destination: Destination
    enricher: Enricher
    corrections: CurrentCorrections
    rate: float | None = None
    """The most documents a second that it reads, and that it writes."""
    measures_drift: bool = True
    """Not right after a fit: the model has seen every document."""
    corpus_id: str = ""
    """That of the `IndexCorpus` that these workers have just fitted the enricher's model on."""
    described: Mapping[Shard, Reusable] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._pager = Pager(self.engine, self.destination.source, RateLimiter(self.rate))
        self._limiter = RateLimiter(self.rate)

    def __call__(self, cache: WorkerCache, seq_range: SeqRange) -> Outcome:
        """Writes the documents whose fields differ. Doing so twice does no harm."""
        model, outcome = self.enricher.model, Outcome()
        reader = Reader(self._pager, model.settings, self.destination)
        described = self.described.get(seq_range.shard, Reusable())
        if described.concepts is not None and seq_range.after < described.upto:
            pages = self._with_concepts(seq_range, described.upto, described.concepts, outcome)
            batches = (hits for page in pages for hits in reader.mixed(seq_range.shard, page, model.prior))
        else:
            batches = reader.batches(seq_range, model.prior, cache, keep=False)
        conflicts = self._write(seq_range.shard, prefetched(self._changes(batches, cache, outcome)), outcome)
        # A get ignores an alias's filter. What is left here has a new sequence number, so it is due again.
        for _ in range(0 if seq_range.shard.filter else _REREADS):
            if conflicts:
                conflicts = self._write_hits(
                    seq_range.shard, self._reread(seq_range.shard, conflicts), outcome
                )
        return outcome

    def rewrite(self, shard: Shard, hits: Sequence[RawHit], outcome: Outcome) -> None:
        """The same, for documents that no later round is sure to come back to."""
        for _ in range(_REWRITES):
            if not (hits := self._reread(shard, self._write_hits(shard, hits, outcome))):
                return
        raise UnsafeError(
            f"The document {hits[0].id!r} changes faster than it can be written. Run this again."
        )

    def _with_concepts(
        self, seq_range: SeqRange, upto: int, concepts: frozenset[str], outcome: Outcome
    ) -> Iterator[list[RawHit]]:
        """The range's pages, without the documents that an edit of these concepts leaves as they are."""
        # A correction may find its concept by name.
        shard, corrected = seq_range.shard, self.corrections.ids()
        for page in prefetched(self._pager.pages(seq_range)):
            refs = self.destination.with_fields(shard, [self.destination.ref(shard, hit) for hit in page])
            due = [
                hit
                for hit, ref in zip(page, refs, strict=True)
                if not (ref.seq_no <= upto and ref.about and ref.id not in corrected)
                or not concepts.isdisjoint(ref.about.get("concept_ids") or ())
            ]
            outcome.read += len(page) - len(due)
            if due:
                yield due

    def _reread(self, shard: Shard, refs: Sequence[DocumentRef]) -> list[RawHit]:
        return reread(self._pager, shard, refs)

    def _write_hits(self, shard: Shard, hits: Sequence[RawHit], outcome: Outcome) -> list[DocumentRef]:
        model = self.enricher.model
        batches = Reader(self._pager, model.settings, self.destination).mixed(shard, hits, model.prior)
        return self._write(shard, self._changes(batches, WorkerCache(), Outcome()), outcome)

    def _write(self, shard: Shard, batches: Iterable[list[Change]], outcome: Outcome) -> list[DocumentRef]:
        conflicts = []
        for changes in batches:
            for start in range(0, len(changes), self._limiter.step):
                step = changes[start : start + self._limiter.step]
                self._limiter.wait(len(step))
                conflicts += self._write_corrected(shard, step, outcome)
        return conflicts

    def _write_corrected(
        self, shard: Shard, changes: Sequence[Change], outcome: Outcome
    ) -> list[DocumentRef]:
        """Looks again after writing: a correction that had nothing to write causes no conflict."""
        current, ids, written = self.corrections, [change.ref.id for change in changes], outcome.written
        used: list[list[Correction]] = []

        def of(change: Change) -> list[Correction]:
            ref, about = change.ref, change.about
            return current.of(shard.index, ref.id, ref.routing, about["fingerprint"]) if about else []

        def amend(due: Sequence[Change]) -> list[Change]:
            current.prefetch(ids)
            used.extend(map(of, due))
            amended, rows = list(due), [row for row, own in enumerate(used) if own]
            abouts = self.enricher.corrected([due[row].about or {} for row in rows], list(filter(None, used)))
            for row, about in zip(rows, abouts, strict=True):
                amended[row] = due[row]._replace(about=about)
            return amended

        conflicts = self.destination.write(shard, changes, outcome, amend)
        if outcome.written > written and current.prefetch(ids):
            overtaken = [change.ref for change, own in zip(changes, used, strict=True) if of(change) != own]
            self.rewrite(shard, self._reread(shard, overtaken), outcome)
        return conflicts

    def _changes(
        self, batches: Iterable[MixedHits], cache: WorkerCache, outcome: Outcome
    ) -> Iterator[list[Change]]:
        model = self.enricher.model
        for hits in batches:
            outcome.read += len(hits.refs) + len(hits.set_aside)
            outcome.languages.update(filter(None, hits.languages))
            changes = list(hits.set_aside)
            for code, own in model.models.items():
                if code in hits.languages:
                    found = hits.analysed(own.analyser, cache, keep=False)
                    rows = list(range(len(found.refs)))
                    precomputed = cache.kept((self.corpus_id, found.key), lambda: None, keep=False)
                    refs, written = self._written(hits.shard, found)
                    routed = Routed(rows, own, found.analysis, [code] * len(rows), precomputed, written)
                    novelty = own.novelty(found.analysis) if self.measures_drift else None
                    changes += [*self._described(refs, routed, novelty), *found.set_aside]
            if not model.models.keys() >= set(hits.languages):
                changes += self._empty(hits, outcome)
            yield changes

    def _written(self, shard: Shard, found: AnalysedHits) -> tuple[list[DocumentRef], list[Json] | None]:
        """The documents, and their fields if all await only those of attachments."""
        described = self.described.get(shard, Reusable())
        if described.concepts is not None or any(ref.seq_no > described.upto for ref in found.refs):
            return found.refs, None
        refs = list(self.destination.with_fields(shard, found.refs))
        abouts = [
            ref.about
            for ref, document in zip(refs, found.analysis.documents, strict=True)
            if ref.about and ref.about.get("fingerprint") == document.fingerprint
        ]
        return refs, abouts if len(abouts) == len(refs) else None

    def _empty(self, hits: MixedHits, outcome: Outcome) -> list[Change]:
        """For the documents with no text, and the strays."""
        model = self.enricher.model
        routed = model.unmodelled(hits.batch.documents, hits.languages)
        refs = [hits.refs[row] for row in routed.rows]
        strays = {}
        for ref, code in zip(refs, routed.languages, strict=True):
            strays[ref.id, ref.routing] = code if self.measures_drift else ""
            if not ref.refusal:
                why = code and model.languages.why_unmodelled(code, model.settings.named_languages)
                outcome.empty.add(f"{FOREIGN}: {why}" if code else NO_TEXT, ref.id, ref.seq_no)
        return [
            change._replace(stray=strays[change.ref.id, change.ref.routing])
            for change in self._described(refs, routed, None)
        ]

    def _described(self, refs: list[DocumentRef], routed: Routed, novelty: float | None) -> list[Change]:
        whole = partial(self.enricher.describe_routed, routed)
        refs, abouts, failed = salvaged(refs, routed.analysis.documents, self.enricher.describe, whole)
        if routed.model.settings.encoder:
            abouts = [steadied(about, ref.about) for ref, about in zip(refs, abouts, strict=True)]
        return [Change(ref, about, "", novelty) for ref, about in zip(refs, abouts, strict=True)] + failed
