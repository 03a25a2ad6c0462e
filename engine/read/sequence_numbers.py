"""Whether an index has the sequence numbers by which we read it."""

from ...errors import UnsafeError
from ..connection import Engine
from ..transport.errors import tolerating
from .shards import Index

DISABLING_SETTING = "index.disable_sequence_numbers"


def check_sequence_numbers(engine: Engine, index: Index) -> None:
    if not _has_sequence_numbers(engine, index):
        raise UnsafeError(
            f"{index.name} has no sequence numbers, without which it can be neither enriched nor copied. "
            f"Set {DISABLING_SETTING} to false in its template, then roll over or reindex, "
            "and name only the new indices."
        )


def _has_sequence_numbers(engine: Engine, index: Index) -> bool:
    if disabled := index.settings.get(DISABLING_SETTING):
        return disabled != "true"
    if index.settings.get("index.mode", "standard") == "standard":
        return True
    # From Elasticsearch 9.4 some modes do without them by default, and a default is not in the settings.
    with tolerating(400):
        engine.search(
            index.name,
            {"query": {"range": {"_seq_no": {"gte": 0, "lte": 0}}}, "sort": ["_seq_no"], "size": 1},
        )
        return True
    return False
