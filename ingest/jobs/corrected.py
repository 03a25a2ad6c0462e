"""Reading and writing just the documents that an editor has corrected."""

from collections.abc import Callable, Iterable, Sequence

from ...engine.read.finding import DocumentAddress, find_documents, read_documents
from ...engine.read.pager import Pager
from ...engine.read.shards import Shard
from ...engine.state.corrections import CurrentCorrections
from ...engine.state.edit_log import EditLog
from ...engine.state.enrichment import Enrichment
from ...engine.write.destination import Destination
from ...engine.write.outcome import Outcome
from ...mappings.corrections import KnownCorrections, by_id
from ...mappings.document import Document
from ...mappings.settings import Settings
from ..corpus.judged import JudgedDocument
from ..enricher import Enricher
from ..workers.reading import Reader
from ..workers.writing import Writer

_WRITTEN_UP_TO = "corrections"
_MOST_JUDGED, _JUDGED_CHARACTERS = 5_000, 50_000_000
_JUDGED_AT_ONCE = 200


def write_documents(
    enrichment: Enrichment, destination: Destination, enricher: Enricher, addresses: Sequence[DocumentAddress]
) -> tuple[Outcome, dict[Shard, set[int]]]:
    """Gives them their fields, as their text and corrections are now. Also returns the writes' numbers."""
    engine, total, own = enrichment.engine, Outcome(), dict[Shard, set[int]]()
    writer = Writer(
        engine, destination, enricher, measures_drift=False, corrections=CurrentCorrections(enrichment)
    )
    writable = {index.name for index in destination.indices}
    addresses = [address for address in addresses if address.shard.index in writable]
    for shard, hits in read_documents(Pager(engine, destination.source), addresses):
        writer.rewrite(shard, hits, outcome := Outcome())
        total.merge(outcome)
        own.setdefault(shard, set()).update(outcome.own)
    return total, own


def with_ids(enrichment: Enrichment, ids: Iterable[str]) -> list[DocumentAddress]:
    keys = [(id, None) for id in ids]
    return find_documents(enrichment.engine, enrichment.source, enrichment.indices, keys)


def judged_documents(enrichment: Enrichment, log: EditLog, settings: Settings) -> list[JudgedDocument]:
    """Those with corrected keyphrases or concepts, the latest first, as many as a fit learns from."""
    corrections = [one for one in log.corrections() if one.field != "labels"]
    known = KnownCorrections(by_id(corrections), {index.name for index in enrichment.indices})
    ids = list(dict.fromkeys(one.id for one in reversed(corrections)))[:_MOST_JUDGED]
    reader, found, characters = Reader(Pager(enrichment.engine), settings), list[JudgedDocument](), 0
    for start in range(0, len(ids), _JUDGED_AT_ONCE):
        for shard, hits in read_documents(
            reader.pager, with_ids(enrichment, ids[start : start + _JUDGED_AT_ONCE])
        ):
            for hit in hits:
                if isinstance(document := reader.document(hit), Document) and (
                    own := known.of(shard.index, hit.id, hit.routing, document.fingerprint)
                ):
                    found.append(JudgedDocument(document, own))
                    characters += document.characters
        if characters > _JUDGED_CHARACTERS:
            break
    place = {id: number for number, id in enumerate(ids)}
    return sorted(found, key=lambda one: (place[one.document.id], one.document.fingerprint))


def write_corrected(enrichment: Enrichment, destination: Destination, load: Callable[[], Enricher]) -> int:
    """Makes sure of the documents corrected since the last call, and returns how many needed writing.

    Whoever stores a correction writes its document too, but may have been stopped in between.
    """
    store = enrichment.store
    if not (later := EditLog(store).since(store.state()["progress"].get(_WRITTEN_UP_TO, 0))):
        return 0
    addresses = with_ids(enrichment, {id for changeset in later for id in changeset.documents})
    written = write_documents(enrichment, destination, load(), addresses)[0].written if addresses else 0
    store.update(lambda state: state["progress"].update({_WRITTEN_UP_TO: later[-1].revision}))
    return written
