"""Statements as phrases. Each has the key that its label would have in a text."""

from dataclasses import dataclass
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from ..core.arrays import Array, find
from .english import ENGLISH
from .occurrences import Occurrences, SpanMark, span_hashes
from .passages import Passages
from .statements import Statement
from .words import Describer, keys_of

_MODULUS = 2**64


@dataclass(frozen=True)
class StatementSpans:
    """A row for each statement, in the order of `key ^ start`. The span is the thing that it is about."""

    key: Array
    start: Array
    length: Array
    predicate: Array
    before: list[str]
    after: list[str]
    wording: Array
    """A hash of `before` and `after` as they are spelled."""

    @classmethod
    def of(cls, statements: list[Statement], passages: Passages) -> "StatementSpans":
        rows = np.array([(one.start, one.end, one.predicate) for one in statements], np.int64).reshape(-1, 3)
        start, end, predicate = rows.T
        added = np.array([(*_hashed(one.before), *_hashed(one.after)) for one in statements], np.uint64)
        before, shift, after, _ = added.reshape(-1, 4).T
        scale = np.ones(len(start), np.uint64)
        for offset in range(int((end - start).max(initial=0))):
            longer = np.flatnonzero(start + offset < end)
            scale[longer] *= passages.words["scale"][passages.word[start[longer] + offset]]
        key = keys_of(before + shift * (span_hashes(passages, start, end - start) + scale * after))

        # In "a declined card" the text has the whole phrase.
        is_verbatim = np.array(
            [
                one.predicate == one.start - 1 and one.before == passages.spelling(one.predicate).lower()
                for one in statements
            ],
            bool,
        )
        start = start - is_verbatim
        order = np.argsort(key ^ start, kind="stable")
        befores = ["" if is_verbatim[row] else statements[row].before for row in order.tolist()]
        afters = [statements[row].after for row in order.tolist()]
        wording = [crc32(" ".join(pair).encode()) * any(pair) for pair in zip(befores, afters, strict=True)]
        return cls(
            key[order],
            start[order],
            (end - start)[order],
            predicate[order],
            befores,
            afters,
            np.array(wording, np.int64),
        )

    def rows(self, spans: Occurrences) -> Array:
        """Each span's row, or -1 if it is no statement or goes by another key."""
        rows, stated = np.full(len(spans), -1), np.flatnonzero(spans.has(SpanMark.STATEMENT))
        rows[stated] = find(self.key ^ self.start, spans.keys[spans.term[stated]] ^ spans.start[stated])
        return rows

    def written(self, row: int, thing: str) -> str:
        return " ".join(filter(None, (self.before[row], thing, self.after[row])))

    def extents(self, spans: Occurrences) -> tuple[Array, Array]:
        """The first and last token of each span, with a statement's predicate."""
        first, last, rows = spans.start.copy(), spans.start + spans.length - 1, self.rows(spans)
        stated = np.flatnonzero(rows >= 0)
        first[stated] = np.minimum(first[stated], self.predicate[rows[stated]])
        last[stated] = np.maximum(last[stated], self.predicate[rows[stated]])
        return first, last


@lru_cache(10_000)
def _hashed(text: str) -> tuple[int, int]:
    """The `hash` and `scale` of some words together."""
    total, scale = 0, 1
    for word in _describer().records(text.split()):
        total, scale = (total + scale * int(word["hash"])) % _MODULUS, scale * int(word["scale"]) % _MODULUS
    return total, scale


@cache
def _describer() -> Describer:
    return Describer(ENGLISH)
