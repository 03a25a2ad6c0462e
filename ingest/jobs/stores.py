"""The store that a command which builds on an enrichment works with."""

from ...engine.connection import Engine
from ...engine.state.enrichment import Enrichment
from ...engine.state.store import Store
from ...errors import InputError, NotEnrichedError
from ...mappings import ROOT


def enriched_store(engine: Engine, index: str) -> Store:
    """Where the fields go is the owner's choice, so an index is never enriched in passing."""
    if (store := Store(engine, index)).exists():
        return store
    raise NotEnrichedError(
        f"{index} is not enriched, which this needs. Run one of these, then this again:\n"
        f"  aboutness enrich {index} --in-place    adds the field '{ROOT}' to its documents\n"
        f"  aboutness enrich {index} --into NAME   builds an enriched copy, and never writes to {index}"
    )


def writable_store(engine: Engine, index: str) -> Store:
    if not is_whole(store := enriched_store(engine, index)):
        raise InputError(f"{index} was enriched as part of {store.destination}. Run this on that name.")
    return store


def is_whole(store: Store) -> bool:
    """Whether its name stands for all that was enriched, and not for a part, as a filtered alias does."""
    if not store.exists():
        return False
    state = store.state()
    try:
        return store.index in (state["source"], state["into"]) or bool(
            Enrichment.named(store.engine, store.index)
        )
    except InputError:
        return False
