"""Gives an acronym and what the collection says it stands for one value."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, lookup
from ..core.counts import DOCUMENTS, CountTable
from ..core.layout import ARRAY, record
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, SpanMark
from ..text.words import Shape, is_ordinary
from .surface_forms import SurfaceForms

_AGREEMENT = 2 / 3
_TIMES_AS_COMMON = 4  # From here on the acronym is the name people know: DNA, OPEC.


@dataclass(frozen=True)
class Acronyms:
    keys: Array
    """Sorted: the terms that are written as another."""
    targets: Array
    is_acronym: Array
    """Whether the key is the short form, which counts only in capitals: "CAT", but not "cat"."""

    @classmethod
    def settle(cls, acronym: Array, meaning: Array, terms: CountTable, forms: SurfaceForms) -> "Acronyms":
        """From all the collection's definitions. An acronym with rival meanings is left to each document."""
        stated, by_acronym = Groups(acronym ^ meaning), Groups(acronym)
        rows = stated.member[stated.sizes >= _AGREEMENT * by_acronym.sizes[by_acronym.index[stated.member]]]
        acronym, meaning = acronym[rows], meaning[rows]
        in_capitals = np.array([form[1:] != form[1:].lower() for form in forms.at(acronym)], bool)
        short_documents, long_documents = terms.at(acronym)[DOCUMENTS], terms.at(meaning)[DOCUMENTS]
        shorten = in_capitals & (short_documents > _TIMES_AS_COMMON * np.maximum(long_documents, 1))
        keys, first = np.unique(np.where(shorten, meaning, acronym), return_index=True)
        return cls(keys, np.where(shorten, acronym, meaning)[first], ~shorten[first])

    def applied(self, analysis: Analysis, phrases: Occurrences) -> Array:
        """Each phrase's key, or that of the value it shares. A document's own definition comes first."""
        passages, defined = analysis.passages, analysis.definitions
        key = phrases.key
        shape, word = passages.words["shape"], passages.word[phrases.start]
        in_capitals = (phrases.length == 1) & ((shape == Shape.CAPITALS) | (shape == Shape.MIXED))[word]
        in_capitals &= ~phrases.has(SpanMark.STATEMENT)
        # In a heading in capitals, "SETS" is the everyday word.
        in_capitals &= (passages.shape[phrases.start] != Shape.UNTOLD) | ~is_ordinary(passages.words)[word]

        short = np.flatnonzero(in_capitals)
        local, first = np.unique(defined.acronym ^ passages.document[defined.start], return_index=True)
        rows = find(local, key[short] ^ passages.document[phrases.start[short]])
        row = find(self.keys, phrases.keys)[phrases.term]
        redefined, meaning = short[rows >= 0], defined.meaning[first][rows[rows >= 0]]
        key[redefined], row[redefined] = meaning, find(self.keys, meaning)

        moved = np.flatnonzero(row >= 0)
        moved = moved[in_capitals[moved] | ~lookup(self.is_acronym, row[moved])]
        key[moved] = self.targets[row[moved]]
        return key


ACRONYMS = record(
    Acronyms, keys=("keys", ARRAY), targets=("targets", ARRAY), is_acronym=("is_acronym", ARRAY)
)
