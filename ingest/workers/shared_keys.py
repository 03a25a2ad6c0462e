"""Which keys may be in more than one range of a collection.

Most phrases are in a single document. Knowing that no other range has one, a worker need not send it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import KEY_BITS, Array
from ..core.counts import DOCUMENTS, CountTable

_BYTES_PER_SLOT = 4  # Of text, in which a new key comes every 40 bytes or so.
_MOST_SLOT_BITS = 26


@dataclass(frozen=True)
class Slots:
    """Keys are told apart by their leading bits. Two in one slot are taken for shared, which is harmless."""

    bits: int

    @classmethod
    def for_text(cls, size: int) -> "Slots":
        return cls(min((size // _BYTES_PER_SLOT).bit_length(), _MOST_SLOT_BITS))

    def of(self, keys: Array) -> Array:
        return (keys >> KEY_BITS - self.bits).astype(np.uint32)


@dataclass(frozen=True)
class SharedKeys:
    slots: Slots
    packed: Array
    """A bit for each slot."""

    @classmethod
    def among(cls, ranges: Iterable[Array], slots: Slots) -> "SharedKeys":
        """Given the slots of each range's keys."""
        is_seen, is_shared = np.zeros((2, 1 << slots.bits), bool)
        for own in ranges:
            is_shared[own[is_seen.take(own)]] = True
            is_seen[own] = True
        return cls(slots, np.packbits(is_shared, bitorder="little"))

    def worth_sending(self, table: CountTable, least: int) -> CountTable:
        """The rows of one range's table that may be in `least` documents of the collection."""
        slot = self.slots.of(table.keys)
        is_shared = self.packed.take(slot >> 3) >> (slot & 7).astype(np.uint8) & 1 > 0
        return table.where(np.flatnonzero(is_shared | (table[DOCUMENTS] >= least)))
