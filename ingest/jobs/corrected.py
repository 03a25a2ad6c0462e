"""Reading and writing just the documents that an editor has corrected."""

from collections.abc import Callable, Iterable, Sequence

from ...engine.read.finding import Address, find_documents, read_documents
from ...engine.read.pager import Pager
from ...engine.state.corrections import CurrentCorrections
from ...engine.state.edit_log import EditLog
from ...engine.state.enrichment import Enrichment
from ...engine.write.destination import Destination
from ...engine.write.outcome import Outcome
from ..enricher import Enricher
from ..workers.writing import Writer

_WRITTEN_UP_TO = "corrections"


def write_documents(
    enrichment: Enrichment, destination: Destination, enricher: Enricher, addresses: Sequence[Address]
) -> Outcome:
    """Gives these documents their fields, as their text and their corrections are now."""
    engine, outcome = enrichment.engine, Outcome()
    writer = Writer(
        engine, destination, enricher, measures_drift=False, corrections=CurrentCorrections(enrichment)
    )
    writable = {index.name for index in destination.indices}
    addresses = [address for address in addresses if address.shard.index in writable]
    for shard, hits in read_documents(Pager(engine, destination.source), addresses):
        writer.rewrite(shard, hits, outcome)
    return outcome


def with_ids(enrichment: Enrichment, ids: Iterable[str]) -> list[Address]:
    keys = [(id, None) for id in ids]
    return find_documents(enrichment.engine, enrichment.source, enrichment.indices, keys)


def write_corrected(enrichment: Enrichment, destination: Destination, load: Callable[[], Enricher]) -> int:
    """Makes sure of the documents corrected since the last call, and returns how many needed writing.

    Whoever stores a correction writes its document too, but may have been stopped in between.
    """
    store = enrichment.store
    if not (later := EditLog(store).since(store.state()["progress"].get(_WRITTEN_UP_TO, 0))):
        return 0
    addresses = with_ids(enrichment, {id for changeset in later for id in changeset.documents})
    outcome = write_documents(enrichment, destination, load(), addresses) if addresses else Outcome()
    store.update(lambda state: state["progress"].update({_WRITTEN_UP_TO: later[-1].revision}))
    return outcome.written
