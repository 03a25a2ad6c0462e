"""Remembers a record for each key, so that a known key costs no Python step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Array, find

_MOST_KEYS = 500_000
_MOST_RECENT = 4_000


@dataclass(frozen=True)
class _Table:
    keys: Array
    records: Array

    def joined(self, other: "_Table") -> "_Table":
        keys = np.concatenate([self.keys, other.keys])
        order = np.argsort(keys, kind="stable")
        return _Table(keys.take(order), np.concatenate([self.records, other.records]).take(order))


class RecordMemory:
    """New keys go into a small table that is cheap to copy. No table changes, so threads are safe."""

    def __init__(self, record_bytes: int) -> None:
        # numpy copies plain bytes much faster than fields.
        self._record = np.dtype((np.void, record_bytes))
        self._empty = _Table(np.zeros(0, np.int64), np.zeros(0, self._record))
        self._tables = self._empty, self._empty

    def records(self, keys: Array, make: Callable[[Array], bytes]) -> Array:
        """For distinct keys. `make` is given the rows of those that are new, and joins their records."""
        settled, recent = self._tables
        records, missing = np.empty(len(keys), self._record), np.arange(len(keys))
        for table in (settled, recent):
            rows = find(table.keys, keys[missing])
            records[missing[rows >= 0]] = table.records.take(rows[rows >= 0])
            missing = missing[rows < 0]
        if len(missing):
            records[missing] = new = np.frombuffer(make(missing), self._record)
            recent = recent.joined(_Table(keys[missing], new))
            if len(recent.keys) > _MOST_RECENT:
                settled = settled.joined(recent) if len(settled.keys) < _MOST_KEYS else recent
                recent = self._empty
            self._tables = settled, recent
        return records
