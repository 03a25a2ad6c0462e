"""Remembers what `Describer` said of each spelling, so that a known word costs no Python step."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.arrays import Array, find
from .language import Language
from .tokens import Tokens
from .words import WORD, Describer

_MOST_WORDS = 500_000
_MOST_RECENT = 4_000
# numpy copies plain bytes much faster than fields.
_RECORD = np.dtype((np.void, WORD.itemsize))


def describe_words(tokens: Tokens, language: Language) -> Array:
    """One `WORD` record for each distinct spelling."""
    # A coordinator only ever analyses an empty batch, and need not load the language's frequencies.
    return _lexicon(language).records(tokens) if len(tokens.keys) else np.zeros(0, WORD)


@dataclass(frozen=True)
class _Table:
    keys: Array
    records: Array

    def joined(self, other: "_Table") -> "_Table":
        keys = np.concatenate([self.keys, other.keys])
        order = np.argsort(keys, kind="stable")
        return _Table(keys.take(order), np.concatenate([self.records, other.records]).take(order))


_EMPTY = _Table(np.zeros(0, np.int64), np.zeros(0, _RECORD))


class _Lexicon:
    """New words go into a small table that is cheap to copy. No table changes, so threads are safe."""

    def __init__(self, language: Language) -> None:
        self._describe = Describer(language).record
        self._tables = _EMPTY, _EMPTY

    def records(self, tokens: Tokens) -> Array:
        settled, recent = self._tables
        records, missing = np.empty(len(tokens.keys), _RECORD), np.arange(len(tokens.keys))
        for table in (settled, recent):
            rows = find(table.keys, tokens.keys[missing])
            records[missing[rows >= 0]] = table.records.take(rows[rows >= 0])
            missing = missing[rows < 0]
        if len(missing):
            described = b"".join(map(self._describe, tokens.spelled(missing)))
            records[missing] = new = np.frombuffer(described, _RECORD)
            recent = recent.joined(_Table(tokens.keys[missing], new))
            if len(recent.keys) > _MOST_RECENT:
                settled, recent = (
                    (settled.joined(recent) if len(settled.keys) < _MOST_WORDS else recent),
                    _EMPTY,
                )
            self._tables = settled, recent
        return records.view(WORD)


_lexicon = cache(_Lexicon)
