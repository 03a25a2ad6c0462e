"""The terms that could be concepts, and the sampled documents that mention each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array, find, lookup
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.surface_forms import SurfaceForms, forms_of
from ..meaning.vectors import Sparse, sparse_cells, unit
from ..meaning.word_vectors import word_vectors
from ..text.analysis import Analyser
from .sample import FEW_DOCUMENTS, SubjectSample
from .wording import Wording

_MOST_TERMS = 3000
_LEAST_DOCUMENTS = 2
_LEAST_ALONE = 0.12
_COMMON_ZIPF = 3.3
_LEADING = 10  # A document's best terms.
_SELDOM_TITLED, _PRIOR_TITLED = 0.4, 0.2  # Of the titles that a term so common is usually in; and titles.
_RUNNER_UP, _PASSING = 0.7, 0.35


@dataclass(frozen=True)
class TermPool:
    """Terms are numbered from the commonest subject down."""

    keys: Array
    wording: Wording
    is_name: Array
    """Of a person, a company, a place or a product."""
    salience: Array
    """Of the documents that dwell on the term, the share with it as a keyphrase, or in their title."""
    titled: Array
    """Of those that have a title, the share with the term in it."""
    is_untitled: Array
    """Marks those that titles avoid, in a collection that has titles."""
    prominence: Sparse
    """A row for each document, and a column for each term: 1 for its best term, and less further down."""
    emphasis: Sparse
    """The same: how much it makes of the term, up to 1."""
    subjects: Sparse
    """The same, with a 1 where the document dwells on the term."""
    nested: set[tuple[int, int]]
    """Each pair of a term and one inside it."""

    @classmethod
    def of(cls, sample: SubjectSample, forms: SurfaceForms, analyser: Analyser) -> "TermPool":
        uses, mentions = sample.uses, sample.mentions
        nested = find(uses.keys, sample.nesting.ravel()).reshape(-1, 2)
        pairs, times = np.unique(nested[(nested >= 0).all(axis=1)] @ [len(uses), 1], return_counts=True)
        whole, part = np.divmod(pairs, max(len(uses), 1))
        in_one_phrase = np.zeros(len(uses), np.int64)
        np.maximum.at(in_one_phrase, part, times)

        forms = forms.over(forms_of(sample.spellings))
        rows = np.flatnonzero(
            _eligible(uses, in_one_phrase, len(sample)) & (find(forms.keys, uses.keys) >= 0)
        )
        rows = rows[np.lexsort((-uses["keyphrase"][rows], -uses[DOCUMENTS][rows]))][:_MOST_TERMS]
        wording = Wording.of(forms.at(uses.keys[rows]), analyser)
        is_sound = wording.is_sound(sample.words)
        rows, wording = rows[is_sound], wording.where(is_sound)

        number = np.full(len(uses), -1)
        number[rows] = np.arange(len(rows))
        term, uses = lookup(number, find(uses.keys, mentions.key), -1), uses.where(rows)
        known = term >= 0
        weight = np.where(mentions.place < _LEADING, 1, _RUNNER_UP)
        weight = np.where(mentions.is_subject, weight, _PASSING)
        prominence = mentions.is_subject / (1 + mentions.place)
        usually_titled = uses["titled"].sum() / max(uses["has_title"].sum(), 1)
        shape, inside = (len(sample), len(rows)), (number[whole] >= 0) & (number[part] >= 0) & (whole != part)
        return cls(
            uses.keys,
            wording,
            (2 * uses["name"] > uses[DOCUMENTS]) | wording.is_capitalised,
            np.maximum(uses["keyphrase"], uses["titled"]) / uses[DOCUMENTS],
            uses["titled"] / uses["has_title"].clip(1),
            uses["titled"] + _PRIOR_TITLED < _SELDOM_TITLED * usually_titled * uses["has_title"],
            sparse_cells(mentions.document[known], term[known], shape, prominence[known]),
            sparse_cells(mentions.document[known], term[known], shape, weight[known]),
            sparse_cells(
                mentions.document[known & mentions.is_subject], term[known & mentions.is_subject], shape
            ),
            set(zip(number[whole[inside]].tolist(), number[part[inside]].tolist(), strict=True)),
        )

    @property
    def forms(self) -> list[str]:
        return self.wording.forms

    def __len__(self) -> int:
        return len(self.keys)

    def rows(self, keys: list[int]) -> list[int]:
        """Of those of the keys that it has."""
        return [self._rows[key] for key in keys if key in self._rows]

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {key: row for row, key in enumerate(self.keys.tolist())}

    @cached_property
    def parts(self) -> dict[int, list[int]]:
        """The terms inside each one that has any."""
        parts: dict[int, list[int]] = {}
        for whole, part in self.nested:
            parts.setdefault(whole, []).append(part)
        return parts

    @cached_property
    def is_common_word(self) -> Array:
        """Marks the single words that are not jargon. Only these can have two senses."""
        wording = self.wording
        return (wording.count() == 1) & (wording.count(wording.zipf >= _COMMON_ZIPF) == 1)

    @cached_property
    def is_everyday(self) -> Array:
        """Marks the words, such as "line", that say little alone."""
        return self.is_common_word & ~self.is_name & (self.wording.count(self.wording.is_everyday) == 1)

    @cached_property
    def vectors(self) -> Array:
        """What each term means in the language at large."""
        return unit(word_vectors().of(self.forms))


def _eligible(uses: CountTable, in_one_phrase: Array, documents: int) -> Array:
    """Terms that recur, and are not mere fragments, as "estate" is of "real estate"."""
    count = uses[DOCUMENTS]
    stands_alone = (uses["leading"] > 0) & (uses["alone"] >= _LEAST_ALONE * count)
    if documents < FEW_DOCUMENTS:
        return stands_alone
    return stands_alone & (count >= _LEAST_DOCUMENTS) & (2 * (in_one_phrase - uses["alone"] / 2) <= count)
