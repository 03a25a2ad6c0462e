"""The terms that could be concepts, and the sampled documents that mention each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array, find, lookup, stable_order
from ..core.counts import DOCUMENTS, CountTable
from .sample import FEW_DOCUMENTS, SubjectSample

MOST_CONCEPTS = 6000

_DOCUMENTS_FOR_ONE_MORE = 10_000
_NAME_EVIDENCE = 3  # Times that of another term, since most names are a writer's or a passing one.
_LEAST_ALONE = 0.12


@dataclass(frozen=True)
class TermPool:
    """Terms are numbered from the commonest subject down."""

    keys: Array
    uses: dict[str, Array]
    documents: int
    document: Array
    """With `term` and `is_subject`, ordered by document."""
    term: Array
    is_subject: Array
    whole: Array
    """With `part`: each pair of a term and one inside it."""
    part: Array

    @classmethod
    def of(cls, sample: SubjectSample) -> "TermPool":
        uses = sample.uses
        nested = find(uses.keys, sample.nesting)
        pairs, times = np.unique(nested[(nested >= 0).all(axis=1)] @ [len(uses), 1], return_counts=True)
        whole, part = np.divmod(pairs, max(len(uses), 1))
        in_one_phrase = np.zeros(len(uses), np.int64)
        np.maximum.at(in_one_phrase, part, times)

        rows = np.flatnonzero(_eligible(uses, in_one_phrase, sample.documents))
        rows = rows[np.lexsort((-uses["repeated"][rows], -uses[DOCUMENTS][rows]))][:MOST_CONCEPTS]
        number = np.full(len(uses), -1)
        number[rows] = np.arange(len(rows))
        term = lookup(number, find(uses.keys, sample.key), -1)
        at = np.flatnonzero(term >= 0)
        at = at[stable_order(sample.document[at])]
        inside = (number[whole] >= 0) & (number[part] >= 0) & (whole != part)
        return cls(
            uses.keys[rows],
            dict(uses.where(rows).columns),
            sample.documents,
            sample.document[at],
            term[at],
            sample.is_subject[at],
            number[whole[inside]],
            number[part[inside]],
        )

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def is_small(self) -> bool:
        return self.documents < FEW_DOCUMENTS

    @cached_property
    def subjects(self) -> tuple[Array, Array]:
        """Documents, and the terms that they are about."""
        return self.document[self.is_subject], self.term[self.is_subject]

    def mean(self, use: str) -> Array:
        """Over the documents that have the term as a subject."""
        return self.uses[use] / self.uses[DOCUMENTS]


def _eligible(uses: CountTable, in_one_phrase: Array, documents: int) -> Array:
    """Terms that recur, and are not mere fragments, as "estate" is of "real estate"."""
    count = uses[DOCUMENTS]
    stands_alone = (uses["leading"] > 0) & (uses["alone"] >= _LEAST_ALONE * count)
    if documents < FEW_DOCUMENTS:
        return stands_alone
    least = (2 + documents // _DOCUMENTS_FOR_ONE_MORE) * np.where(2 * uses["name"] > count, _NAME_EVIDENCE, 1)
    return stands_alone & (count >= least) & (2 * (in_one_phrase - uses["alone"] / 2) <= count)
