"""One call of `correct`: finding the documents, checking what is said of them, and writing them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...engine.connection import Engine
from ...engine.read.finding import DocumentAddress, read_documents
from ...engine.read.pager import Pager, RawHit, keys_in
from ...engine.read.shards import Shard
from ...engine.read.visibility import ShardPoller
from ...engine.rest.scan import refresh
from ...engine.state.checkpoints import pass_over
from ...engine.state.corrections import CurrentCorrections
from ...engine.state.edit_log import EditLog
from ...engine.state.enrichment import Enrichment
from ...engine.state.store import Store
from ...engine.write.destination import Destination
from ...engine.write.in_place import write_block
from ...errors import InputError, NotEnrichedError, UnsafeError
from ...mappings import ROOT, Json
from ...mappings.about import filled
from ...mappings.corrections import KINDS, Correction, Verdict, holding, refusal
from ...mappings.document import Document
from ...mappings.limits import CORRECTIONS
from ...progress import Progress
from ..corrections.checking import checked
from ..enricher import Enricher
from ..workers.reading import Reader
from .choosing import Named, Namesakes
from .corrected import write_documents


@dataclass(frozen=True)
class CorrectedDocument:
    id: str
    index: str
    """The concrete index that it was read from."""
    routing: str | None
    about: Json
    corrections: list[Correction]
    """All that hold for it, with their values as those are written today."""


@dataclass(frozen=True)
class _Found:
    address: DocumentAddress
    is_shared: bool
    about: Json
    """The model's own fields for it."""


class CorrectionJob:
    def __init__(
        self, engine: Engine, name: str, load: Callable[[Store], Enricher], progress: Progress
    ) -> None:
        self.engine = engine
        self.name = name
        self.progress = progress
        self.enrichment = Enrichment.named(engine, Store(engine, name).destination)
        self.log = EditLog(self.enrichment.store)
        self._load = load
        self._current = CurrentCorrections(self.enrichment)

    def find(self, id: str, index: str | None, routing: str | None) -> DocumentAddress:
        named = Named(id, index or None, routing)
        return Namesakes(self.enrichment, self.name, [named]).chosen(named)

    def check(
        self, verdicts: Sequence[Verdict], new_classes: bool
    ) -> tuple[list[DocumentAddress], list[Correction]]:
        """Their documents, and the corrections that are not in force yet. One bad verdict refuses all."""
        if len(verdicts) > CORRECTIONS:
            raise InputError(f"That is over the limit of {CORRECTIONS:,} corrections. Make them in parts.")
        found = self._described(list(dict.fromkeys(map(_named, verdicts))))
        self._current.prefetch(verdict.id for verdict in verdicts)
        self._enricher.look_up(
            (one.about, verdict.value)
            for verdict in verdicts
            if isinstance(one := found[_named(verdict)], _Found)
        )
        said: dict[DocumentAddress, dict[tuple[str, str], Correction]] = {}
        documents, faults = dict[DocumentAddress, _Found](), list[str]()
        for verdict in verdicts:
            try:
                if isinstance(document := found[_named(verdict)], InputError):
                    raise document
                documents[document.address] = document
                for correction in self._corrections(verdict, document, new_classes):
                    _enter(said.setdefault(document.address, {}), correction)
            except InputError as error:
                faults.append(f"{verdict.origin}: {error}" if verdict.origin else str(error))
        if faults:
            raise refusal(faults)
        return list(said), [
            one for address, own in said.items() for one in self._new(documents[address], own)
        ]

    def write(self, addresses: Sequence[DocumentAddress], *, must: bool) -> int:
        """Returns how many needed it. They are then searchable, unless their owner refreshes seldom."""
        self._destination.prepare()
        store, enricher, written = self.enrichment.store, self._enricher, 0
        while True:
            outcome, own = write_documents(self.enrichment, self._destination, enricher, addresses)
            written += outcome.written
            # A refit that switched meanwhile may have passed these documents already.
            if store.version() == enricher.version:
                break
            enricher = self._load(store)
        if must and outcome.skipped.total:
            first = outcome.skipped.report()[0]
            raise UnsafeError(
                f"The corrections are stored, but {', '.join(first['examples'])} could not be written: "
                f"{first['reason']}. Mend that, then run this again."
            )
        if written and self.enrichment.into:
            refresh(self.engine, self.enrichment.into)
        elif written:
            homes = {address.shard.index for address in addresses}
            indices = [index for index in self.enrichment.indices if index.name in homes]
            ShardPoller(self.engine, self.enrichment.source).poll(indices)
            pass_over(
                store,
                enricher.version,
                {shard: self._seen(shard, own[shard], addresses) for shard in own if own[shard]},
            )
        return written

    def read(self, addresses: Sequence[DocumentAddress]) -> list[CorrectedDocument]:
        into, settings = self.enrichment.into, self._enricher.model.settings
        self._current.prefetch(address.id for address in addresses)
        found = []
        for shard, hits in read_documents(Pager(self.engine), addresses):
            written = Pager(self.engine).get(into, ((hit.id, hit.routing) for hit in hits)) if into else hits
            abouts = {(hit.id, hit.routing): (hit.source or {}).get(ROOT) for hit in written}
            for hit in hits:
                fingerprint = Document.from_source(hit.id, hit.source or {}, settings).fingerprint
                corrections = self._current.of(shard.index, hit.id, hit.routing, fingerprint)
                about = filled(abouts.get((hit.id, hit.routing)))
                worded = (self._enricher.overlay(about).worded(about, one) for one in corrections)
                latest = {(one.field, one.value): one for one in worded}
                found.append(CorrectedDocument(hit.id, shard.index, hit.routing, about, [*latest.values()]))
        return found

    @cached_property
    def _enricher(self) -> Enricher:
        return self._load(self.enrichment.store)

    @cached_property
    def _destination(self) -> Destination:
        destination = self.enrichment.destination()
        if not self.enrichment.is_current(destination):
            raise NotEnrichedError(
                f"{destination.name} was replaced since it was enriched. "
                f"Run `aboutness enrich {self.enrichment.source}`, then this again."
            )
        return destination

    def _described(self, asked: Sequence[Named]) -> dict[Named, _Found | InputError]:
        namesakes = Namesakes(self.enrichment, self.name, asked)
        addresses, faults = dict[Named, DocumentAddress](), dict[Named, InputError]()
        for named in asked:
            try:
                addresses[named] = namesakes.chosen(named)
            except InputError as error:
                faults[named] = error
        found: dict[DocumentAddress, _Found | InputError] = {}
        reader = Reader(Pager(self.engine), self._enricher.model.settings)
        for shard, hits in read_documents(reader.pager, list(dict.fromkeys(addresses.values()))):
            documents = {}
            for hit in hits:
                address, document = DocumentAddress(shard, hit.id, hit.routing), reader.document(hit)
                if why := document if isinstance(document, str) else self._refusal(shard, hit):
                    found[address] = InputError(f"The document {hit.id!r} cannot be written: {why}.")
                else:
                    documents[address] = document
            abouts = self._enricher.describe(list(documents.values()))
            for address, about in zip(documents, abouts, strict=True):
                found[address] = _Found(address, namesakes.is_shared(address.id), about)
        deleted = InputError("The document has just been deleted.")
        return faults | {named: found.get(address, deleted) for named, address in addresses.items()}

    def _seen(self, shard: Shard, seq_nos: set[int], addresses: Sequence[DocumentAddress]) -> set[int]:
        """Those of our writes that the shard shows. A document that was not searchable may be in another."""
        ids = {address.id for address in addresses if address.shard == shard}
        among = {"range": {"_seq_no": {"gte": min(seq_nos), "lte": max(seq_nos)}}}
        return seq_nos & {seq_no for id, _, seq_no in keys_in(self.engine, shard, among) if id in ids}

    def _refusal(self, shard: Shard, hit: RawHit) -> str:
        index = next(index for index in self.enrichment.indices if index.name == shard.index)
        if not self.enrichment.into and (block := write_block(index)):
            return f"{index.name} takes no updates ({block})"
        return self._destination.ref(shard, hit).refusal

    def _in_force(self, document: _Found) -> list[Correction]:
        shard, id, routing = document.address
        return self._current.of(shard.index, id, routing, document.about["fingerprint"])

    def _corrections(self, verdict: Verdict, document: _Found, new_classes: bool) -> list[Correction]:
        shard, id, routing = document.address
        place = shard.index, routing, document.about["fingerprint"], document.is_shared
        asked = Correction(id, verdict.field, verdict.value, verdict.is_added, *place)
        overlay = self._enricher.overlay(document.about)
        return checked(asked, document.about, self._in_force(document), overlay, new_classes)

    def _new(self, document: _Found, said: dict[tuple[str, str], Correction]) -> list[Correction]:
        """With the withdrawal of an earlier label, where a document has only one."""
        overlay, in_force = self._enricher.overlay(document.about), self._in_force(document)
        # Rejecting a concept must not take along one below it that is added at the same time.
        corrections = sorted(said.values(), key=lambda one: (bool(one.is_added), one.field))
        labels = [one for one in corrections if one.field == "labels" and one.is_added]
        if labels and overlay.labels.is_single:
            earlier = (one for one in in_force if one.field == "labels" and one.is_added)
            corrections[:0] = [
                replace(labels[0], value=one.value, is_added=None)
                for one in earlier
                if one.subject not in said
            ]
        held = {one.subject: one.is_added for one in in_force}
        new = [one for one in corrections if held.get(one.subject) != one.is_added]

        def outcome(stored: list[Correction]) -> list[bool]:
            about = overlay.applied(document.about, holding([*in_force, *stored]))
            return [overlay.has(about, one) for one in corrections]

        # One that is stored already may have been overridden, by way of a parent or of another spelling.
        if len(new) < len(corrections) and outcome(new) != outcome(corrections):
            new = corrections
        before = overlay.applied(document.about, in_force)
        for one in new:
            if one.is_added is False and one.field != "labels" and not overlay.has(before, one):
                self.progress.note(
                    f"{one.id} has no {KINDS[one.field]} {one.value!r} now. It is rejected anyway."
                )
        return new


def _named(verdict: Verdict) -> Named:
    return Named(verdict.id, verdict.index or None, verdict.routing)


def _enter(said: dict[tuple[str, str], Correction], correction: Correction) -> None:
    earlier = said.get(correction.subject)
    if earlier and {earlier.is_added, correction.is_added} == {True, False}:
        raise InputError(
            f"The {KINDS[correction.field]} {correction.value!r} is both added to {correction.id} and "
            "rejected. Keep one of the two."
        )
    said[correction.subject] = correction
